"""A run's trials, from its events table or from two kinds of marker."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from robopref.core.errors import InputError, suggest
from robopref.study.files import File, only_one
from robopref.study.recordings.markers import Marker, select
from robopref.study.recordings.trials import OBSERVATION, STATEMENT, Trial, described_trial
from robopref.study.tables import Table, is_blank


def find_sidecar(recording: File, beside: Sequence[File], kind: str) -> File | None:
    """The recording's `events` or `channels` table: its namesake, or one inherited under BIDS."""
    stem = Path(recording.path).with_suffix("").as_posix().casefold()
    stems = {stem, stem.removesuffix("_eeg"), stem.removesuffix("_raw").removesuffix("-raw")}
    tables = [file for file in beside if file.stem.casefold().endswith(kind)]
    names = {f"{stem}_{kind}" for stem in stems}
    if own := [f for f in tables if Path(f.path).with_suffix("").as_posix().casefold() in names]:
        return only_one(own)[0]
    if (
        not tables
        or Path(recording.path).parent.name != "eeg"
        or "/sub-" not in f"/{recording.name}"
    ):
        return None
    import mne_bids

    try:
        bids_path = mne_bids.get_bids_path_from_fname(recording.path, check=False)
        found = bids_path.find_matching_sidecar(kind, ".tsv", on_error="ignore")
    except (KeyError, ValueError):  # named too freely to be BIDS
        return None
    return next((file for file in tables if found and Path(file.path) == Path(found)), None)


def tabled_trials(table: Table) -> list[Trial]:
    """The observation and statement rows of an events table. Other rows are not ours."""
    kinds = [cell.casefold() for cell in table.get("trial_type")]
    if OBSERVATION not in kinds and STATEMENT not in kinds:
        return []
    onsets = table.numbers("onset")
    durations = table.numbers("duration") if OBSERVATION in kinds else [math.nan] * len(table)
    trials = []
    for row, kind in enumerate(kinds):
        if kind in (OBSERVATION, STATEMENT):
            trial = described_trial(table, row, kind, onsets[row])
            trials.append(replace(trial, duration=durations[row]))
        elif not is_blank(table.get("better")[row]) and suggest(kind, (STATEMENT,)):
            cure = f"Did you mean '{STATEMENT}'?"
            raise InputError(table.place(row), f"the trial_type '{kind}' is unknown", cure)
    return _in_time_order(trials)


def tabled_markers(table: Table) -> list[Marker]:
    """An events table as markers: a row answers to its `trial_type` and to its `value`."""
    onsets = table.numbers("onset")
    return [
        (onset, cell)
        for heading in ("trial_type", "value")
        for onset, cell in zip(onsets, table.get(heading), strict=True)
        if not is_blank(cell)
    ]


def two_class_trials(
    place: str, markers: Sequence[Marker], codes: Mapping[str, Sequence[str]]
) -> list[Trial]:
    """A statement for each marker that the `events` setting calls agree or disagree."""
    return [
        Trial(place, STATEMENT, onset, agreed=float(kind == "agree"))
        for onset, kind in select(markers, codes)
    ]


def _in_time_order(trials: list[Trial]) -> list[Trial]:
    """Sorted by onset; a trial without one stays behind the row above it."""
    times = [-math.inf]
    for trial in trials:
        times.append(times[-1] if math.isnan(trial.onset) else trial.onset)
    return [trials[row] for row in sorted(range(len(trials)), key=times[1:].__getitem__)]
