"""The plan of a run: the study's files, and the steps that the rule files declare."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from robopref.digest import digest, stamp
from robopref.locations import ROOT
from robopref.planning.code import code_digest
from robopref.planning.ledger import CURE, Ledger
from robopref.planning.locate import Study
from robopref.planning.settings import pick
from robopref.planning.step import Step
from robopref.problems import Problem
from robopref.simulate.layout import file_names
from robopref.study.files import File
from robopref.study.inventory import take_inventory
from robopref.study.sources import Source
from robopref.video.weights import SOURCES

WEIGHTS = "VGG weights"


class Plan:
    """Everything that the rule files need to know, from file names and settings alone."""

    def __init__(self, study: Study) -> None:
        self.study, self.settings, self.results = study, study.settings, study.results
        if re.search("[{}]", str(self.results)):
            raise Problem(str(self.results), "has braces, which Snakemake reserves", CURE)
        self.ledger = Ledger(self.results, study.folder)
        self.steps: dict[str, Step] = {}
        self.downloads: dict[str, Source] = {}
        self.origins: dict[str, str] = {}  # path of a file that a job makes: what it is made from

        self.paths = study.local | {source.name: self._fetched(source) for source in study.sources}
        self.demo_files = [] if study.folder else file_names(self.settings["demo"])
        recipe = digest(_code("simulate_demo", "simulate"), pick(self.settings, "seed", "demo"))
        for name in self.demo_files:
            self.paths[name] = str(self.results / "study" / name)
            self.origins[self.paths[name]] = recipe
        self.inventory = take_inventory(self.paths, self.settings)
        self.participants = {  # by the value of the wildcard, which changes with their files
            _key(who, self._stamps(files)): who for who, files in self.inventory.eeg.items()
        }
        self.weights = [self._weights()] if self.has("videos") else []

    def step(
        self,
        name: str,
        env: str,
        settings: Iterable[str] = (),
        files: Iterable[File] = (),
        each: str | None = None,
        when: bool = True,
        gathers: bool = False,
    ) -> Step:
        """Declare the step behind a rule: one job, or one for `each` participant or source.

        A step that `gathers` has inputs that come and go with the study's parts and participants.
        """
        chosen, files = pick(self.settings, *settings), list(files)
        keys = {"participant": list(self.participants), "source": list(self.downloads)}
        present = [*self.participants, *(s.name for s in self.steps.values() if s.needed)]
        self.steps[name] = Step(
            name,
            code := _code(name, env),
            digest(code, chosen, self._stamps(files), present if gathers else None),
            self.results,
            env,
            chosen,
            {file.name: file.path for file in files},
            when and (not each or bool(keys[each])),
            {each: keys[each]} if each else {},
        )
        return self.steps[name]

    def has(self, *parts: str) -> bool:
        """Whether the study has files of any of these `inventory.PARTS`."""
        surveyed = "questionnaires" in parts and self.settings["survey"]["questionnaire"]
        return bool(self.inventory.files(*parts) or surveyed)

    def all_files(self) -> list[File]:
        """Every file of the study but study.yaml, whose settings count one by one."""
        return [File(n, path) for n, path in self.paths.items() if n.casefold() != "study.yaml"]

    def eeg_files(self, key: str) -> dict[str, str]:
        """Name and path of the files that one participant's EEG is read from."""
        return {file.name: file.path for file in self.inventory.eeg[self.participants[key]]}

    def made_by_jobs(self, files: Mapping[str, str]) -> list[str]:
        """What to wait for before reading the files: their downloads, or the demo's simulation."""
        made = [path for path in files.values() if path in self.origins]
        downloads = [path for path in made if self.origins[path] in self.downloads]
        return downloads + [self.steps["simulate_demo"].receipt()] * (downloads != made)

    def for_everyone(self, pattern: str) -> list[str]:
        """A participant's output, for every participant."""
        return [str(pattern).replace("{participant}", key) for key in self.participants]

    def if_planned(self, path: str) -> list[str]:
        """The output if this study gives its rule any work, else nothing."""
        return [path] if str(path) in self.targets() else []

    def after_check(self, output: str) -> Callable[[Any], list[str]]:
        """An input that holds the job which makes `output` back until the study has passed.

        After a failed check its file is gone, and Snakemake would redo every job that names it.
        A job that is already done is therefore not made to wait.
        """
        check = self.results / "check.txt"

        def waits_for(wildcards: Any) -> list[str]:
            done = os.path.exists(output.format(**wildcards))
            return [] if done and not check.exists() else [str(check)]

        return waits_for

    def targets(self) -> list[str]:
        """Every output that this study allows."""
        return [str(self.results / name) for step in self.steps.values() for name in step.targets]

    def tables(self) -> dict[str, str]:
        """The result tables by name, such as `ranking/ranks`."""
        names = (name for step in self.steps.values() for name in step.targets)
        tables = (n for n in names if n.endswith(".tsv") and not n.startswith(("work/", "study/")))
        return {name.removesuffix(".tsv"): str(self.results / name) for name in tables}

    def missing(self) -> list[str]:
        """The outputs to ask for by name, since Snakemake does not redo a missing intermediate
        file by itself. In a new results folder, asking for the report is enough.
        """
        return [
            path for path in self.targets() if self.ledger.recorded and not os.path.exists(path)
        ]

    def planned(self) -> set[str]:
        """Every file that the run makes, relative to the results folder."""
        return {name for step in self.steps.values() for name in step.targets | step.extras}

    def _stamps(self, files: Iterable[File]) -> dict[str, str]:
        return {file.name: self.origins.get(file.path) or stamp(file.path) for file in files}

    def _fetched(self, source: Source) -> str:
        key = _key(Path(source.name).name, source.name, source.url, source.sha256)
        self.downloads[key] = source
        path = str(self.results / "work" / "downloads" / key)
        self.origins[path] = key
        return path

    def _weights(self) -> File:
        video = self.settings["video"]
        if not video["weights"]:
            return File(WEIGHTS, self._fetched(Source(WEIGHTS, *SOURCES[video["backbone"]])))
        path = (self.study.folder or Path.cwd()) / Path(video["weights"]).expanduser()
        if not (found := self.paths.get(video["weights"])) and not path.is_file():
            cure = "Give a .safetensors file's full path, or its path inside the study."
            raise Problem("video.weights", f"there is no file {path}", cure)
        return File(WEIGHTS, found or str(path))


def _code(script: str, env: str) -> str:
    code = code_digest(ROOT / "workflow" / "scripts" / f"{script}.py")
    return digest(code, (ROOT / "envs" / f"{env}.yaml").read_text())


def _key(name: str, *state: object) -> str:
    """A wildcard value that is readable, safe in a path, and unique to `name` in this state."""
    return f"{re.sub('[^A-Za-z0-9]+', '_', name)[:40]}.{digest(name, state)}"
