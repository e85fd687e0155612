"""sources.csv: the files that a study takes from the web."""

import re
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from robopref.core.errors import InputError
from robopref.study.files import File
from robopref.study.table_files import read_table
from robopref.study.tables import is_blank

READ_BEFORE_DOWNLOADS = ("study.yaml", "sources.csv")


@dataclass(frozen=True)
class Source:
    """A file to download, and the name that it goes by."""

    name: str
    url: str
    sha256: str = ""
    listed_in: str = ""  # the path of sources.csv; empty for the workflow's own downloads

    def without_secrets(self) -> "Source":
        """What a rule may be given. Snakemake prints and stores that, so a user's address stays in
        sources.csv, where the job looks it up.
        """
        return replace(self, url="") if self.listed_in else self


def with_address(source: Source) -> Source:
    """Undo `Source.without_secrets`."""
    if not source.listed_in:
        return source
    for listed in read_sources(File("sources.csv", source.listed_in), set()):
        if listed.without_secrets() == source:
            return listed
    raise InputError("sources.csv", "was changed during the run", "Run again.")


def read_sources(file: File, local: set[str]) -> list[Source]:
    """The rows of sources.csv. `local` are the names that the study folder already uses.

    No message quotes a cell that might be an address.
    """
    table = read_table(file, "path", "url")
    sources = []
    taken = {name.casefold() for name in local}.union(READ_BEFORE_DOWNLOADS)
    rows = zip(table["path"], table["url"], table.get("sha256"), strict=True)
    for row, (typed, url, checksum) in enumerate(rows):
        path = PurePosixPath(typed.replace("\\", "/"))
        checksum = "" if is_blank(checksum) else checksum.lower().removeprefix("sha256:")
        if not path.parts or path.is_absolute() or ".." in path.parts or re.search("[:\0]", typed):
            what = "the path is not inside the study"
            raise InputError(table.place(row), what, "Write it like eeg/sub-01.edf.")
        if str(path).casefold() in taken:
            what = f"the path '{typed}' is already taken by another row or a local file"
            raise InputError(table.place(row), what, "Keep one of the two.")
        if not re.match(r"(?i)https?://[^/\[\]]|https?://\[[0-9a-f:]+\]", url):
            raise InputError(
                table.place(row), "the url is no web address", "Start it with https://."
            )
        if checksum and not re.fullmatch("[0-9a-f]{64}", checksum):
            what = "the sha256 is not 64 hexadecimal digits"
            raise InputError(table.place(row), what, "Copy it again, or leave the cell empty.")
        taken.add(str(path).casefold())
        sources.append(Source(str(path), url, checksum, file.path))
    folders = {str(folder) for name in taken for folder in PurePosixPath(name).parents}
    if clash := folders & taken:
        raise InputError(file.name, f"'{min(clash)}' is both a file and a folder", "Rename one.")
    return sources
