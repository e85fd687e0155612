"""One table of pairs, winners or rankings, as pairwise answers."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from robopref.core.arrays import Ints
from robopref.core.errors import Findings, count
from robopref.core.ids import DEFAULT_BLOCK, normalise_id
from robopref.core.preferences import condition_column
from robopref.study.answers.choices import probabilities
from robopref.study.answers.rankings import pairs_of_rankings
from robopref.study.answers.rows import Columns, Rows, each
from robopref.study.factors import factor_cells
from robopref.study.tables import YES, Table, as_code, is_blank

ITEM_ROLES = ("item_a", "item_b", "winner", "loser", "item")
HOW_CHOSEN = ("adaptive", "selection", "pair_selection", "chosen_by", "pair_chosen_by")
AS_ASKED = ("ranking", "weight", "sided")  # preferences.tsv has these, and may be read back
RESERVED = "n/a"  # the result tables' word for nothing


def read_answers(
    table: Table, columns: Mapping[str, str], settings: Mapping[str, Any], findings: Findings
) -> tuple[Columns, list[str]]:
    """The table's answers, with NaN for an unanswered question; and remarks on how it was read.

    The table has the column `participant`, and `columns` has the heading of each other role.
    """
    rows = Rows(table, findings)
    blocks = table[columns["block"]] if "block" in columns else []
    if not set(blocks) - {"", RESERVED}:
        blocks = [DEFAULT_BLOCK] * len(table)
    remarks = _keep_trials(rows, columns, blocks)
    context = {"participant": table["participant"], "block": blocks}
    for factor in settings["compare"]["within"]:
        if present := [name for name in (factor, condition_column(factor)) if name in table]:
            context[condition_column(factor)] = factor_cells(table, present[0])
    if "rank" in columns:
        source, pairs = pairs_of_rankings(rows, columns, list(context.values())[1:])
        remarks.append("the lowest rank is the best")
    else:
        source, pairs = _pairs(rows, columns, settings["responses"], remarks)
    answers = {name: np.array(cells, object)[source] for name, cells in context.items()}
    return answers | pairs | {"line": np.array(table.lines, int)[source]}, remarks


def _keep_trials(rows: Rows, columns: Mapping[str, str], blocks: Sequence[str]) -> list[str]:
    """Pass over instructions and the like, and refuse rows that lack a name."""
    names = [rows.table[columns[role]] for role in ITEM_ROLES if role in columns]
    no_items = np.all([each(is_blank, cells, bool) for cells in names], axis=0)
    if no_items.any():
        items = {normalise_id(cell) for cells in names for cell in set(cells) if not is_blank(cell)}
        if "choice" in columns:
            no_items &= ~each(
                lambda c: normalise_id(c) in items, rows.table[columns["choice"]], bool
            )
        elif "rank" in columns:
            no_items &= each(is_blank, rows.table[columns["rank"]], bool)
    rows.good &= ~no_items
    rows.refuse(
        np.any(
            [each(lambda c: c.lower() in ("", RESERVED), own, bool) for own in (blocks, *names)],
            axis=0,
        ),
        lambda _: (
            f"has an empty cell or '{RESERVED}'",
            "Name the block and the items in every row.",
        ),
    )
    return ["rows without items are passed over"] * bool(no_items.any())


def _pairs(
    rows: Rows, columns: Mapping[str, str], settings: Mapping[str, Any], remarks: list[str]
) -> tuple[Ints, Columns]:
    table = rows.table
    a, b = (table[columns[role]] for role in ITEM_ROLES if role in columns)
    first, second = each(normalise_id, a), each(normalise_id, b)
    if itself := int(np.sum((first == second) & rows.good)):
        rows.good &= first != second
        note = f"{table.name}: left out {count(itself, 'row')} with one item on both sides."
        rows.findings.notes.append(note)
    pairs = {"item_a": np.array(a, object), "item_b": np.array(b, object)}
    if "winner" in columns:  # put in the order of their names, which says nothing of the answer
        ordered, tie = first < second, each(lambda c: as_code(c) in YES, table.get("tie"), bool)
        pairs = {
            "item_a": np.where(ordered, pairs["item_a"], pairs["item_b"]),
            "item_b": np.where(ordered, pairs["item_b"], pairs["item_a"]),
            "p_a": np.where(tie, 0.5, ordered),
            "sided": np.zeros(len(table)),
        }
    else:
        pairs["p_a"], codes = probabilities(rows, columns, settings)
        remarks += filter(None, [codes])
    if all(name in table for name in AS_ASKED):
        pairs |= {name: np.array(table.numbers(name)) for name in ("ranking", "weight")}
        pairs["sided"] = each(lambda cell: as_code(cell) in YES, table["sided"], float)
    for heading in (name for name in HOW_CHOSEN if name in table):
        marks = {"adaptive", *(YES if heading == "adaptive" else ())}
        if marks & set(map(as_code, set(table[heading]))):
            pairs["adaptive"] = np.isin(each(as_code, table[heading]), list(marks)).astype(float)
            remarks.append(
                f"'{table.heading(heading)}' marks the pairs that were chosen adaptively"
            )
    source = np.flatnonzero(rows.good)
    return source, {name: cells[source] for name, cells in pairs.items()}
