"""The rows of an experiment program's log: the two items, the claim and the button."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any

from robopref.core.errors import InputError, suggest, truncated_list
from robopref.core.ids import DEFAULT_BLOCK, normalise_id
from robopref.study.files import File
from robopref.study.inventory import VIDEOS
from robopref.study.recordings.account import Account
from robopref.study.recordings.trials import STATEMENT, Trial, conditions, word
from robopref.study.table_files import read_table
from robopref.study.tables import Table, is_blank

Settings = Mapping[str, Any]
PLACES = {"1": 0, "a": 0, "2": 1, "b": 1}
FEWEST_LINES = 5  # a log with fewer, and without the items' columns, is that of a false start


@dataclass(frozen=True)
class LogRow:
    """A comparison's statement, without its time, and its two items in the order shown."""

    label: Trial
    shown: tuple[str, str]
    key: str


def read_logs(
    logs: Sequence[File], settings: Settings, account: Account
) -> dict[str, list[LogRow]]:
    """The comparisons of each log that has any."""
    trials, factors = settings["trials"], settings["compare"]["within"]
    columns, logged, empty = trials["columns"], {}, []
    for log in logs:
        try:
            table = read_table(log, columns["item_a"], columns["item_b"])
        except InputError as problem:
            with open(log.path, "rb") as stream:
                if stream.read(100_000).count(b"\n") >= FEWEST_LINES:
                    raise
            empty.append((log, problem))
            continue
        if rows := _rows(table, trials, factors):
            logged[log.name] = rows
            account.unused_columns("the log's columns", table, *columns.values(), *factors)
        else:
            empty.append((log, InputError(log.name, "holds no comparison", "Add the full log.")))
    if not logged:
        raise empty[-1][1]
    account.notes += [f"{log.name} holds no comparison, and is not used" for log, _ in empty]

    taken = {row.key: row.label.agreed for rows in logged.values() for row in rows}
    keys = [row.key for rows in logged.values() for row in rows if any(taken)]
    account.tally("buttons", keys, lambda key: {1.0: "agree", 0.0: "disagree"}.get(taken[key], ""))
    if len(against := sorted(key or "no button" for key in taken if not taken[key])) > 1:
        account.doubts.append(
            f"{truncated_list(logged)}: {truncated_list(against)} all count as "
            "disagreement. If one means agreement, add it to trials.agree_values"
        )
    return logged


def _rows(table: Table, trials: Settings, factors: Sequence[str]) -> list[LogRow]:
    columns = trials["columns"]
    cells = {
        role: table.get(heading)
        if heading == role and role in ("block", "agreed")
        else table[heading]
        for role, heading in columns.items()
    }
    # PsychoPy also writes a row for each instruction screen.
    shown = {
        row: (_item(a), _item(b))
        for row, (a, b) in enumerate(zip(cells["item_a"], cells["item_b"], strict=True))
        if not (is_blank(a) and is_blank(b))
    }
    for row, (a, b) in shown.items():
        if not a or not b or normalise_id(a) == normalise_id(b):
            raise InputError(table.place(row), "does not name two different items", "Correct it.")
    claimed = _claimed(table, shown, cells["better"])
    keys = {row: _key(cells["agreed"][row]) for row in shown}
    buttons = _buttons(table, keys, trials) if columns["agreed"] in table else {}
    rows = []
    for row, pair in shown.items():
        label = Trial(
            table.place(row),
            STATEMENT,
            math.nan,
            block=cells["block"][row] or DEFAULT_BLOCK,
            better=pair[claimed[row]],
            worse=pair[1 - claimed[row]],
            agreed=buttons.get(row, math.nan),
            conditions=conditions(table, row, factors),
        )
        rows.append(LogRow(label, pair, keys[row]))
    return rows


def _claimed(
    table: Table, shown: Mapping[int, tuple[str, str]], cells: Sequence[str]
) -> dict[int, int]:
    """Which of each row's two items is called better. A cell gives its name or its place.

    Where items are called 1, 2, a or b, the whole column must have one reading.
    """
    named, placed = {}, {}
    for row, pair in shown.items():
        names, claim = [normalise_id(item) for item in pair], normalise_id(_item(cells[row]))
        if fits := [side for side in (0, 1) if names[side] in (claim, claim.removesuffix(".0"))]:
            named[row] = fits[0]
        if word(cells[row]) in PLACES:
            placed[row] = PLACES[word(cells[row])]
        if row not in named and row not in placed:
            what = f"the better item '{_item(cells[row])}' is neither '{pair[0]}' nor '{pair[1]}'"
            raise InputError(
                table.place(row), what, f"{suggest(claim, pair)}Name one, or write 1 or 2."
            )
    differing = [row for row in named if placed.get(row, named[row]) != named[row]]
    by_name, by_place = len(named) == len(shown), len(placed) == len(shown)
    if by_name and not (by_place and differing and word(cells[differing[0]]).isdigit()):
        return named
    if differing and by_name == by_place:
        what = f"the better item '{cells[differing[0]]}' may be an item's name or its place"
        cure = "Write the items' names as video files, such as 1.mp4, or the places as a and b."
        raise InputError(table.place(differing[0]), what, cure)
    return named | placed


def _buttons(table: Table, keys: Mapping[int, str], trials: Settings) -> dict[int, float]:
    pressed, agreeing = set(keys.values()) - {""}, {_key(key) for key in trials["agree_values"]}
    if pressed and not pressed & agreeing:
        what = f"none of its buttons ({truncated_list(sorted(pressed))}) is in trials.agree_values"
        raise InputError(table.name, what, "List there the ones that mean agreement.")
    if (blank := [row for row in keys if not keys[row]]) and not trials["no_response"]:
        cure = "Set trials.no_response to disagree (press to agree) or to missing."
        raise InputError(table.place(blank[0]), "has no button press", cure)
    unpressed = 0.0 if trials["no_response"] == "disagree" else math.nan
    return {row: float(key in agreeing) if key else unpressed for row, key in keys.items()}


def _key(cell: str) -> str:
    """The first key of `space`, `['space']` or `[None, 'space']`; "" if there is none."""
    listed = re.fullmatch(r"\[(.*)\]", cell)
    keys = re.findall(r"'[^']*'|\"[^\"]*\"|[^,\s]+", listed[1]) if listed else [cell]
    return next((word(key) for key in keys if not is_blank(key.strip("'\""))), "")


def _item(cell: str) -> str:
    """The item that a name or a video's path stands for."""
    path = PureWindowsPath(cell)  # understands both kinds of slash
    return path.stem if path.suffix.lower() in VIDEOS else cell
