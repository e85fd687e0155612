"""A table of text cells, whose headings and numbers may be spelt as people spell them."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from robopref.core.errors import Findings, InputError, suggest, truncated_list

BLANKS = frozenset({"", "n/a", "na", "nan", "none", "null", "#n/a"})
NUMBER = re.compile(r"[+-]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?")
PLAIN = re.compile(r"-?[0-9]{1,99}(?:\.[0-9]+)?(?:e-[0-9]+)?")
GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}([,. '])[0-9]{3}(?:\1[0-9]{3})*(?!\1)[.,][0-9]+")
ROW_NUMBERS = re.compile(r"(?i)|unnamed: \d+|\.\.\.\d+|index|id|#")
MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")


@dataclass(frozen=True)
class Table:
    """A table's cells as text, column by column."""

    name: str
    headings: list[str]
    columns: list[list[str]]
    lines: list[int]
    separator: str = ""

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, heading: str) -> bool:
        return bool(_positions(heading, self.headings))

    def __getitem__(self, heading: str) -> list[str]:
        """A column's cells, whatever the heading's letter case and punctuation."""
        positions = _positions(heading, self.headings)
        if not positions:
            present = truncated_list(self.headings, 12)
            cure = f"{suggest(heading, self.headings)}Its columns are {present}."
            raise InputError(self.name, f"has no column '{heading}'", cure)
        if len(positions) > 1:
            raise InputError(self.name, f"has two columns '{heading}'", "Rename or remove one.")
        return self.columns[positions[0]]

    def get(self, heading: str, default: str = "") -> list[str]:
        """A column's cells, or `default` in every row if there is no such column."""
        return self[heading] if heading in self else [default] * len(self)

    def other_headings(self, *known: str) -> list[str]:
        """The columns besides the `known` ones and the rows' own numbers."""
        taken = {position for name in known for position in _positions(name, self.headings)}
        others = [name for index, name in enumerate(self.headings) if index not in taken]
        return [name for name in others if not ROW_NUMBERS.fullmatch(name)]

    def numeric_headings(self, known: str, findings: Findings) -> list[str]:
        """`other_headings`, less columns of remarks: those with text and not one digit."""
        others = self.other_headings(known)
        texts = {
            name: "".join(cell for cell in self[name] if not is_blank(cell)) for name in others
        }
        remarks = [name for name, text in texts.items() if text and not re.search(r"\d", text)]
        if remarks == others:
            raise InputError(self.name, "has no column of numbers", "Export numbers, not words.")
        if remarks:
            findings.notes.append(
                f"{self.name}: left out the columns of text {truncated_list(remarks)}."
            )
        return [name for name in others if name not in remarks]

    def place(self, row: int) -> str:
        """Where a row is, for a message."""
        return f"{self.name}, line {self.lines[row]}"

    def numbers(
        self, heading: str, report: Callable[[int, InputError], None] | None = None
    ) -> list[float]:
        """A column as numbers, with NaN for blanks. Decimal commas are understood.

        A cell that is no number is raised as a problem, or passed to `report` with its row.
        """
        cells = self[heading]
        if all(map(PLAIN.fullmatch, cells)):  # as programs write them, and much quicker to read
            return list(map(float, cells))
        commas = [cell for cell in cells if "," in cell]
        ambiguous = all(MAYBE_THOUSANDS.fullmatch(cell) for cell in commas) and (
            self.separator != ";" or any("." in cell for cell in cells)
        )
        values = [_number(cell, decimal_comma=not ambiguous) for cell in cells]
        for row, value in enumerate(values):
            if math.isnan(value) and not is_blank(cells[row]):
                problem = InputError(
                    self.place(row),
                    f"'{cells[row]}' in column '{heading}' is not a plain number",
                    "Write it like 1234.5, without units or thousands separators.",
                )
                if report is None:
                    raise problem
                report(row, problem)
        return values


def is_blank(cell: str) -> bool:
    """Whether a cell that should hold a value holds none. Not for IDs: `NA` is a valid one."""
    return cell.casefold() in BLANKS


def has_columns(headings: Sequence[str], *names: str) -> bool:
    """Whether a row of cells has all these headings, however they are spelt."""
    return all(_positions(name, headings) for name in names)


def _positions(heading: str, headings: Sequence[str]) -> list[int]:
    exact = [index for index, name in enumerate(headings) if name.casefold() == heading.casefold()]
    return exact or [index for index, name in enumerate(headings) if _bare(name) == _bare(heading)]


@lru_cache(maxsize=100_000)
def _bare(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())


def _number(cell: str, decimal_comma: bool) -> float:
    cell = cell.replace("\N{MINUS SIGN}", "-")
    if grouped := GROUPED.fullmatch(cell):  # with both marks, it is clear which is which
        return float(cell.replace(grouped[1], "").replace(",", "."))
    if not NUMBER.fullmatch(cell) or ("," in cell and not decimal_comma):
        return math.nan
    value = float(cell.replace(",", "."))
    return value if math.isfinite(value) else math.nan
