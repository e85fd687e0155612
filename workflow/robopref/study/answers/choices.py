"""From a row's `choice` or `p_a` to the probability that `item_a` is preferred."""

import math
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from robopref.core.arrays import Floats
from robopref.core.errors import InputError, suggest, truncated_list
from robopref.study.answers.rows import Rows, each
from robopref.study.tables import NUMBER, as_code, is_blank

TIE = "tie"
MEANINGS = {"a": 1.0, "b": 0.0, TIE: 0.5}
SIDE_WORDS = {
    **dict.fromkeys(("left", "arrowleft", "a", "item_a", "first"), 1.0),
    **dict.fromkeys(("right", "arrowright", "b", "item_b", "second"), 0.0),
}
TIE_WORDS = dict.fromkeys((TIE, "equal", "draw", "no preference"), 0.5)
JSPSYCH_BUTTONS = {"0": "a", "1": "b"}


def probabilities(
    rows: Rows, columns: Mapping[str, str], settings: Mapping[str, Any]
) -> tuple[Floats, str]:
    """Each row's p_a, with NaN for an unanswered question; and how codes were understood."""
    table = rows.table
    chosen, codes = np.full(len(table), math.nan), ""
    if "choice" in columns:
        chosen, codes = _chosen(rows, columns, settings)
    if "p_a" not in columns:
        return chosen, codes
    unreadable = np.zeros(len(table), bool)
    stated = np.array(table.numbers(columns["p_a"], lambda row, _: unreadable.put(row, True)))
    cells = table[columns["p_a"]]
    rows.refuse(
        unreadable | (stated < 0) | (stated > 1),
        lambda row: (f"p_a is {cells[row]}", "Give a probability from 0 to 1, like 0.75."),
    )
    rows.refuse(
        (stated - 0.5) * (chosen - 0.5) < 0,
        lambda _: ("p_a contradicts the choice", "Correct one of the two."),
    )
    return np.where(np.isnan(stated), chosen, stated), codes


def _chosen(
    rows: Rows, columns: Mapping[str, str], settings: Mapping[str, Any]
) -> tuple[Floats, str]:
    """The settings' codes come first, then the items' names, then the words for a side or a tie."""
    table = rows.table
    a, b, cells = (table[columns[role]] for role in ("item_a", "item_b", "choice"))
    first, second, said = each(as_code, a), each(as_code, b), each(_unlisted, cells)
    values, scale = settings["choice_values"], settings["scale"]
    if not (values or scale) and _has_jspsych_buttons(rows, columns["choice"]):
        values = JSPSYCH_BUTTONS
    coded = {as_code(cell): MEANINGS[meaning] for cell, meaning in values.items()}
    items = {*first, *second}
    words = TIE_WORDS | {word: p for word, p in SIDE_WORDS.items() if word not in items}
    set_out = each(lambda cell: coded.get(cell, _graded(cell, scale)), said, float)
    worded = each(lambda cell: words.get(cell, math.nan), said, float)
    p_a = np.select([~np.isnan(set_out), said == first, said == second], [set_out, 1, 0], worded)
    unclear = np.isnan(p_a) & ~each(is_blank, said, bool)

    def problem(row: int) -> tuple[str, str]:
        cure = (
            f"{suggest(cells[row], [a[row], b[row], TIE])}Write one of the two, '{TIE}' or "
            "nothing. For codes, set responses.choice_values, like {1: a, 2: b}; for a graded "
            "choice, responses.scale, like [1, 5]."
        )
        return f"the choice '{cells[row]}' is neither '{a[row]}' nor '{b[row]}'", cure

    bad = np.flatnonzero(unclear & rows.good)
    if len(bad) and np.isnan(p_a[rows.good]).all() and len(set(table["participant"])) > 1:
        raise InputError(table.place(bad[0]), *problem(bad[0]))  # no one person's slip
    rows.refuse(unclear, problem)
    sides = {"a": "item_a", "b": "item_b", TIE: "a tie"}
    told = [f"{cell} is {sides[meaning]}" for cell, meaning in values.items()]
    told += [f"{scale[0]:g} is surely item_a and {scale[1]:g} surely item_b"] if scale else []
    return p_a, truncated_list(told)


def _unlisted(cell: str) -> str:
    """PsychoPy writes the keys or clicks of a trial as a list, such as ['left'] or []."""
    return as_code(re.sub(r"""^\[(?:(['"])([^'"]*)\1)?\]$""", r"\2", cell))


def _graded(cell: str, scale: list[float] | None) -> float:
    cell = cell.replace("\N{MINUS SIGN}", "-")
    if not scale or not NUMBER.fullmatch(cell):
        return math.nan
    p_a = (scale[1] - float(cell.replace(",", "."))) / (scale[1] - scale[0])
    return p_a if 0 <= p_a <= 1 else math.nan


def _has_jspsych_buttons(rows: Rows, heading: str) -> bool:
    """jsPsych numbers its buttons from 0. A third button could mean anything."""
    kinds, cells = rows.table.get("trial_type"), rows.table[heading]
    pressed = {cells[row] for row in np.flatnonzero(rows.good) if "button-response" in kinds[row]}
    pressed = {as_code(cell) for cell in pressed if not is_blank(cell)}
    return heading.casefold() != "choice" and bool(pressed) and pressed <= JSPSYCH_BUTTONS.keys()
