"""A participant's continuous recordings, matched with their trials."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from typing import Any

from robopref.core.errors import InputError, count, suggest, truncated_list, unreadable_as
from robopref.core.ids import normalise_id
from robopref.study.files import File
from robopref.study.inventory import SIDECAR, part_of
from robopref.study.recordings import events
from robopref.study.recordings.account import Account
from robopref.study.recordings.channels import Montage, shared_channels, sort_channels
from robopref.study.recordings.collected import collected_trials
from robopref.study.recordings.markers import code, describe, meanings, recorded_markers
from robopref.study.recordings.run import RECOPY, Marker, Run, projection
from robopref.study.recordings.selection import find_sidecar, require_one_task, task_of
from robopref.study.recordings.trial_log import logged_trials
from robopref.study.recordings.trials import (
    HEADINGS,
    OBSERVATION,
    Comparison,
    Trial,
    check_times,
    into_comparisons,
    word,
)
from robopref.study.table_files import SUFFIXES, read_table
from robopref.study.tables import Table

Settings = Mapping[str, Any]
MOST_MARKERS_AT_REST = 10


@dataclass
class Session:
    """All of one participant's runs, with the comparisons in time order."""

    name: str
    runs: list[Run]
    comparisons: list[Comparison]
    montage: Montage
    account: Account


def open_session(
    opened: Mapping[File, Run], files: Sequence[File], settings: Settings, account: Account
) -> Session:
    """Find the runs' trials and channels. `files` are all the participant's, staged."""
    runs, eeg, used = list(opened.values()), settings["eeg"], {}
    trials = _trials(opened, files, settings, account)
    for index, (file, run) in enumerate(opened.items()):
        if not (own := [trial for trial in trials if trial.run == index]):
            account.notes.append(f"{run.name} has no trials and is not used")
            continue
        check_times(own, run)
        sidecar = find_sidecar(file, files, "channels")
        with unreadable_as(run.name, RECOPY):
            run.channels, run.unused = sort_channels(
                run.name, run.raw.info, sidecar, eeg, run.unused
            )
            run.scale, run.projection = eeg["scale"], projection(run.raw.info)
        account.notes += run.notes
        used[file] = run
    require_one_task(list(used), eeg["task"])
    account.tasks = sorted({*map(task_of, used)} - {""})
    montage = shared_channels({run.name: (run.channels, run.unused) for run in used.values()})
    name, comparisons = next(iter(used)).name, into_comparisons(trials)
    paired = sum(len(comparison.observations or ()) for comparison in comparisons)
    if alone := sum(trial.kind == OBSERVATION for trial in trials) - paired:
        account.notes.append(f"{name}: left out {count(alone, 'observation')} of no named pair")
    return Session(name, runs, comparisons, montage, account)


def _trials(
    opened: Mapping[File, Run], files: Sequence[File], settings: Settings, account: Account
) -> list[Trial]:
    """Events tables come first, then our own markers, a trial log, and the `events` codes."""
    runs, factors = list(opened.values()), settings["compare"]["within"]
    sidecars = [find_sidecar(file, files, "events") for file in opened]
    tables = [read_table(sidecar, "onset") if sidecar else None for sidecar in sidecars]
    trials = [
        replace(trial, run=index)
        for index, table in enumerate(tables)
        for trial in (events.tabled_trials(table, factors) if table else [])
    ]
    codes = settings["trials"]["markers"] if settings["trials"]["log"] else settings["events"]
    markers = [
        _markers(run, table, codes, settings) for run, table in zip(runs, tables, strict=True)
    ]
    if trials:
        _require_every_table(opened, markers, tables, trials)
        kinds = (kind for table in filter(None, tables) for kind in table.get("trial_type"))
        account.tally("events", kinds, lambda kind: word(kind) * (word(kind) in events.KINDS))
        for table in filter(None, tables):
            account.unused_columns("the events' columns", table, *HEADINGS, *factors)
        return trials
    if trials := collected_trials(runs, account):
        return trials

    meaning = meanings(codes)
    texts = (text for _, text in chain(*markers))
    account.tally("markers", texts, lambda text: meaning.get(code(text), ""))
    if settings["trials"]["log"]:
        trials = _from_log(runs, markers, files, settings, account)
    else:
        for index, run in enumerate(runs):
            found = events.two_class_trials((tables[index] or run).name, markers[index], codes)
            trials += [replace(trial, run=index) for trial in found]
    if not trials:
        raise InputError(
            truncated_list(
                [*(run.name for run in runs), *(t.name for t in tables if t is not None)]
            ),
            f"no trials were found; the markers are {describe(chain(*markers))}"
            + "".join(f"; {note}" for run in runs for note in run.notes),
            "Give these codes a meaning under `events` or `trials` in study.yaml, or list the "
            "trials in a <recording>_events.tsv, with `statement` as their trial_type.",
        )
    return trials


def _markers(
    run: Run, table: Table | None, codes: Mapping[str, Sequence[str]], settings: Settings
) -> list[Marker]:
    """Those of the events table, if it has any; else the recording's own."""
    wanted = list(chain(*codes.values()))
    tabled = events.tabled_markers(table, wanted) if table else []
    with unreadable_as(run.name, RECOPY):
        return tabled or recorded_markers(run, settings["eeg"]["trigger_mask"], wanted)


def _require_every_table(
    opened: Mapping[File, Run],
    markers: Sequence[Sequence[Marker]],
    tables: Sequence[Table | None],
    trials: Sequence[Trial],
) -> None:
    """A resting run needs no events table, but one of the same task full of markers has lost it."""
    tasks = [task_of(file) for file in opened]
    wanted = {tasks[trial.run] for trial in trials}
    for file, task, marked, table in zip(opened, tasks, markers, tables, strict=True):
        if table is None and task in wanted and len(marked) >= MOST_MARKERS_AT_REST:
            what = f"has {len(marked)} markers but no events table, though other runs have one"
            raise InputError(file.name, what, "Add its _events.tsv, or remove the run.")


def _from_log(
    runs: Sequence[Run],
    markers: Sequence[Sequence[Marker]],
    files: Sequence[File],
    settings: Settings,
    account: Account,
) -> list[Trial]:
    logs = [f for f in files if f.suffix in (*SUFFIXES, ".txt") and not SIDECAR.search(f.stem)]
    if not logs:
        what = f"has no log that fits '{settings['trials']['log']}'"
        raise InputError(runs[0].name, what, "Add the log.")
    clips = {normalise_id(file.stem): file for file in files if part_of(file) == "videos"}

    @cache
    def video_length(item: str) -> float:
        if clips and normalise_id(item) not in clips:
            cure = f"{suggest(item, clips)}Add the video, or correct the name."
            raise InputError(
                truncated_list(log.name for log in logs), f"'{item}' has no video", cure
            )
        if not clips:
            return math.nan
        from robopref.study import videos  # decoding epochs must not need PyAV

        return videos.duration(clips[normalise_id(item)])

    return logged_trials(runs, markers, logs, settings, video_length, account)
