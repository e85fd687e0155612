"""One rule's fingerprint, and the file names that carry it.

A step's fingerprint covers its code, its conda environment, its settings and the study files
that it reads. It is part of the name of at least one of the rule's outputs, so any change leaves
an output missing and the job is run again, whatever the time stamps say and even without
Snakemake's own records. Changes upstream reach a rule through its inputs, as usual.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from robopref.locations import ROOT


@dataclass
class Step:
    """What a rule may see, and where it writes. Asking for a path enters it in the plan."""

    name: str
    code: str  # a digest of the code and the environment alone
    fingerprint: str
    results: Path
    env: str
    settings: dict[str, Any]
    files: dict[str, str]  # name in the study: path
    needed: bool
    keys: dict[str, list[str]]  # the rule's wildcard, if it has one, and its values
    targets: dict[str, None] = field(
        default_factory=dict
    )  # outputs, relative to the results folder
    extras: dict[str, None] = field(default_factory=dict)  # other files that its jobs leave there

    @property
    def conda(self) -> str:
        """The rule's environment file."""
        return str(ROOT / "envs" / f"{self.env}.yaml")

    @property
    def params(self) -> dict[str, Any]:
        """The rule's `params`: a script is handed nothing that the fingerprint does not cover."""
        values: dict[str, Any] = {
            "fingerprint": self.fingerprint,
            "settings": self.settings,
            "files": self.files,
        }
        values["packages"] = self._enter(f"environments/{self.env}.txt", self.extras)
        # Behind a function, users' text is safe from Snakemake's {wildcard} formatting.
        return {name: lambda wildcards, value=value: value for name, value in values.items()}

    def result(self, name: str) -> str:
        """An output with a fixed name, for users. Its rule also needs a `work` output."""
        return self._enter(name, self.targets)

    def work(self, name: str) -> str:
        """An output for other jobs, in a folder named after the fingerprint."""
        return self._enter(f"work/{self.name}.{self.fingerprint}/{name}", self.targets)

    def receipt(self) -> str:
        """An empty `work` output, for a rule whose real outputs all have fixed names."""
        return self.work("done")

    def extra(self, name: str) -> str:
        """A file with a fixed name that the job writes only if the data allows."""
        return self._enter(name, self.extras)

    def memory(self) -> str:
        """A folder that lasts until the code changes, for `store.remembering`."""
        return self._enter(f"work/{self.name}.{self.code}.memory", self.extras)

    @property
    def log(self) -> str:
        """The log file of each job."""
        job = "".join(f"/{{{wildcard}}}" for wildcard in self.keys)
        return self._enter(f"logs/{self.name}{job}.log", self.extras)

    def _enter(self, name: str, record: dict[str, None]) -> str:
        if self.needed:
            spelt = [name.format(**{w: key}) for w, keys in self.keys.items() for key in keys]
            record.update(dict.fromkeys(spelt if self.keys else [name]))
        return str(self.results / name)
