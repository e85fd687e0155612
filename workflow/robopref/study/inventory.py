"""What each file of a study is, and whose, judged by its name alone."""

import fnmatch
import re
from collections import defaultdict
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from robopref.core.ids import natural, person
from robopref.study.files import File
from robopref.study.table_files import SUFFIXES as TABLES

RECORDINGS = (".vhdr", ".edf", ".bdf", ".set", ".fif", ".xdf")
COMPANIONS = (".vmrk", ".eeg", ".dat", ".fdt")
BAGS = (".bag", ".mcap", ".db3", ".zstd", ".yaml")  # a ROS 2 bag's folder has a metadata.yaml
VIDEOS = (".mp4", ".mov", ".m4v", ".mkv", ".webm", ".avi", ".gif", ".mpg", ".mpeg", ".wmv", ".ogv")
PAPERWORK = re.compile(
    r"(?i).*\.(json|md|pdf|log|psydat|bib)|(.*/)?(readme|changes|licen[cs]e|citation)[^/]*"
    r"|(.*[/_])?(participants|scans|sessions|electrodes)\.tsv|study\.ya?ml|sources\.csv"
)
SIDECAR = re.compile(r"(?i)(?:^|_)(?:events|channels)$")
EPOCHS = re.compile(r"(?i)[-_]epo$")
BACKUP = re.compile(r"(?i)_old[0-9]+(?=\.xdf$)")  # LabRecorder's, of a file that it would overwrite
LATER_PART = re.compile(r"(?i)-[1-9][0-9]*(?=\.fif$)")  # MNE's, of a recording that is too large
NOT_EEG = re.compile(  # BIDS's other kinds of recording
    r"(?i)(.*/)?sub-[^/]+/(ses-[^/]+/)?(emg|ieeg|meg|motion|nirs)/.*|.*sub-.*_(emg|ieeg|meg|nirs)\.\w+"
)
BIDS_PARTS = re.compile(r"(?i)_(?:ses|task|acq|run|split)-[^_]*|[-_](?:eeg|raw)(?=_|$)")

PARTS = {  # the part of the study: where its files are, and their suffixes
    "responses": (r"responses/.*", TABLES),
    "questionnaires": (r"questionnaires/.*", TABLES),
    "participants": (r"(eeg/)?participants\.\w+", TABLES),
    "blocks": (r"stimuli/blocks\.\w+", TABLES),
    "features": (r"stimuli/features\.\w+", TABLES),
    "trajectories": (r"stimuli/trajectories/(.*/metadata\.yaml|.*(?<!\.yaml))", TABLES + BAGS),
    "scenes": (r"stimuli/scenes/.*", (".yaml", ".yml")),
    "videos": (r"stimuli/videos/.*", VIDEOS),
}
EEG_FOLDERS = re.compile(r"(?i)eeg/.*|sub-[^/]+/(?:ses-[^/]+/)?(?:eeg/)?[^/]+|[^/]+\.tsv")


@dataclass
class Inventory:
    """The study's files by part, each list in natural order."""

    parts: dict[str, list[File]] = field(default_factory=lambda: {part: [] for part in PARTS})
    eeg: dict[str, list[File]] = field(default_factory=dict)  # all that a participant's EEG needs
    unused: list[File] = field(default_factory=list)

    def files(self, *parts: str) -> list[File]:
        """The files of some parts together."""
        return [file for part in parts for file in self.parts[part]]


