"""Which of a participant's files are recordings to analyse, and the tables that go with each."""

import re
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from robopref.core.errors import InputError, suggest, truncated_list
from robopref.study.files import File, only_one
from robopref.study.inventory import BACKUP, COMPANIONS, EPOCHS, RECORDINGS, original_of
from robopref.study.recordings.run import RECOPY

LATER_SPLIT = re.compile(r"(?i)_split-(?!0*1_)\d+_.*\.fif$")  # MNE reads it along with the first


def choose_recordings(files: Sequence[File], tasks: Sequence[str]) -> tuple[list[File], list[str]]:
    """The recordings of the wanted tasks, and a note on each of the others."""
    names, chosen, notes = {file.name for file in files}, [], []
    found = [file for file in files if file.suffix in RECORDINGS]
    _require_headers(files, found)
    for file in found:
        only_one([other for other in found if _stem(other) == _stem(file)])
        if (original := original_of(file.name, names)) and BACKUP.search(file.name):
            notes.append(f"{file.name} is LabRecorder's backup of an earlier {original}: not used")
        elif tasks and task_of(file) not in ("", *(task.casefold() for task in tasks)):
            notes.append(f"{file.name} is not used, as eeg.task names another task")
        elif not original and not LATER_SPLIT.search(file.name):
            chosen.append(file)
    if not chosen:
        place, present = truncated_list(file.name for file in found), {*map(task_of, found)}
        if not tasks:
            raise InputError(place, "is a later part of a recording that is not there", RECOPY)
        cure = f"{suggest(tasks[0], present)}Correct eeg.task, or add that recording."
        raise InputError(place, f"none is of the task {truncated_list(tasks)}", cure)
    return chosen, notes


def require_one_task(with_trials: Sequence[File], tasks: Sequence[str]) -> None:
    """Tasks are analysed together only if the settings say so."""
    if len(present := sorted({*map(task_of, with_trials)} - {""})) > 1 and not tasks:
        raise InputError(
            truncated_list(file.name for file in with_trials),
            f"hold trials of several tasks, {truncated_list(present)}",
            f"Set eeg.task to the one to analyse, or to [{', '.join(present)}] to merge them.",
        )


def require_parts_read(file: File, files: Sequence[File], read: Collection[object]) -> None:
    """A file named as MNE names the later part of a large FIF must really be one."""
    names, parts = {other.name for other in files}, {PurePosixPath(str(p)).name for p in read}
    for other in files:
        is_later = other.suffix == ".fif" and original_of(other.name, names) == file.name
        if is_later and PurePosixPath(other.path).name not in parts:
            cure = f"Rename it, as {file.stem}_run-2.fif if it is the same person's."
            raise InputError(other.name, f"is named as a part of {file.name}, but is none", cure)


def find_sidecar(recording: File, beside: Sequence[File], kind: str) -> File | None:
    """The recording's `events` or `channels` table: its namesake, or one inherited under BIDS.

    An inherited table lies in the recording's folder or above, and has no entity that the recording
    lacks. The nearest and most specific applies.
    """
    tables = [file for file in beside if file.stem.casefold().endswith(kind)]
    stems = {_stem(recording), re.sub(r"[-_](eeg|raw)$", "", EPOCHS.sub("", _stem(recording)))}
    if own := [file for file in tables if _stem(file) in {f"{stem}_{kind}" for stem in stems}]:
        return only_one(own)[0]
    folders, wanted = PurePosixPath(recording.name).parents, entities(recording).items()
    inherited = {
        file: (file.name.count("/"), len(entities(file)))
        for file in tables
        if re.fullmatch(rf"(?i)([a-z]+-[^_]+_)*{kind}", file.stem)
        and PurePosixPath(file.name).parent in folders
        and "sub" in entities(recording)
        and entities(file).items() <= wanted
    }
    nearest = [file for file, rank in inherited.items() if rank == max(inherited.values())]
    return next(iter(only_one(nearest)), None)


def entities(file: File) -> dict[str, str]:
    """The BIDS parts of a name, such as {"task": "rest", "run": "1"}."""
    parts = dict(re.findall(r"(?:^|_)([a-z]+)-([^_]+)", EPOCHS.sub("", file.stem).casefold()))
    return parts | ({"run": parts["run"].lstrip("0")} if "run" in parts else {})


def task_of(file: File) -> str:
    """The BIDS task, or ""."""
    return entities(file).get("task", "")


def _stem(file: File) -> str:
    return PurePosixPath(file.name).with_suffix("").as_posix().casefold()


def _require_headers(files: Sequence[File], recordings: Sequence[File]) -> None:
    headers = [_stem(file) for file in recordings if file.suffix in (".vhdr", ".set")]
    for suffix in COMPANIONS:
        companions = [file for file in files if file.suffix == suffix]
        if len(companions) > len(headers) and (suffix != ".dat" or not recordings):
            orphan = next(file for file in companions if _stem(file) not in headers)
            raise InputError(orphan.name, "lacks its .vhdr or .set header", RECOPY)
