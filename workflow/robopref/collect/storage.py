"""What the server keeps in the study folder. These files are its whole memory.

    .collect/secret.json                    from which every link is derived
    .collect/<visit>.json                   consent, and the schedule as it stood then
    responses/collected/<visit>.csv         one row for each answer
    questionnaires/collected/<person>.csv   the ratings

Every later release must still open these.
"""

import csv
import fcntl
import hmac
import io
import json
import os
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from robopref.core.cells import as_text, as_typed
from robopref.core.errors import InputError, unreadable_as

FORMAT = 1
PRIVATE = ".collect"  # hidden, so the analysis passes over it
RESTORE = "Restore it from a backup, or move it out of the study."


def write(path: Path, content: bytes, mode: int = 0o666) -> None:
    """Put the whole content in the file's place, and return only once the disk has it."""
    new_folders = [folder for folder in path.parents if not folder.exists()]
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)
    for changed in (path, *new_folders):
        folder = os.open(changed.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def write_record(path: Path, record: Mapping[str, Any]) -> None:
    """Write a JSON file that only its owner can read, with the format's version."""
    text = json.dumps({**record, "format": FORMAT}, indent=1, ensure_ascii=False)
    write(path, text.encode(), 0o600)


def read_record(path: Path) -> dict[str, Any] | None:
    """What `write_record` wrote, or None if there is no such file."""
    if not path.exists():
        return None
    with unreadable_as(str(path), RESTORE):
        record = dict(json.loads(path.read_bytes()))
        newer = record["format"] > FORMAT
    if newer:
        raise InputError(str(path), f"has the newer format {record['format']}", "Update robopref.")
    return record


def add_row(path: Path, row: Mapping[str, object]) -> None:
    """Add a row to a table, whose earlier bytes stay as they are."""
    before = path.read_bytes().rstrip(b"\r\n") + b"\n" if path.exists() else b""
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    if not before:
        writer.writerow(map(as_text, row))
    writer.writerow(as_text(str(cell)) for cell in row.values())
    write(path, before + text.getvalue().encode())


def read_rows(path: Path, headings: tuple[str, ...]) -> list[dict[str, str]]:
    """The rows that `add_row` wrote under these headings; none if there is no such file."""
    if not path.exists():
        return []
    with unreadable_as(str(path), RESTORE):
        first, *lines = csv.reader(io.StringIO(path.read_text("utf-8-sig")))
        if tuple(first) != headings:
            raise InputError(str(path), "is not as robopref collect writes it", RESTORE)
        return [dict(zip(headings, map(as_typed, line), strict=True)) for line in lines if line]


class Links:
    """The parts of addresses that cannot be guessed. They stay the same from start to start."""

    def __init__(self, study: Path) -> None:
        path = study / PRIVATE / "secret.json"
        with lock(study, "secret", wait=True):
            if not (record := read_record(path)):
                write_record(path, record := {"secret": secrets.token_hex(32)})
        self._secret = record["secret"].encode()

    def token(self, *names: str) -> str:
        """128 bits that stand for the names, and tell nothing of them or of any other token."""
        return hmac.new(self._secret, json.dumps(names).encode(), "sha256").hexdigest()[:32]


def lock(study: Path, name: str, wait: bool = False) -> IO[bytes]:
    """A file that keeps other servers out until it is closed, or this process ends in any way."""
    (study / PRIVATE).mkdir(exist_ok=True)
    file = (study / PRIVATE / f"{name}.lock").open("ab")
    try:
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except BlockingIOError:
        file.close()
        cure = "Use that one, or stop it first."
        raise InputError(str(study), "is being served by another robopref collect", cure) from None
    return file
