"""A run's trials, from its events table or from two kinds of marker."""

import difflib
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from robopref.core.errors import InputError, suggest
from robopref.study.recordings.markers import code, select
from robopref.study.recordings.run import Marker
from robopref.study.recordings.trials import OBSERVATION, STATEMENT, Trial, described_trial, word
from robopref.study.tables import Table, is_blank

KINDS = (OBSERVATION, STATEMENT)


def trial_kinds(table: Table) -> list[str]:
    """Each row's `trial_type`. One that is nearly ours is a slip, which would lose the trial."""
    kinds = [word(cell) for cell in table.get("trial_type")]
    others = set(kinds) - {*KINDS} if {*KINDS} & set(kinds) else set()
    near = {kind: difflib.get_close_matches(kind, KINDS, 1, 0.88) for kind in others}
    for row, (kind, better) in enumerate(zip(kinds, table.get("better"), strict=True)):
        if kind in near and (near[kind] or (not is_blank(better) and suggest(kind, KINDS[1:]))):
            cure = f"Did you mean '{(near[kind] or [STATEMENT])[0]}'?"
            raise InputError(table.place(row), f"the trial_type '{kind}' is unknown", cure)
    return kinds


def tabled_trials(table: Table, factors: Sequence[str]) -> list[Trial]:
    """The observation and statement rows of an events table. Other rows are not ours."""
    if not {*KINDS} & set(kinds := trial_kinds(table)):
        return []
    onsets = table.numbers("onset")
    durations = table.numbers("duration") if OBSERVATION in kinds else [math.nan] * len(table)
    trials = [
        replace(described_trial(table, row, kind, onsets[row], factors), duration=durations[row])
        for row, kind in enumerate(kinds)
        if kind in KINDS
    ]
    return _in_time_order(trials)


def tabled_markers(table: Table, wanted: Collection[str]) -> list[Marker]:
    """An events table as markers: a row answers to its `trial_type`, and else to its `value`.

    MNE-BIDS puts the recording's own codes into `trial_type`, and numbers of its own into `value`.
    So `value` is passed over once a wanted number is found among the former.
    """
    onsets, meant = table.numbers("onset"), set(map(code, wanted))
    typed = {code(cell) for cell in set(table.get("trial_type"))} & meant
    by_type_alone = typed and (typed == meant or any(found.isdigit() for found in typed))
    markers = []
    for onset, kind, value in zip(onsets, table.get("trial_type"), table.get("value"), strict=True):
        texts = [text for text in (kind, "" if by_type_alone else value) if not is_blank(text)]
        markers += [(onset, text) for text in [t for t in texts if code(t) in meant] or texts]
    return markers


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
