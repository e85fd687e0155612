"""Trials from marker codes and an experiment program's log, checked against each other."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from robopref.core.errors import InputError, count, truncated_list
from robopref.study.files import File
from robopref.study.recordings.account import Account
from robopref.study.recordings.log_rows import LogRow, read_logs
from robopref.study.recordings.markers import select
from robopref.study.recordings.pairing import NEVER_GUESSED, pair_logs
from robopref.study.recordings.run import Marker, Run
from robopref.study.recordings.trials import OBSERVATION, STATEMENT, Trial

Settings = Mapping[str, Any]


def logged_trials(
    runs: Sequence[Run],
    markers: Sequence[Sequence[Marker]],
    logs: Sequence[File],
    settings: Settings,
    video_length: Callable[[str], float],
    account: Account,
) -> list[Trial]:
    """The trials of all runs. `markers` has one list for each run."""
    logged, marked = read_logs(logs, settings, account), {}
    for index, run in enumerate(runs):
        if groups := _marked(run.name, index, markers[index], settings["trials"], account):
            marked[run.name] = groups
    if not marked:  # the caller then lists the codes that the recording does have
        return []
    pairings = pair_logs(
        {name: len(groups) for name, groups in marked.items()},
        {name: len(rows) for name, rows in logged.items()},
        {run.name: run.raw.info["meas_date"] for run in runs},
    )
    comparisons: list[tuple[LogRow, list[Trial]]] = []
    for pairing in pairings:
        rows = [row for log in pairing.logs for row in logged.pop(log)]
        comparisons += zip(rows, [g for run in pairing.runs for g in marked[run]], strict=True)
        why = f", by {pairing.evidence}" * (len(pairings) > 1)
        account.understood.append(
            f"{truncated_list(pairing.logs)} goes with {truncated_list(pairing.runs)}{why}"
        )
    account.notes += [
        f"{log} ({count(len(rows), 'comparison')}) goes with no recording, and is not used"
        for log, rows in logged.items()
    ]

    trials = []
    for row, (*observations, statement) in comparisons[settings["trials"]["skip"] :]:
        place, block = row.label.place, row.label.block
        for item, seen in zip(row.shown, observations, strict=False):
            seconds = video_length(item) if math.isnan(seen.duration) else seen.duration
            trials.append(replace(seen, place=place, block=block, item=item, duration=seconds))
        trials.append(replace(row.label, onset=statement.onset, run=statement.run))
    return trials


def _marked(
    place: str, run: int, markers: Sequence[Marker], settings: Settings, account: Account
) -> list[list[Trial]]:
    """The run's comparisons as the markers tell them: two observations, then a statement."""
    groups: list[list[Trial]] = [[]]
    expected = 2 if settings["markers"][OBSERVATION] else 0
    for onset, kind in select(markers, settings["markers"]):
        group = groups[-1]
        if kind == "observation_end":
            if group and math.isnan(group[-1].duration):
                group[-1] = replace(group[-1], duration=onset - group[-1].onset)
            continue
        if (len(group) == expected) != (kind == STATEMENT):
            what = f"the {kind} marker at {onset:.1f} s follows {count(len(group), 'observation')}"
            raise InputError(place, f"{what}, so a marker is missing or extra", NEVER_GUESSED)
        group.append(Trial(place, kind, onset, run))
        groups += [[]] if kind == STATEMENT else []
    if unfinished := groups.pop():
        last = count(len(unfinished), "observation")
        account.notes.append(f"{place}: left out the last {last}, which no statement follows")
    return groups
