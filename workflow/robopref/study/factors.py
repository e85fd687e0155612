"""The columns that `compare` names: categories or numbers that may change the preferences."""

import math
import re
from collections.abc import Iterable, Sequence

import pandas as pd

from robopref.core.errors import Findings, InputError, truncated_list
from robopref.core.ids import natural, normalise_id
from robopref.core.preferences import MOST_LEVELS, condition_column, factor_numbers
from robopref.study.tables import BLANKS, Table

UNKNOWN = BLANKS - {"none"} | {"-99", "-999"}  # `none` is a level, as of experience
UNCLEAR_NUMBER = re.compile(r"-?\d{1,3}([,. ']\d{3})+|#.*[!?]")  # thousands, or a formula's error
MOST_NUMBERED_LEVELS = 5  # such as 0, 1, 2 and "3 or more"


def factor_cells(table: Table, heading: str) -> list[str]:
    """The column, with numbers written plainly and nothing where the value is unknown."""
    cells = ["" if cell.casefold() in UNKNOWN else cell for cell in table[heading]]
    faults: dict[int, InputError] = {}
    numbers = table.numbers(heading, faults.__setitem__)
    if not faults and "none" not in map(str.casefold, cells):
        return [cell and f"{number:.15g}" for cell, number in zip(cells, numbers, strict=True)]
    many = len({number for number in numbers if not math.isnan(number)}) > MOST_NUMBERED_LEVELS
    for row in (row for row in faults if many or UNCLEAR_NUMBER.fullmatch(cells[row])):
        what = f"the column '{heading}' holds numbers, but this one is not plain"
        raise InputError(table.place(row), what, "Write it like 1234.5, or empty the cell.")
    return cells


def check_conditions(
    tables: Sequence[pd.DataFrame], factors: Iterable[str], findings: Findings
) -> None:
    """Each factor of `compare.within` must be among the answers, or the EEG's comparisons."""
    for name in factors:
        with findings.collecting():
            column = condition_column(name)
            if not (parts := [table[column] for table in tables if column in table]):
                what = f"no answers or events have a column '{name}'"
                cure = "Correct it or, for a column of participants.csv, use compare.between."
                raise InputError("compare.within", what, cure)
            cells = pd.concat(parts).dropna().unique()
            findings.understood.append(describe_factor("compare.within", name, cells))


def describe_factor(setting: str, name: str, cells: Iterable[str]) -> str:
    """How a factor is understood, from all its cells. Too many categories are a problem."""
    levels = sorted({normalise_id(cell) for cell in set(cells) if cell}, key=natural)
    if (numbers := factor_numbers(levels)) is not None:
        return f"{setting}: {name} is a number, from {numbers.min():g} to {numbers.max():g}."
    if len(levels) > MOST_LEVELS:
        what = f"'{name}' has {len(levels):,} categories, and the limit is {MOST_LEVELS}"
        raise InputError(setting, what, "Merge some, or write it as plain numbers.")
    return f"{setting}: {name} has the categories {truncated_list(levels, MOST_LEVELS) or 'none'}."
