"""What a finished job leaves on record: its fingerprint, and a checksum of each result."""

import json
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from robopref.io.atomic import write_text
from robopref.io.digest import checksum

# These hold no result tables, and are large or have a record of their own. They need only exist.
UNGUARDED = ("work", "study", "figures")


@dataclass(frozen=True)
class Receipt:
    """`files` are relative to the results folder. Unguarded ones have no checksum."""

    fingerprint: str
    files: dict[str, str | None]

    @classmethod
    def of(cls, fingerprint: str, results: Path, paths: Iterable[str]) -> "Receipt":
        """For a job that has just written these files."""
        names = (Path(os.path.relpath(path, results)) for path in paths)
        files = {
            str(name): None if name.parts[0] in UNGUARDED else checksum(results / name)
            for name in names
        }
        return cls(fingerprint, files)

    @classmethod
    def read(cls, path: str) -> "Receipt | None":
        """None if the job has not run to its end."""
        try:
            return cls(**json.loads(Path(path).read_text(encoding="utf-8")))
        except (OSError, ValueError, TypeError):
            return None

    def write(self, path: str) -> None:
        """Write it whole or not at all."""
        write_text(path, json.dumps(asdict(self), indent=1))

    def missing(self, results: Path) -> list[str]:
        """The files that have been deleted since."""
        return [name for name in self.files if not (results / name).exists()]

    def edited(self, results: Path) -> list[str]:
        """The results that have been changed since."""
        return [
            name
            for name, recorded in self.files.items()
            if recorded and (results / name).is_file() and checksum(results / name) != recorded
        ]
