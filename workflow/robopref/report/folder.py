"""The users' folder of figures, in which only our own unchanged files are replaced or deleted.

Which figures there are depends on the data, so the run's ledger cannot list them. The folder has
its own record instead, of each file's checksum: a figure that a user has edited is theirs.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path

from robopref.io.atomic import PARTIAL, write_text, writing

SUFFIXES = (".svg", ".tsv")


def publish(figures: Iterable[Path], record: Path) -> dict[str, str]:
    """Copy each figure and its table beside `record`, and return the name that each was given.

    One whose name is taken by a user's file gets a number after it.
    """
    folder = record.parent
    known = json.loads(record.read_text(encoding="utf-8")) if record.exists() else {}
    present = {path.name: path for path in folder.glob("*")}
    ours = {
        name: checksum
        for name, path in present.items()
        if name in known and path.is_file() and not path.is_symlink()
        if (checksum := _checksum(path.read_bytes())) in known[name]
    }
    leftovers = {f"{name}{PARTIAL}" for name in known} & present.keys()
    theirs = {name.casefold().removesuffix(PARTIAL) for name in present.keys() - ours - leftovers}

    names: dict[str, str] = {}
    files: dict[str, bytes] = {}
    for figure in figures:
        stems = (figure.stem + f".{number}" * (number > 1) for number in count(1))
        stem = next(s for s in stems if not any(s.casefold() + end in theirs for end in SUFFIXES))
        names[figure.stem] = stem
        files |= {stem + end: figure.with_suffix(end).read_bytes() for end in SUFFIXES}
    new = {name: _checksum(content) for name, content in files.items()}

    _note(record, ours, new)  # first, so that a killed run leaves none of our files unrecorded
    for name in (ours.keys() - new.keys()) | leftovers:
        (folder / name).unlink()
    for name, content in files.items():
        if ours.get(name) != new[name]:
            with writing(folder / name) as partial:
                partial.write_bytes(content)
    _note(record, new)
    return names


def _note(record: Path, *states: Mapping[str, str]) -> None:
    names = sorted({name for state in states for name in state})
    entries = {name: [state[name] for state in states if name in state] for name in names}
    write_text(record, json.dumps(entries, indent=1))


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
