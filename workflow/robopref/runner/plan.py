"""The plan of a run: the study's files, and the steps that the rule files declare."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from robopref.core.errors import InputError
from robopref.core.schema import TableSchema
from robopref.io.digest import digest, stamp
from robopref.io.locations import ROOT
from robopref.io.plugins import source_of
from robopref.runner.code import code_digest
from robopref.runner.ledger import CURE, Ledger
from robopref.runner.locate import Study
from robopref.runner.step import Step
from robopref.simulate.layout import file_names
from robopref.study.files import File
from robopref.study.inventory import take_inventory
from robopref.study.settings import OWN_METHODS, pick
from robopref.study.sources import Source
from robopref.video.weights import SOURCES

WEIGHTS = "VGG weights"


class Plan:
    """Everything that the rule files need to know, from file names and settings alone."""

    def __init__(self, study: Study) -> None:
        self.study, self.settings, self.results = study, study.settings, study.results
        if re.search("[{}]", str(self.results)):
            raise InputError(str(self.results), "has braces, which Snakemake reserves", CURE)
        self.ledger = Ledger(self.results, study.folder)
        self.check = self.results / "check.txt"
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
        self.participants = _by_wildcard(self.inventory.eeg)
        self._own_code = {
            key: digest([source_of(reference) for reference in self.settings[key].values()])
            for key in OWN_METHODS
        }
        self.weights = [self._weights()] if self.has("videos") else []

    def add_step(
        self,
        name: str,
        env: str,
        *,
        settings: Iterable[str] = (),
        files: Iterable[File] = (),
        tables: Sequence[TableSchema] = (),
        extras: Iterable[str] = (),
        each: str = "",
        when: bool = True,
        on_request: bool = False,
        gathers: bool = False,
        after_check: bool = True,
    ) -> Step:
        """Declare the step behind a rule: one job, or one for `each` participant or source.

        A step that `gathers` has inputs that come and go with the study's parts and participants.
        """
        chosen, files = pick(self.settings, *settings), list(files)
        code = digest(
            _code(name, env), [self._own_code[key] for key in OWN_METHODS if key in chosen]
        )
        present = [*self.participants, *(step.name for step in self.default_steps())]
        common = digest(code, chosen, self._stamps(files), present if gathers else None)
        jobs = {
            "": {"": ""},
            "participant": self._recordings,
            "source": dict.fromkeys(self.downloads, ""),
        }[each]
        self.steps[name] = Step(
            name,
            env,
            code,
            self.results,
            chosen,
            {file.name: file.path for file in files},
            tables,
            list(extras),
            each,
            {job: digest(common, state) for job, state in jobs.items()} if when else {},
            on_request,
            after_check,
        )
        return self.steps[name]

    def default_steps(self) -> list[Step]:
        """The steps so far that this study gives work, unasked."""
        return [step for step in self.steps.values() if step.fingerprints and not step.on_request]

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
        return downloads + [self.steps["simulate_demo"].receipt] * (downloads != made)

    def for_everyone(self, pattern: str) -> list[str]:
        """A participant's output, for every participant."""
        return [str(pattern).replace("{participant}", key) for key in self.participants]

    def if_planned(self, path: str) -> list[str]:
        """An output if this study gives its rule any work, else nothing."""
        folders = (step.work("") + os.sep for step in self.default_steps())
        made = str(path) in self.tables().values() or str(path).startswith(tuple(folders))
        return [path] if made else []

    def tables(self) -> dict[str, str]:
        """The paths of the result tables so far, by name, such as `ranking/ranks`."""
        steps = self.default_steps()
        return {table.name: step.result(table.path) for step in steps for table in step.schemas}

    @cached_property
    def _recordings(self) -> dict[str, str]:
        """By the wildcard's value, a digest of the participant and the state of their files."""
        eeg = self.inventory.eeg
        return {key: digest(who, self._stamps(eeg[who])) for key, who in self.participants.items()}

    def _stamps(self, files: Iterable[File]) -> dict[str, str]:
        return {file.name: self.origins.get(file.path) or stamp(file.path) for file in files}

    def _fetched(self, source: Source) -> str:
        name = Path(source.name).name
        key = f"{_safe(name)}.{digest(name, (source.name, source.url, source.sha256))}"
        self.downloads[key] = source.without_secrets()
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
            raise InputError("video.weights", f"there is no file {path}", cure)
        return File(WEIGHTS, found or str(path))


def _code(script: str, env: str) -> str:
    code = code_digest(ROOT / "workflow" / "scripts" / f"{script}.py")
    return digest(code, (ROOT / "envs" / f"{env}.yaml").read_text())


def _by_wildcard(people: Iterable[str]) -> dict[str, str]:
    """Each ID under a name for its files: itself, if that is safe and unique on every system."""
    named: dict[str, str] = {}
    for who in people:
        plain = _safe(who) == who and who.casefold() not in named
        named[who.casefold() if plain else f"{_safe(who)}.{digest(who)}"] = who
    return {who if key == who.casefold() else key: who for key, who in named.items()}


def _safe(name: str) -> str:
    return re.sub("[^A-Za-z0-9]+", "_", name)[:40]
