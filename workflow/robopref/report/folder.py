"""The users' folder of figures, in which only our own unchanged files are replaced or deleted.

Which figures there are depends on the data, so the run's ledger cannot list them. The folder has
its own record instead, of each file's checksum: a figure that a user has edited is theirs,
and so is its table.
"""

import hashlib
import json
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from robopref.io.atomic import PARTIAL, write_text, writing


def publish(figures: Mapping[str, Mapping[str, bytes]], record: Path) -> dict[str, str]:
    """Write each figure's files, given by their suffixes, beside `record`; return its name there.

    One whose name is taken by a user's file gets a number after it.
    """
    folder = record.parent
    known = json.loads(record.read_text(encoding="utf-8")) if record.exists() else {}
    present = {path.name: path for path in folder.glob("*")}
    recorded = {name: path for name, path in present.items() if name in known}
    unchanged = {
        name: checksum
        for name, path in recorded.items()
        if path.is_file() and not path.is_symlink()
        if (checksum := _checksum(path.read_bytes())) in known[name]
    }
    edited = {recorded[name].stem for name in recorded.keys() - unchanged}
    ours = {name: own for name, own in unchanged.items() if recorded[name].stem not in edited}
    adopted = {name: unchanged.get(name, known[name][-1]) for name in recorded.keys() - ours}
    leftovers = {f"{name}{PARTIAL}" for name in known} & present.keys()
    theirs = {name.casefold().removesuffix(PARTIAL) for name in present.keys() - ours - leftovers}

    names: dict[str, str] = {}
    files: dict[str, bytes] = {}
    for name, contents in figures.items():
        stems = (name + f".{number}" * (number > 1) for number in count(1))
        stem = next(s for s in stems if not any(s.casefold() + end in theirs for end in contents))
        names[name] = stem
        files |= {stem + end: content for end, content in contents.items()}
    new = {name: _checksum(content) for name, content in files.items()}

    _note(record, adopted, ours, new)  # first, so that a killed run leaves no file unrecorded
    for name in (ours.keys() - new.keys()) | leftovers:
        (folder / name).unlink()
    for name, content in files.items():
        if ours.get(name) != new[name]:
            with writing(folder / name) as partial:
                partial.write_bytes(content)
    _note(record, adopted, new)
    return names


def _note(record: Path, *states: Mapping[str, str]) -> None:
    names = sorted({name for state in states for name in state})
    entries = {name: [state[name] for state in states if name in state] for name in names}
    write_text(record, json.dumps(entries, indent=1))


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
