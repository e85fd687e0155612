"""A participant's continuous recordings, opened and matched with their trials."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from robopref.core.errors import InputError, count, suggest, truncated_list
from robopref.core.ids import normalise_id
from robopref.study import videos
from robopref.study.files import File, only_one
from robopref.study.inventory import COMPANIONS, RECORDINGS, SIDECAR, part_of
from robopref.study.recordings import events
from robopref.study.recordings.channels import sort_channels
from robopref.study.recordings.formats import open_run
from robopref.study.recordings.markers import Marker, describe, recorded_markers
from robopref.study.recordings.run import RECOPY, Run, projection
from robopref.study.recordings.trial_log import logged_trials
from robopref.study.recordings.trials import Comparison, Trial, check_times, into_comparisons
from robopref.study.table_files import SUFFIXES, read_table

Settings = Mapping[str, Any]
LATER_SPLIT = re.compile(r"_split-(?!0*1_)\d+_.*\.fif$")  # MNE reads it along with the first


@dataclass
class Session:
    """All of one participant's runs, with the comparisons in time order."""

    name: str
    runs: list[Run]
    comparisons: list[Comparison]
    channels: list[str]  # usable in every run
    eyes: list[str]
    unused: dict[str, str]
    notes: list[str]


def open_session(files: Sequence[File], settings: Settings) -> Session:
    """Open staged files. A channel that is bad in, or absent from, any run is dropped from all."""
    recordings = _recordings(files)
    runs = [_open(file, files, settings["eeg"]) for file in recordings]
    trials = _trials(runs, recordings, files, settings)
    used, notes = [], []
    for index, run in enumerate(runs):
        own = [trial for trial in trials if trial.run == index]
        check_times(own, run)
        used += [run] if own else []
        notes += [] if own else [f"{run.name} has no trials and is not used"]

    shared = [name for name in used[0].channels if all(name in run.channels for run in used)]
    eyes = [name for name in shared if any(name in run.unused for run in used)]
    channels = [name for name in shared if name not in eyes]
    if len(channels) < max(len(run.channels.keys() - run.unused.keys()) for run in used) / 2:
        what = f"have only {count(len(channels), 'good EEG channel')} in common"
        raise InputError(
            truncated_list(run.name for run in used), what, "Check their names and bad marks."
        )
    unused = {n: "not in every run" for run in used for n in run.channels if n not in channels}
    unused |= {name: reason for run in used for name, reason in run.unused.items()}
    return Session(used[0].name, runs, into_comparisons(trials), channels, eyes, unused, notes)


def _recordings(files: Sequence[File]) -> list[File]:
    found = [f for f in files if f.suffix in RECORDINGS and not LATER_SPLIT.search(f.name)]
    stems = {file: Path(file.name).with_suffix("").as_posix().casefold() for file in files}
    for file in found:
        only_one([other for other in found if stems[other] == stems[file]])
    headers = [file for file in found if file.suffix in (".vhdr", ".set")]
    for suffix in COMPANIONS:
        companions = [file for file in files if file.suffix == suffix]
        if len(companions) > len(headers) and (suffix != ".dat" or not found):
            orphan = next(f for f in companions if stems[f] not in map(stems.get, headers))
            raise InputError(orphan.name, "lacks its .vhdr or .set header", RECOPY)
    return found


def _open(file: File, beside: Sequence[File], eeg: Settings) -> Run:
    run = open_run(file, beside, eeg["stream"])
    sidecar = events.find_sidecar(file, beside, "channels")
    run.channels, run.unused = sort_channels(
        run.name, run.raw.info, sidecar, eeg["exclude_channels"]
    )
    run.scale, run.projection = eeg["scale"], projection(run.raw.info)
    return run


def _trials(
    runs: Sequence[Run], recordings: Sequence[File], files: Sequence[File], settings: Settings
) -> list[Trial]:
    """Events tables with trial types come first, then a trial log, then the `events` codes."""
    trials: list[Trial] = []
    markers: list[list[Marker]] = []
    wanted = [*chain(*settings["events"].values(), *settings["trials"]["markers"].values())]
    sidecars = [events.find_sidecar(file, files, "events") for file in recordings]
    for index, (run, sidecar) in enumerate(zip(runs, sidecars, strict=True)):
        table = read_table(sidecar, "onset") if sidecar else None
        found = events.tabled_trials(table) if table else []
        trials += [replace(trial, run=index) for trial in found]
        if table:
            markers.append(events.tabled_markers(table))
        else:
            markers.append(recorded_markers(run, settings["eeg"]["trigger_mask"], wanted))
    if trials:
        _require_every_table(runs, markers, sidecars)
        return trials

    if settings["trials"]["log"]:
        trials = _from_log(runs, markers, files, settings["trials"])
    else:
        for index, run in enumerate(runs):
            place = (sidecars[index] or run).name
            found = events.two_class_trials(place, markers[index], settings["events"])
            trials += [replace(trial, run=index) for trial in found]
    if not trials:
        codes = describe(marker for part in markers for marker in part)
        raise InputError(
            truncated_list(run.name for run in runs),
            f"no trials were found; the markers are {codes}",
            "Add a <recording>_events.tsv, or give these codes a meaning under `events` or "
            "`trials` in study.yaml.",
        )
    return trials


def _require_every_table(
    runs: Sequence[Run], markers: Sequence[Sequence[Marker]], sidecars: Sequence[File | None]
) -> None:
    """A resting run needs no events table, but one full of markers has lost its table."""
    for run, marked, sidecar in zip(runs, markers, sidecars, strict=True):
        if sidecar is None and len(marked) >= 10:
            what = f"has {len(marked)} markers but no events table, though other runs have one"
            raise InputError(run.name, what, "Add its _events.tsv, or remove the run.")


def _from_log(
    runs: Sequence[Run],
    markers: Sequence[Sequence[Marker]],
    files: Sequence[File],
    trials: Settings,
) -> list[Trial]:
    logs = [f for f in files if f.suffix in (*SUFFIXES, ".txt") and not SIDECAR.search(f.stem)]
    if not logs:
        raise InputError(runs[0].name, f"has no log that fits '{trials['log']}'", "Add the log.")
    clips = {normalise_id(file.stem): file for file in files if part_of(file) == "videos"}

    @cache
    def video_length(item: str) -> float:
        if clips and normalise_id(item) not in clips:
            cure = f"{suggest(item, clips)}Add the video, or correct the name."
            raise InputError(
                truncated_list(log.name for log in logs), f"'{item}' has no video", cure
            )
        return videos.duration(clips[normalise_id(item)]) if clips else math.nan

    return logged_trials(runs, markers, logs, trials, video_length)
