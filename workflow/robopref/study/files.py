"""A study's files: their names, where they really are, and their text."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TypeVar

import charset_normalizer

from robopref.core.errors import Findings, InputError, unreadable_as
from robopref.core.ids import normalise_id, tidy
from robopref.study import limits
from robopref.study.tables import Table

ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # in this order: a guess could garble valid UTF-8
CLUTTER = ("thumbs.db", "desktop.ini", "__macosx")
NOT_STUDY_DATA = ("derivatives", "sourcedata", "code", "results")


@dataclass(frozen=True)
class File:
    """A file of the study. A downloaded one has a name in the study and a path elsewhere."""

    name: str  # relative to the study folder, as messages show it
    path: str

    @property
    def stem(self) -> str:
        """The file's own name without its last suffix."""
        return tidy(PurePosixPath(self.name).stem)

    @property
    def suffix(self) -> str:
        """The last suffix, in lower case."""
        return PurePosixPath(self.name).suffix.lower()

    def size(self, may_be_empty: bool = False) -> int:
        """The size in bytes; an empty or missing file is a problem."""
        with unreadable_as(self.name, "Copy the file in again."):
            size = os.path.getsize(self.path)
        if not size and not may_be_empty:
            raise InputError(self.name, "is empty", "Copy the file in again, or remove it.")
        return size

    def text(self, limit: int, may_be_empty: bool = False) -> str:
        """The content of a text file of at most `limit` bytes."""
        size = self.size(may_be_empty)
        limits.enforce(self.name, size, limit, "bytes", "Split it into smaller files.")
        with unreadable_as(self.name, "Check its permissions."):
            matches = charset_normalizer.from_path(self.path, cp_isolation=ENCODINGS, threshold=100)
        match = min(matches, key=lambda decoded: ENCODINGS.index(decoded.encoding), default=None)
        if match is None:
            raise InputError(self.name, "is not text", "Save it as UTF-8.")
        return str(match)


Named = TypeVar("Named", File, Table)


def as_files(paths: Mapping[str, str]) -> list[File]:
    """Files from their names and paths."""
    return [File(name, path) for name, path in paths.items()]


def list_files(folder: Path) -> dict[str, str]:
    """Name and path of every file below `folder`, less what operating systems leave lying about."""
    found: dict[str, str] = {}

    def visit(path: str, prefix: str, ancestors: frozenset[str]) -> None:
        with unreadable_as(prefix or str(folder), "Check the folder's permissions."):
            entries = list(os.scandir(path))
        for entry in entries:
            name = entry.name.casefold()
            if name.startswith((".", "~$")) or name in CLUTTER:
                continue
            if f"{prefix}{name}".casefold().removeprefix("eeg/") in NOT_STUDY_DATA:
                continue
            require_target(entry.path, prefix + entry.name)
            if not entry.is_dir():
                found[prefix + entry.name] = entry.path
            elif (real := os.path.realpath(entry)) not in ancestors:
                visit(entry.path, f"{prefix}{entry.name}/", ancestors | {real})
        limits.enforce(str(folder), len(found), limits.FILES, "files", "Is it really a study?")

    visit(str(folder), "", frozenset([os.path.realpath(folder)]))
    return found


def require_target(path: str | Path, name: str) -> None:
    """Refuse a link that leads nowhere, or to an empty folder as an unmounted drive leaves one.

    Its files would seem to have left the study, and their results would be deleted.
    """
    if not os.path.islink(path):
        return
    with unreadable_as(name, "Check the folder's permissions."):
        empty = os.path.isdir(path) and not os.listdir(path)
    if empty or not os.path.exists(path):
        state = "is empty" if empty else "is not there"
        what = f"is a link to {os.readlink(path)}, which {state}"
        raise InputError(name, what, "Mount the drive or fetch the file, or remove the link.")


def only_one(files: Sequence[Named]) -> Sequence[Named]:
    """The files or tables, provided that there is at most one."""
    if len(files) > 1:
        raise InputError(files[0].name, f"has a twin, {files[1].name}", "Keep one of the two.")
    return files


def by_stem(files: Iterable[File], findings: Findings) -> dict[str, File]:
    """Files by the name of what they describe. Two for one name are a problem."""
    twins = defaultdict(list)
    for file in files:
        twins[normalise_id(file.stem)].append(file)
    for group in twins.values():
        with findings.collecting():
            only_one(group)
    return {group[0].stem: group[0] for group in twins.values()}


@contextmanager
def staged(files: Iterable[File]) -> Iterator[list[File]]:
    """Link local and downloaded files side by side in a scratch folder, as the study names them.

    Readers that look for a companion file then find it, and cannot write into the study.
    Suffixes are put in lower case, which some readers insist on.
    """
    with tempfile.TemporaryDirectory(prefix="robopref-") as root:
        links = []
        for file in files:
            link = Path(root, file.name).with_suffix(file.suffix)
            link.parent.mkdir(parents=True, exist_ok=True)
            if not link.is_symlink():
                link.symlink_to(os.path.abspath(file.path))
            links.append(File(file.name, str(link)))
        yield links
