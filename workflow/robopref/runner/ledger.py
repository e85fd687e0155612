"""The results folder's record of its study and of the files that the workflow makes in it.

Only files on that record are ever overwritten or deleted, so the folder may hold other things.
"""

import contextlib
import fcntl
import json
import os
import re
import shutil
from collections.abc import Collection
from pathlib import Path

from robopref.core.errors import InputError, truncated_list, unreadable_as
from robopref.io.atomic import PARTIAL, write_text
from robopref.io.digest import checksum
from robopref.runner.receipts import UNGUARDED, Receipt

LEDGER = "robopref.json"
FORMAT = 2
LOCK, EDITED = ".robopref.lock", "edited"
TOGETHER_S = 1  # Snakemake gives all outputs of a job one time, to well within this
EXCLUSIVE = fcntl.LOCK_EX | fcntl.LOCK_NB
RECEIPT = re.compile(r"work/\w+/[^/]+\.json")
# Format 1 left these off its record, unless the study was the demo.
PLANNER_IN_FORMAT_1 = (
    *("planner/plan.svg", "planner/person.tsv", "planner/group.tsv"),
    *("work/planner.*/done", "logs/planner.log", "environments/planner.txt"),
)
DEMO = "the simulated demo"
CURE = "Choose another folder with --config results=FOLDER."


class Ledger:
    """The record kept in one results folder. `study` is None for the demo."""

    def __init__(self, results: Path, study: Path | None) -> None:
        self.results = results
        # The second spelling lets a study and its results be moved together.
        self.study = [str(study), os.path.relpath(study, results.resolve())] if study else [DEMO]
        self.recorded: set[str] = set()
        self.format, self.locked = FORMAT, False
        if study and results.resolve().is_relative_to(study):
            raise InputError(str(results), "is inside the study, which is never written to", CURE)
        if results.is_file():
            raise InputError(str(results), "is a file, not a folder", CURE)
        self._read()

    def lock(self) -> None:
        """Keep every other run out of the folder, until this process ends in whatever way."""
        self.results.mkdir(parents=True, exist_ok=True)
        try:
            fcntl.flock(os.open(self.results / LOCK, os.O_RDWR | os.O_CREAT, 0o666), EXCLUSIVE)
        except BlockingIOError:
            cure = "Wait for that one to end, or stop it."
            raise InputError(str(self.results), "is in use by another run", cure) from None
        self._read()
        self.locked = True

    def keep_edited(self) -> dict[str, Path]:
        """Move each result that was edited by hand into edited/, and say where it now lies."""
        receipts = (self.results / name for name in self.recorded if RECEIPT.fullmatch(name))
        read = filter(None, (Receipt.read(str(path)) for path in receipts))
        edited = [name for receipt in read for name in receipt.edited(self.results)]
        copies = {}
        for name in self._edited_in_format_1() if self.format == 1 else sorted(edited):
            path = self.results / name
            copy = (self.results / EDITED / name).with_stem(f"{path.stem}.{checksum(path)[:8]}")
            copy.parent.mkdir(parents=True, exist_ok=True)
            copies[name] = path.replace(copy)
        return copies

    def refuse_to_overwrite(self, planned: Collection[str]) -> None:
        """Raise a problem if someone else's file lies where a result would go."""
        new = set(planned) - self.recorded
        if foreign := sorted(name for name in new if os.path.lexists(self.results / name)):
            what = f"already holds {truncated_list(foreign, 3)}, which this workflow did not make"
            raise InputError(str(self.results), what, CURE)

    def settle(self, planned: Collection[str]) -> None:
        """Delete what earlier runs made and this one does not plan, then record the plan."""
        for name in self.recorded - set(planned):
            self._delete(self.results / name)
        record = {"format": FORMAT, "study": self.study, "files": sorted(planned)}
        write_text(self.results / LEDGER, json.dumps(record, indent=1))
        self.recorded, self.format = set(planned), FORMAT

    def _read(self) -> None:
        if not (path := self.results / LEDGER).exists():
            return
        with unreadable_as(str(path), CURE):
            record = json.loads(path.read_text(encoding="utf-8"))
            owner, self.recorded = list(record["study"]), set(record["files"])
            self.format = int(record["format"])
        if self.format > FORMAT:
            raise InputError(str(path), f"has the newer format {self.format}", "Update robopref.")
        if not set(owner) & set(self.study):
            raise InputError(str(self.results), f"holds the results of {owner[0]}", CURE)
        if self.format == 1 and any(self.results.glob("work/planner.*")):
            found = (path for name in PLANNER_IN_FORMAT_1 for path in self.results.glob(name))
            self.recorded |= {str(path.relative_to(self.results)) for path in found}

    def _edited_in_format_1(self) -> list[str]:
        """It has no checksums, but each job wrote its results together with a file in work/."""
        present = (name for name in self.recorded if (self.results / name).is_file())
        times = {name: (self.results / name).stat().st_mtime for name in present}
        ends = [time for name, time in times.items() if name.startswith("work/")]
        return sorted(
            name
            for name, time in times.items()
            if name.endswith(".tsv") and Path(name).parts[0] not in UNGUARDED
            if all(abs(time - end) > TOGETHER_S for end in ends)
        )

    def _delete(self, path: Path) -> None:
        if not path.parent.resolve().is_relative_to(self.results.resolve()) or path.name == "..":
            return
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        for leftover in (path, Path(f"{path}{PARTIAL}")):
            leftover.unlink(missing_ok=True)
        with contextlib.suppress(OSError):  # stops at the first folder that is not empty
            os.removedirs(path.parent)
