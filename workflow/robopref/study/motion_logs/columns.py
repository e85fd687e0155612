"""The columns of a trajectory's file, or of a data frame in its place."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats
from robopref.core.errors import InputError
from robopref.core.ids import tidy
from robopref.study.files import File
from robopref.study.motion_logs.headings import layout_of
from robopref.study.table_files import find_table
from robopref.study.tables import Table


@dataclass(frozen=True)
class FrameColumns:
    """A data frame that reads like a `Table`, without its numbers becoming text and back."""

    name: str
    frame: pd.DataFrame

    @classmethod
    def of(cls, name: str, frame: pd.DataFrame) -> "FrameColumns":
        """A named index counts as a column."""
        if not isinstance(frame, pd.DataFrame):
            raise InputError(name, f"is a {type(frame).__name__}", "Give a pandas DataFrame.")
        if any(frame.index.names) and not set(frame.index.names) & set(frame.columns):
            frame = frame.reset_index()
        columns = cls(name, frame)
        if len(set(columns.headings)) < len(columns.headings):
            raise InputError(name, "has two columns of one name", "Rename or remove one.")
        return columns

    @cached_property
    def headings(self) -> list[str]:
        """As text."""
        return [tidy(str(heading)) for heading in self.frame.columns.tolist()]

    def __getitem__(self, heading: str) -> list[str]:
        return [tidy(cell) for cell in self._column(heading).astype("str").fillna("")]

    def numbers(self, heading: str) -> Floats | list[float]:
        """A column as numbers, with NaN for blanks."""
        if (values := self._column(heading).to_numpy()).dtype.kind in "fiu" and not np.isinf(
            values
        ).any():
            return np.asarray(values, float)
        lines = list(range(2, len(values) + 2))
        return Table(self.name, [heading], [self[heading]], lines).numbers(heading)

    def place(self, row: int) -> str:
        """Where a row would be in a file, whose first line is the header."""
        return f"{self.name}, line {row + 2}"

    def _column(self, heading: str) -> pd.Series:
        return self.frame[self.frame.columns[self.headings.index(heading)]]


Columns = Table | FrameColumns


def read_columns(file: File) -> Table:
    """The table of a trajectory's file."""
    return find_table(
        _Echo(file.name, file.path),
        _is_header,
        "a time column, and x and y or joint angles",
        cure="Head its columns t, x, y and z.",
    )


def _is_header(cells: list[str]) -> bool:
    has_words = re.search("[sStT]", "".join(cells))  # most rows hold numbers alone
    return bool(has_words) and layout_of(tuple(cells)).is_trajectory


class _Echo(File):
    """`rostopic echo -p` takes its header from the first message, but later ones may be longer."""

    def text(self, limit: int, may_be_empty: bool = False) -> str:
        header, *rows = (text := super().text(limit, may_be_empty)).splitlines() or [""]
        if not header.startswith("%time,field."):
            return text
        headings = header.split(",")
        entry = [heading for heading in headings if re.match(r"field\.\w+\D0\.", heading)]
        width = max((row.count(",") + 1 for row in rows), default=0)
        while len(headings) < width:
            number = sum(h.endswith(entry[0].split(".", 2)[2]) for h in headings) if entry else 0
            repeated = [heading.replace("0.", f"{number}.", 1) for heading in entry]
            headings += repeated or [f"field.more{len(headings)}"]
        return "\n".join([",".join(headings), *rows])
