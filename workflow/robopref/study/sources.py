"""sources.csv: the files that a study takes from the web."""

import re
from dataclasses import dataclass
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


def read_sources(file: File, local: set[str]) -> list[Source]:
    """The rows of sources.csv. `local` are the names that the study folder already uses."""
    table = read_table(file, "path", "url")
    sources = []
    taken = {name.casefold() for name in local}.union(READ_BEFORE_DOWNLOADS)
    for row, url in enumerate(table["url"]):
        typed, checksum = table["path"][row], table.get("sha256")[row].lower()
        path = PurePosixPath(typed.replace("\\", "/"))
        checksum = "" if is_blank(checksum) else checksum.removeprefix("sha256:")
        if not path.parts or path.is_absolute() or ".." in path.parts or re.search("[:\0]", typed):
            what = f"the path '{typed}' is not inside the study"
            raise InputError(table.place(row), what, "Write it like eeg/sub-01.edf.")
        if str(path).casefold() in taken:
            what = f"the path '{typed}' is already taken by another row or a local file"
            raise InputError(table.place(row), what, "Keep one of the two.")
        if not re.match(r"(?i)https?://[^/\[\]]|https?://\[[0-9a-f:]+\]", url):
            raise InputError(
                table.place(row), f"'{url}' is no web address", "Start it with https://."
            )
        if checksum and not re.fullmatch("[0-9a-f]{64}", checksum):
            what = "the sha256 is not 64 hexadecimal digits"
            raise InputError(table.place(row), what, "Copy it again, or leave the cell empty.")
        taken.add(str(path).casefold())
        sources.append(Source(str(path), url, checksum))
    folders = {str(folder) for name in taken for folder in PurePosixPath(name).parents}
    if clash := folders & taken:
        raise InputError(file.name, f"'{min(clash)}' is both a file and a folder", "Rename one.")
    return sources
