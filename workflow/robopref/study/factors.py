"""The columns that `compare` names: categories or numbers that may change the preferences."""

import math
from collections.abc import Iterable

from robopref.core.errors import InputError, truncated_list
from robopref.core.ids import natural, normalise_id
from robopref.core.preferences import MOST_LEVELS, factor_numbers
from robopref.study.tables import BLANKS, Table

UNKNOWN = BLANKS - {"none"} | {"-99", "-999"}  # `none` is a level, as of experience
MOST_NUMBERED_LEVELS = 5  # such as 0, 1, 2 and "3 or more"


def factor_cells(table: Table, heading: str) -> list[str]:
    """The column, with numbers written plainly and nothing where the value is unknown."""
    cells = ["" if cell.casefold() in UNKNOWN else cell for cell in table[heading]]
    words: list[int] = []
    numbers = table.numbers(heading, lambda row, _: words.append(row))
    if not words and "none" not in map(str.casefold, cells):
        return [cell and f"{number:.15g}" for cell, number in zip(cells, numbers, strict=True)]
    if words and len({n for n in numbers if not math.isnan(n)}) > MOST_NUMBERED_LEVELS:
        what = f"the column '{heading}' holds numbers, but not in this row"
        raise InputError(table.place(words[0]), what, "Write a plain number, or empty the cell.")
    return cells


def describe_factor(setting: str, name: str, cells: Iterable[str]) -> str:
    """How a factor is understood, from all its cells. Too many categories are a problem."""
    levels = sorted({normalise_id(cell) for cell in set(cells) if cell}, key=natural)
    if (numbers := factor_numbers(levels)) is not None:
        return f"{setting}: {name} is a number, from {numbers.min():g} to {numbers.max():g}."
    if len(levels) > MOST_LEVELS:
        what = f"'{name}' has {len(levels):,} categories, and the limit is {MOST_LEVELS}"
        raise InputError(setting, what, "Merge some, or write it as plain numbers.")
    return f"{setting}: {name} has the categories {truncated_list(levels, MOST_LEVELS) or 'none'}."
