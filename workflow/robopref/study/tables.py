"""A table of text cells, whose headings and numbers may be spelt as people spell them."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import pairwise

from robopref.core.errors import Findings, InputError, suggest, truncated_list
from robopref.core.ids import normalise_id

BLANKS = frozenset({"", "n/a", "na", "nan", "none", "null", "#n/a"})
YES, NO = (
    frozenset({"1", "true", "yes", "y", "wahr"}),
    frozenset({"0", "false", "no", "n", "falsch"}),
)
NUMBER = re.compile(r"[+-]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?")
PLAIN = re.compile(r"-?[0-9]{1,99}(?:\.[0-9]+)?(?:e-[0-9]+)?")
GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}([,. '])[0-9]{3}(?:\1[0-9]{3})*(?!\1)[.,][0-9]+")
ROW_NUMBERS = re.compile(r"(?i)|unnamed: \d+|\.\.\.\d+|index|id|#")
MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}[,.][0-9]{3}")
DECIMAL = {  # a line that is a number in which the mark cannot separate thousands
    mark: re.compile(
        rf"(?m)^(?!{MAYBE_THOUSANDS.pattern}$)[-+\N{{MINUS SIGN}}]?[0-9{other} ']*"
        rf"[{mark}][0-9]+(?:[eE][+-]?[0-9]+)? ?%?$"
    )
    for mark, other in (".,", ",.")
}
NTH = re.compile(r"(.+) \(([1-9][0-9]{0,3})\)")  # `Q (2)` is the second column called Q


@dataclass(frozen=True)
class Table:
    """A table's cells as text, column by column."""

    name: str
    headings: list[str]
    columns: list[list[str]]
    lines: list[int]
    separator: str = ""
    joins: list[int] = field(default_factory=list)  # the rows before which the header comes again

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
        first, *others = (self.columns[position] for position in positions)
        if any(other != first for other in others):
            cure = f"Rename one, or call them '{heading} (1)' and '{heading} (2)' in study.yaml."
            raise InputError(self.name, f"has two columns '{heading}'", cure)
        return first

    def heading(self, name: str) -> str:
        """How the table spells a column that it has."""
        return self.headings[_positions(name, self.headings)[0]]

    def nth_headings(self) -> list[str]:
        """The names `Q (2)` and so on of the columns whose heading has come before."""
        counts = Counter(self.headings)
        return [f"{name} ({n})" for name, total in counts.items() for n in range(2, total + 1)]

    def take(self, rows: Sequence[int]) -> "Table":
        """Only these rows, which are given in their order."""
        if len(rows) == len(self):
            return self
        columns = [[column[row] for row in rows] for column in self.columns]
        return replace(self, columns=columns, lines=[self.lines[row] for row in rows], joins=[])

    def without(self, *headings: str) -> "Table":
        """All other columns."""
        dropped = {position for name in headings for position in _positions(name, self.headings)}
        kept = [position for position in range(len(self.headings)) if position not in dropped]
        names, columns = [self.headings[n] for n in kept], [self.columns[n] for n in kept]
        return replace(self, headings=names, columns=columns)

    def parts(self) -> list["Table"]:
        """The files that it was joined from."""
        ends = sorted({0, *self.joins, len(self)})
        return [
            replace(
                self.take(range(start, end)), name=self.name + f" (part {number})" * bool(start)
            )
            for number, (start, end) in enumerate(pairwise(ends), 1)
        ] or [self]

    def get(self, heading: str, default: str = "") -> list[str]:
        """A column's cells, or `default` in every row if there is no such column."""
        return self[heading] if heading in self else [default] * len(self)

    def other_headings(self, *known: str) -> list[str]:
        """The columns besides the `known` ones and the rows' own numbers."""
        return [name for name in self.without(*known).headings if not ROW_NUMBERS.fullmatch(name)]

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
        """A column as numbers, with NaN for blanks. Decimal commas and percentages are understood.

        A cell that is no number is raised as a problem, or passed to `report` with its row.
        """
        cells = self[heading]
        marks = self._decimal_marks(heading)
        if "." in marks and all(map(PLAIN.fullmatch, cells)):  # as programs write them: quicker
            return list(map(float, cells))
        percent = all(cell.endswith("%") or is_blank(cell) for cell in cells)
        read = {
            cell: _number(cell[:-1].strip(), marks) / 100 if percent else _number(cell, marks)
            for cell in set(cells)
        }
        values = [read[cell] for cell in cells]
        for row, value in enumerate(values):
            if math.isnan(value) and not is_blank(cell := cells[row]):
                what = "is not a plain number"
                if MAYBE_THOUSANDS.fullmatch(cell):
                    what = f"may be {re.sub('[,.]', '', cell)} or {float(cell.replace(',', '.')):g}"
                problem = InputError(
                    self.place(row),
                    f"'{cell}' in column '{heading}' {what}",
                    "Write it like 1234.5, without units or thousands separators.",
                )
                if report is None:
                    raise problem
                report(row, problem)
        return values

    def _decimal_marks(self, heading: str) -> set[str]:
        """The marks that are decimal in a column, by its own numbers or else by the table's.

        Any other may separate thousands, which makes 1.250 or 1,250 ambiguous.
        """
        return _evident_marks(self[heading]) or self._common_marks

    @cached_property
    def _common_marks(self) -> set[str]:
        marks = set[str]().union(*map(_evident_marks, self.columns))
        if not marks:
            return {"," if self.separator == ";" else "."}
        return marks if len(marks) == 1 else set()


