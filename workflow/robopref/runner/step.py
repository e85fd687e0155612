"""One rule's share of the plan: what its jobs may see, their fingerprints, and where they write.

A fingerprint covers the code, the conda environment, the settings and the study files of a job.
runner/freshness.py tells Snakemake when it has changed. Changes upstream reach a rule through its
inputs, as usual.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from robopref.core.schema import TableSchema
from robopref.io.locations import ROOT


@dataclass(frozen=True)
class Step:
    """The declarations that a rule takes from the plan. Reading them changes nothing."""

    name: str
    env: str
    code: str  # a digest of the code and the environment alone
    results: Path
    settings: dict[str, Any]
    files: dict[str, str]  # name in the study: path
    schemas: Sequence[TableSchema]
    extras: Sequence[str]  # files that its jobs write only if the data allows
    wildcard: str  # "" if the rule is one job
    fingerprints: Mapping[str, str]  # of each job, by the wildcard's value; none if it has no work
    on_request: bool  # whether it runs only when it is asked for by name
    after_check: bool  # whether it waits until the study has passed the check

    @property
    def conda(self) -> str:
        """The rule's environment file."""
        return str(ROOT / "envs" / f"{self.env}.yaml")

    @property
    def tables(self) -> dict[str, str]:
        """The outputs that are result tables, by their keys."""
        return {schema.key: self.result(schema.path) for schema in self.schemas}

    @property
    def receipt(self) -> str:
        """The output in which a job records its fingerprint, and what it has written."""
        return self.result(f"work/{self.name}/{self._pattern or 'job'}.json")

    @property
    def log(self) -> str:
        """The log file of each job."""
        return self.result(f"logs/{self.name}{f'/{self._pattern}' * bool(self.wildcard)}.log")

    @property
    def packages(self) -> str:
        """The file that lists the environment's packages."""
        return self.result(f"environments/{self.env}.txt")

    @property
    def cache(self) -> str:
        """A folder for `store.disk_cache`."""
        return self.work("cache")

    @property
    def params(self) -> dict[str, Callable[[Any], Any]]:
        """The rule's `params`: a script is handed nothing that its fingerprint does not cover."""
        values: dict[str, Any] = {
            "settings": self.settings,
            "files": self.files,
            "code": self.code,
            "results": str(self.results),
            "packages": self.packages,
        }
        # Behind a function, users' text is safe from Snakemake's {wildcard} formatting.
        given = {name: lambda wildcards, value=value: value for name, value in values.items()}
        return {**given, "fingerprint": lambda wildcards: self.fingerprints[self.job(wildcards)]}

    def result(self, name: str) -> str:
        """The path of an output for users."""
        return str(self.results / name)

    def work(self, name: str) -> str:
        """The path of an output for other jobs."""
        return self.result(f"work/{self.name}/{name}")

    def job(self, wildcards: Any) -> str:
        """Which of the rule's jobs Snakemake's wildcards mean."""
        return str(getattr(wildcards, self.wildcard)) if self.wildcard else ""

    def of_job(self, path: str, job: str) -> str:
        """A path with its wildcard filled in."""
        return path.replace(self._pattern, job) if self.wildcard else path

    @property
    def _pattern(self) -> str:
        return f"{{{self.wildcard}}}" if self.wildcard else ""
