"""Trials from the markers of `robopref collect`, which need neither a log nor a setting."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from robopref.core.errors import InputError, count, truncated_list, unreadable_as
from robopref.study.own_markers import read_marker
from robopref.study.recordings.account import Account
from robopref.study.recordings.run import RECOPY, Run
from robopref.study.recordings.trials import OBSERVATION, STATEMENT, Trial

Event = dict[str, Any]
Showing = dict[tuple[str, str], Event]  # one showing of a comparison: its events by kind and item


def collected_trials(runs: Sequence[Run], account: Account) -> list[Trial]:
    """The trials in time order; none if the runs have no such markers.

    A reload shows a comparison again. The showing that was answered counts, or else the last that
    got as far as its statement.
    """
    comparisons: dict[tuple[str, int], dict[int, Showing]] = defaultdict(lambda: defaultdict(dict))
    trials, left_out = [], 0
    with unreadable_as(truncated_list(run.name for run in runs), RECOPY):
        for index, run in enumerate(runs):
            for event in _own_events(run):
                showing = comparisons[event["protocol"], event["comparison"]][event["showing"]]
                showing[event["trial_type"], event.get("item", "")] = event | {"run": index}
        for showings in comparisons.values():
            stated = [showing for showing in showings.values() if (STATEMENT, "") in showing]
            counted = sorted(stated, key=lambda showing: ("response", "") in showing)[-1:]
            trials += [trial for showing in counted for trial in _trials(showing, runs)]
            left_out += len(showings) - len(counted)
    if comparisons:
        account.understood.append(f"robopref's own markers of {len(comparisons)} comparisons")
    if left_out:
        account.notes.append(f"left out {count(left_out, 'showing')} that the page broke off")
    return sorted(trials, key=lambda trial: (trial.run, trial.onset))


def _own_events(run: Run) -> list[Event]:
    """A recorder may also have picked up the markers of a session next door."""
    read = ((onset, read_marker(run.name, text)) for onset, text in sorted(run.markers))
    events: list[Event] = [event | {"onset": onset} for onset, event in read if event]
    people = sorted({event["participant"] for event in events})
    named = [who for who in people if re.search(rf"(?i){re.escape(who)}(?![0-9])", run.name)]
    if people and len(named) != 1:
        cure = f"Name it after the person whose EEG it is, such as eeg/{people[0]}_run-1.xdf."
        raise InputError(run.name, f"holds the markers of {truncated_list(people)}", cure)
    return [event for event in events if event["participant"] in named]


def _trials(showing: Showing, runs: Sequence[Run]) -> list[Trial]:
    stated = showing[STATEMENT, ""]
    label = ("loop-" if stated["protocol"] == "loop" else "") + str(stated["comparison"])
    place, run = f"{runs[stated['run']].name}, comparison {label}", stated["run"]
    trial = Trial(place, STATEMENT, stated["onset"], run, block=stated["block"], comparison=label)
    trials = []
    for item in (stated["better"], stated["worse"]):
        start, end = (showing.get((kind, item)) for kind in (OBSERVATION, "observation_end"))
        if start and end and start["run"] == run:
            onset, seconds = start["onset"], end["onset"] - start["onset"]
            trials.append(
                replace(trial, kind=OBSERVATION, onset=onset, duration=seconds, item=item)
            )
    agreed = float(showing.get(("response", ""), {}).get("agreed", math.nan))
    return [*trials, replace(trial, better=stated["better"], worse=stated["worse"], agreed=agreed)]
