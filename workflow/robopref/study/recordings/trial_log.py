"""Trials from marker codes and an experiment program's log, checked against each other."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import PureWindowsPath
from typing import Any

from robopref.core.errors import InputError, count, suggest, truncated_list
from robopref.core.ids import DEFAULT_BLOCK, normalise_id
from robopref.study.files import File
from robopref.study.inventory import VIDEOS
from robopref.study.recordings.markers import Marker, select
from robopref.study.recordings.run import Run
from robopref.study.recordings.trials import OBSERVATION, STATEMENT, Trial
from robopref.study.table_files import read_table
from robopref.study.tables import Table, is_blank

Settings = Mapping[str, Any]
NEVER_GUESSED = "Rows and markers are never paired off by guesswork: mend the log or the codes."


def logged_trials(
    runs: Sequence[Run],
    markers: Sequence[Sequence[Marker]],
    logs: Sequence[File],
    settings: Settings,
    video_length: Callable[[str], float],
) -> list[Trial]:
    """The trials of all runs. `markers` has one list for each run; `settings` is `trials`."""
    columns = settings["columns"]
    tables = [read_table(log, columns["item_a"], columns["item_b"]) for log in logs]
    logged = [_logged(table, settings) for table in tables]
    marked = [_marked(run.name, n, markers[n], settings) for n, run in enumerate(runs)]
    rows, groups = list(chain(*logged)), list(chain(*marked))

    if not groups:  # the caller then lists the codes that the recording does have
        return []
    one_log_a_run = len(logs) == len(runs) and all(logged) and all(marked)
    if len(rows) != len(groups) or (one_log_a_run and [*map(len, logged)] != [*map(len, marked)]):
        what = f"the log has {' + '.join(str(len(part)) for part in logged)} comparisons, but the "
        what += f"markers of {truncated_list(run.name for run in runs)} make "
        what += " + ".join(str(len(part)) for part in marked)
        raise InputError(truncated_list(log.name for log in logs), what, NEVER_GUESSED)

    trials = []
    for (label, shown), group in list(zip(rows, groups, strict=True))[settings["skip"] :]:
        *observations, statement = group
        for item, seen in zip(shown, observations, strict=False):
            seconds = video_length(item) if math.isnan(seen.duration) else seen.duration
            trials.append(
                replace(seen, place=label.place, block=label.block, item=item, duration=seconds)
            )
        trials.append(replace(label, onset=statement.onset, run=statement.run))
    return trials


def _marked(
    place: str, run: int, markers: Sequence[Marker], settings: Settings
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
    return groups[:-1]  # the last is empty, or was cut off before its statement


def _logged(table: Table, settings: Settings) -> list[tuple[Trial, tuple[str, str]]]:
    """Each comparison's statement, without its time, and its two items in the order shown."""
    columns = settings["columns"]
    cells = {
        role: table.get(heading)
        if heading == role and role in ("block", "agreed")
        else table[heading]
        for role, heading in columns.items()
    }
    # PsychoPy also writes a row for each instruction screen.
    rows = [row for row in range(len(table)) if cells["item_a"][row] or cells["item_b"][row]]
    buttons = _buttons(table, rows, settings) if columns["agreed"] in table else {}
    comparisons = []
    for row in rows:
        a, b, claim = (_item(cells[role][row]) for role in ("item_a", "item_b", "better"))
        if not a or not b or normalise_id(a) == normalise_id(b):
            raise InputError(table.place(row), "does not name two different items", "Correct it.")
        order = {"1": (a, b), "a": (a, b), "2": (b, a), "b": (b, a)}
        if {
            normalise_id(a),
            normalise_id(b),
        } & order.keys():  # an item's own name could be read as a position
            order = {}
        order |= {normalise_id(a): (a, b), normalise_id(b): (b, a)}
        if not (
            claimed := order.get(normalise_id(claim).removesuffix(".0"))
            or order.get(normalise_id(claim))
        ):
            what = f"the better item '{claim}' is neither '{a}' nor '{b}'"
            raise InputError(
                table.place(row), what, f"{suggest(claim, (a, b))}Name one, or write 1 or 2."
            )
        label = Trial(table.place(row), STATEMENT, math.nan, better=claimed[0], worse=claimed[1])
        block, agreed = cells["block"][row] or DEFAULT_BLOCK, buttons.get(row, math.nan)
        comparisons.append((replace(label, block=block, agreed=agreed), (a, b)))
    return comparisons


def _buttons(table: Table, rows: Sequence[int], settings: Settings) -> dict[int, float]:
    cells = table[settings["columns"]["agreed"]]
    keys = {row: _key(cells[row]) for row in rows}
    pressed, agreeing = set(keys.values()) - {""}, {_key(key) for key in settings["agree_values"]}
    if pressed and not pressed & agreeing:
        what = f"none of its buttons ({truncated_list(sorted(pressed))}) is in trials.agree_values"
        raise InputError(table.name, what, "List there the ones that mean agreement.")
    if (blank := [row for row in rows if not keys[row]]) and not settings["no_response"]:
        cure = "Set trials.no_response to disagree (press to agree) or to missing."
        raise InputError(table.place(blank[0]), "has no button press", cure)
    unpressed = 0.0 if settings["no_response"] == "disagree" else math.nan
    return {row: float(key in agreeing) if key else unpressed for row, key in keys.items()}


def _key(cell: str) -> str:
    """The first key of `space`, `['space']` or `['space', 'space']`; "" if there is none."""
    key = re.sub(r"^\[\s*['\"]?(.*?)['\"]?(,.*)?\]$", r"\1", cell.casefold()).removesuffix(".0")
    return "" if is_blank(key) else key


def _item(cell: str) -> str:
    """The item that a name or a video's path stands for."""
    path = PureWindowsPath(cell)  # understands both kinds of slash
    return path.stem if path.suffix.lower() in VIDEOS else cell