def is_blank(cell: str) -> bool:
    """Whether a cell that should hold a value holds none. Not for IDs: `NA` is a valid one."""
    return cell.casefold() in BLANKS


def as_code(cell: str) -> str:
    """The form in which answers are compared: `1.0` and `1,0` are `1`, and `Yes` is `yes`."""
    code = normalise_id(cell)
    if re.fullmatch(r"-?[0-9](\.[0-9]+)?e\+0?[0-9]", code):
        return f"{float(code):.15g}"
    return re.sub(r"^(-?[0-9]+)[.,]0+$", r"\1", code)


def has_columns(headings: Sequence[str], *names: str) -> bool:
    """Whether a row of cells has all these headings, however they are spelt."""
    return all(_positions(name, headings) for name in names)


def _positions(heading: str, headings: Sequence[str]) -> list[int]:
    exactly, loosely = _index(tuple(headings))
    if exact := exactly.get(heading.casefold()):
        return exact
    nth = NTH.fullmatch(heading)
    repeated = _positions(nth[1], headings)[int(nth[2]) - 1 :][:1] if nth else []
    return repeated or loosely.get(_bare(heading), [])


@lru_cache(maxsize=64)
def _index(headings: tuple[str, ...]) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
    exactly: dict[str, list[int]] = {}
    loosely: dict[str, list[int]] = {}
    for position, heading in enumerate(headings):
        exactly.setdefault(heading.casefold(), []).append(position)
        loosely.setdefault(_bare(heading), []).append(position)
    return exactly, loosely


@lru_cache(maxsize=100_000)
def _bare(heading: str) -> str:
    """Without case and punctuation, except between digits: Q1_1 is not Q11."""
    return "_".join(
        re.sub(r"[\W_]+", "", part) for part in re.split(r"(?<=\d)[\W_]+(?=\d)", heading.casefold())
    )


def _evident_marks(cells: Sequence[str]) -> set[str]:
    """The decimal marks of those among the cells' numbers that can be read in only one way."""
    text = "\n".join(cells)
    return {mark for mark, decimal in DECIMAL.items() if mark in text and decimal.search(text)}


def _number(cell: str, decimal_marks: set[str]) -> float:
    cell = cell.replace("\N{MINUS SIGN}", "-")
    if grouped := GROUPED.fullmatch(cell):  # with both marks, it is clear which is which
        return float(cell.replace(grouped[1], "").replace(",", "."))
    ambiguous = MAYBE_THOUSANDS.fullmatch(cell) and cell[-4] not in decimal_marks
    if ambiguous or not NUMBER.fullmatch(cell):
        return math.nan
    value = float(cell.replace(",", "."))
    return value if math.isfinite(value) else math.nan