def take_inventory(paths: Mapping[str, str], settings: Mapping[str, Any]) -> Inventory:
    """Sort a study's files, given as name and path, into its parts and its participants."""
    inventory, eeg, sidecars, others = Inventory(), defaultdict(list), [], []
    for name in sorted(paths, key=natural):
        file = File(name, paths[name])
        if part := part_of(file):
            inventory.parts[part].append(file)
        elif not EEG_FOLDERS.fullmatch(name) or NOT_EEG.fullmatch(name):
            others.append(file)
        elif file.suffix in (".tsv", ".csv") and SIDECAR.search(file.stem):
            sidecars.append(file)
        elif who := _recorded_participant(file, paths, settings["eeg"]["pattern"]):
            eeg[who].append(file)
        else:
            others.append(file)

    for file in sidecars:
        owners = _sidecar_owners(file, settings["eeg"]["pattern"], eeg)
        for who in owners:
            eeg[who].append(file)
        if not owners:
            others.append(file)
    log = settings["trials"]["log"]
    for file in others:
        if log and (who := _logged_participant(file, log, eeg)):
            eeg[who].append(file)
        elif not PAPERWORK.fullmatch(file.name):
            inventory.unused.append(file)
    timed_by_videos = log and not settings["trials"]["markers"]["observation_end"]
    videos = inventory.parts["videos"] if timed_by_videos else []
    inventory.eeg = {who: eeg[who] + videos for who in sorted(eeg, key=natural)}
    return inventory


def part_of(file: File) -> str | None:
    """Which of `PARTS` the file belongs to."""
    for part, (pattern, suffixes) in PARTS.items():
        if file.suffix in suffixes and re.fullmatch(pattern, file.name, re.IGNORECASE):
            return part
    return None


def original_of(name: str, names: Container[str]) -> str | None:
    """The file among `names` of which this is a backup or a later part."""
    original = LATER_PART.sub("", BACKUP.sub("", name))
    return original if original != name and original in names else None


def _recorded_participant(file: File, names: Container[str], pattern: str | None) -> str | None:
    if file.suffix not in RECORDINGS + COMPANIONS:
        return None
    file = File(original_of(file.name, names) or file.name, file.path)
    return _participant(file, EPOCHS.sub("", file.stem), pattern)


def _participant(file: File, stem: str, pattern: str | None) -> str | None:
    if pattern and (match := _template(pattern, r"[^_]+?").fullmatch(stem)):
        return person(match["participant"])
    for folder in PurePosixPath(file.name).parts[:-1]:
        if folder.casefold().startswith("sub-"):
            return person(folder)
    return None if pattern else person(BIDS_PARTS.sub("", stem)) or None


def _template(pattern: str, field: str) -> re.Pattern[str]:
    """A name such as `Exp_{participant}_{run}` as a regular expression."""
    pieces = re.split(r"(\{\w+\}|\*)", re.sub(rf"(?i)({'|'.join(RECORDINGS)})$", "", pattern))
    parts = [re.escape(piece) if index % 2 == 0 else field for index, piece in enumerate(pieces)]
    parts = [".*?" if piece == "*" else part for piece, part in zip(pieces, parts, strict=True)]
    parts[pieces.index("{participant}")] = "(?P<participant>.+?)"
    return re.compile("".join(parts), re.IGNORECASE)


def _sidecar_owners(file: File, pattern: str | None, eeg: Mapping[str, object]) -> list[str]:
    stem = SIDECAR.sub("", file.stem)
    if (who := _participant(file, stem, pattern)) in eeg:
        return [str(who)]
    inherited = not who or stem.startswith("task-")  # BIDS lets one at the top serve everybody
    return list(eeg) if inherited else []


def _logged_participant(file: File, pattern: str, eeg: Mapping[str, object]) -> str | None:
    """Whose trial log this is: the longest ID that fits, so that `p_1_a.csv` is not `p`'s."""
    name, pattern = file.name.casefold(), pattern.casefold()
    fitting = [
        who
        for who in eeg
        if who.casefold() in name
        and any(
            fnmatch.fnmatchcase(name, pattern.replace("{participant}", spelt))
            and re.search(rf"(?<![0-9]){re.escape(who.casefold())}(?![0-9])", name)
            for spelt in (who.casefold(), f"sub-{who.casefold()}")
        )
    ]
    return max(fitting, key=len, default=None)
