"""The results folder's record of its study and of the files that the workflow makes in it.

Only files on that record are ever overwritten or deleted, so the folder may hold other things.
"""

import contextlib
import json
import os
import shutil
from collections.abc import Collection
from pathlib import Path

from robopref.atomic import PARTIAL, write_text
from robopref.problems import Problem, some, unreadable_as

LEDGER = "robopref.json"
FORMAT = 1
DEMO = "the simulated demo"
CURE = "Choose another folder with --config results=FOLDER."


class Ledger:
    """The record kept in one results folder. `study` is None for the demo."""

    def __init__(self, results: Path, study: Path | None) -> None:
        self.results = results
        # The second spelling lets a study and its results be moved together.
        self.study = [str(study), os.path.relpath(study, results.resolve())] if study else [DEMO]
        self.recorded: set[str] = set()
        if study and results.resolve().is_relative_to(study):
            raise Problem(str(results), "is inside the study, which is never written to", CURE)
        if results.is_file():
            raise Problem(str(results), "is a file, not a folder", CURE)
        if (results / LEDGER).exists():
            with unreadable_as(str(results / LEDGER), CURE):
                record = json.loads((results / LEDGER).read_text(encoding="utf-8"))
                owner, self.recorded = list(record["study"]), set(record["files"])
            if not set(owner) & set(self.study):
                raise Problem(str(results), f"holds the results of {owner[0]}", CURE)

    def refuse_to_overwrite(self, planned: Collection[str]) -> None:
        """Raise a problem if someone else's file lies where a result would go."""
        new = set(planned) - self.recorded
        if foreign := sorted(name for name in new if os.path.lexists(self.results / name)):
            what = f"already holds {some(foreign, 3)}, which this workflow did not make"
            raise Problem(str(self.results), what, CURE)

    def settle(self, planned: Collection[str]) -> None:
        """Delete what earlier runs made and this one does not plan, then record the plan."""
        for name in self.recorded - set(planned):
            self._delete(self.results / name)
        record = {"format": FORMAT, "study": self.study, "files": sorted(planned)}
        write_text(self.results / LEDGER, json.dumps(record, indent=1))
        self.recorded = set(planned)

    def _delete(self, path: Path) -> None:
        if not path.parent.resolve().is_relative_to(self.results.resolve()) or path.name == "..":
            return
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        for leftover in (path, Path(f"{path}{PARTIAL}")):
            leftover.unlink(missing_ok=True)
        with contextlib.suppress(OSError):  # stops at the first folder that is not empty
            os.removedirs(path.parent)
