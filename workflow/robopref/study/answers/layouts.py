"""Which column of a table of answers is which."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from robopref.core.errors import InputError, truncated_list
from robopref.study.tables import Table, has_columns, is_blank

USUAL = {  # each role's headings; the first that a table has is taken
    "block": ("block",),
    "item_a": ("item_a", "left", "item_left", "left_item"),
    "item_b": ("item_b", "right", "item_right", "right_item"),
    "choice": ("choice", "chosen", "winner", "preferred", "selected", "answer"),
    "p_a": ("p_a",),
    "winner": ("winner", "chosen", "preferred"),
    "loser": ("loser", "rejected"),
    "item": ("item",),
    "rank": ("rank",),
    "trial": ("trial", "ranking", "round", "question"),
}
LAYOUTS = {  # the two roles that make a layout, and the others that it may have
    ("item_a", "item_b"): ("block", "choice", "p_a"),
    ("winner", "loser"): ("block",),
    ("item", "rank"): ("block", "trial"),
}
WANTED = "the columns item_a, item_b; or left, right; or winner, loser; or item, rank"
# Where PsychoPy and jsPsych put what was pressed or clicked.
RECORDED = re.compile(r"(?i)(.+\.)?(keys|clicked_name|response|button_pressed)")
NUMBERED = re.compile(r"(?P<before>\d+)_(?P<after>.+)|(?P<stem>.+?)[ _.]?(?P<number>\d+)")

Named = Mapping[str, str | None]  # the setting responses.columns


def is_header(cells: Sequence[str], named: Named) -> bool:
    """Whether a row has the headings of any layout."""
    return bool(_layout(cells, named) or _layout(list(_numbered(cells)), named))


def columns_of(table: Table, named: Named) -> dict[str, str]:
    """The heading of each role that the table has."""
    if not (layout := _layout(table.headings, named)):
        cure = (
            f"Its columns are {truncated_list(table.headings, 12)}. Name them in responses.columns."
        )
        raise InputError(table.name, f"has no header with {WANTED}", cure)
    found = {role: _heading(table.headings, role, named) for role in (*layout, *LAYOUTS[layout])}
    columns = {role: heading for role, heading in found.items() if heading}
    if "item_a" in columns and not columns.keys() & {"choice", "p_a"}:
        columns["choice"] = named["choice"] or _recorded_choice(table, columns["item_a"])
    return columns


def one_pair_a_row(table: Table, named: Named) -> Table:
    """A survey's loop, with `1_item_a` or `item_a_1` and so on in one row, as a row for each pair.

    The answer is the loop's `choice`, or its only other column. Its options are coded 1 and 2.
    """
    stems = _numbered(table.headings)
    if _layout(table.headings, named) or not (layout := _layout(list(stems), named)):
        return table
    turns = list(stems[str(_heading(list(stems), layout[0], named))])
    looped = {stem: own for stem, own in stems.items() if own.keys() >= set(turns)}
    rest = table.without(*(heading for own in looped.values() for heading in own.values()))
    columns = {
        stem: [cell for turn in turns for cell in table[own[turn]]] for stem, own in looped.items()
    }
    others = [s for s in looped if not _is_known(s, named)]
    if not _heading(list(looped), "choice", named) and len(others) == 1:
        options = {"1": "first", "2": "second"}
        columns["choice"] = [options.get(cell, cell) for cell in columns.pop(others[0])]
    return Table(
        table.name,
        [*rest.headings, *columns],
        [*(column * len(turns) for column in rest.columns), *columns.values()],
        table.lines * len(turns),
        table.separator,
    )


def _layout(headings: Sequence[str], named: Named) -> tuple[str, str] | None:
    fitting = [pair for pair in LAYOUTS if all(_heading(headings, role, named) for role in pair)]
    return max(fitting, key=lambda pair: any(named[role] for role in pair), default=None)


def _heading(headings: Sequence[str], role: str, named: Named) -> str | None:
    return next((h for h in (named[role], *USUAL[role]) if h and has_columns(headings, h)), None)


def _is_known(heading: str, named: Named) -> bool:
    """Whether the heading is one of a schedule's, or has a role."""
    scheduled = heading.casefold() in ("comparison", "better")
    return scheduled or any(_heading([heading], role, named) for role in USUAL)


def _numbered(headings: Sequence[str]) -> dict[str, dict[int, str]]:
    """The headings that have a number before or after them, by the rest and then by the number."""
    stems: dict[str, dict[int, str]] = defaultdict(dict)
    for heading in headings:
        if len(heading) < 100 and (parts := NUMBERED.fullmatch(heading)):
            stems[parts["after"] or parts["stem"]][int(parts["before"] or parts["number"])] = (
                heading
            )
    return stems


def _recorded_choice(table: Table, item: str) -> str:
    """The one column of key presses or clicks that is filled, and varies, where pairs are shown."""
    rows = [row for row, cell in enumerate(table[item]) if cell]
    candidates: dict[tuple[str, ...], str] = {}  # PsychoPy repeats a column under its loop's name
    for heading in filter(RECORDED.fullmatch, table.headings):
        column = table[heading]
        cells = tuple("" if is_blank(column[row]) else column[row] for row in rows)
        if set(cells) - {"", "space", "return", " "}:
            candidates.setdefault(cells, heading)
    if len(candidates) > 1:
        what = f"the answer may be in any of {truncated_list(candidates.values())}"
        raise InputError(table.name, what, "Name its column in responses.columns.choice.")
    return next(iter(candidates.values()), "choice")
