"""Working on whole columns of answers, and naming the rows that are wrong."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from robopref.core.arrays import Bools
from robopref.core.errors import Findings, InputError
from robopref.study.table_files import MOST_BAD_ROWS
from robopref.study.tables import Table

Columns = dict[str, Any]  # arrays of one length, by the columns of the table of preferences


def each(read: Callable[[str], object], cells: Sequence[str], dtype: type = object) -> Any:
    """An array of `read(cell)`, which is called once for each distinct cell."""
    distinct = {cell: read(cell) for cell in set(cells)}
    return np.fromiter(map(distinct.__getitem__, cells), dtype, len(cells))


@dataclass
class Rows:
    """A table with the column `participant`, and which of its rows are still `good`."""

    table: Table
    findings: Findings
    good: Bools = field(init=False)

    def __post_init__(self) -> None:
        self.good = np.ones(len(self.table), bool)

    def refuse(self, bad: Bools, problem: Callable[[int], tuple[str, str]]) -> None:
        """Take out the `bad` rows. `problem(row)` says what is wrong with one, and the cure.

        A person fails for their first. Anonymous rows are left out alone, unless they are so many
        that the rest could mislead.
        """
        rows, people, seen = np.flatnonzero(bad & self.good), self.table["participant"], set()
        self.good &= ~bad
        for row in rows.tolist():
            if (who := people[row]) not in seen:
                error = InputError(self.table.place(row), *problem(row))
                if who:
                    seen.add(who)
                elif len(rows) > max(1, MOST_BAD_ROWS * len(people)) or not self.good.any():
                    raise error
                self.findings.add_row(error, who)
