"""Tables as people save them: any common separator or a workbook, with clutter round the header."""

import csv
import difflib
import io
import math
import re
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from robopref.names import tidy
from robopref.problems import Findings, Problem, some, suggest, unreadable_as
from robopref.study import limits
from robopref.study.files import File

SUFFIXES = (".csv", ".tsv", ".xlsx")
SEPARATORS = (",", ";", "\t", "|")
BLANKS = frozenset({"", "n/a", "na", "nan", "none", "null", "#n/a"})
ROWS_ABOVE_HEADER = 50
END = "\0"  # a last row of our own: an unclosed quote swallows it, with all the rows between
NUMBER = re.compile(r"[+-]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?")
PLAIN = re.compile(r"-?[0-9]{1,99}(?:\.[0-9]+)?(?:e-[0-9]+)?")
GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}([,. '])[0-9]{3}(?:\1[0-9]{3})*(?!\1)[.,][0-9]+")
ROW_NUMBERS = re.compile(r"(?i)|unnamed: \d+|\.\.\.\d+|index|id|#")
MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")

Rows = Iterator[tuple[int, list[str]]]  # line number and cells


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
            cure = f"{suggest(heading, self.headings)}Its columns are {some(self.headings, 12)}."
            raise Problem(self.name, f"has no column '{heading}'", cure)
        if len(positions) > 1:
            raise Problem(self.name, f"has two columns '{heading}'", "Rename or remove one.")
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
            raise Problem(self.name, "has no column of numbers", "Export numbers, not words.")
        if remarks:
            findings.notes.append(f"{self.name}: left out the columns of text {some(remarks)}.")
        return [name for name in others if name not in remarks]

    def place(self, row: int) -> str:
        """Where a row is, for a message."""
        return f"{self.name}, line {self.lines[row]}"

    def numbers(
        self, heading: str, report: Callable[[int, Problem], None] | None = None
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
                problem = Problem(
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


def read_table(file: File, *required: str) -> Table:
    """Read the table whose header has all the `required` columns."""
    wanted = f"the columns {some(required)}"
    return find_table(file, lambda cells: has_columns(cells, *required), wanted, required)


def find_table(
    file: File, is_header: Callable[[list[str]], bool], wanted: str, usual: Sequence[str] = ()
) -> Table:
    """Read the table below the first row that `is_header` accepts.

    If there is none, the message quotes only near misses of the `usual` headings: other cells may
    hold people's names.
    """
    tables: list[Table] = []
    passed: set[str] = set()
    for name, separator, rows in _sheets(file) if file.suffix == ".xlsx" else _splittings(file):
        for _, cells in islice(rows, ROWS_ABOVE_HEADER):
            if is_header(cells):
                tables.append(_gather(name, separator, cells, rows))
                break
            passed.update(cells[:100])
        if tables and separator:
            break
    if len(tables) > 1:
        raise Problem(file.name, f"has {wanted} in several sheets", "Save each as its own file.")
    if not tables:
        near = {cell for name in usual for cell in difflib.get_close_matches(name, passed, 2, 0.7)}
        hint = f" (it has {some(sorted(near))})" if near else ""
        cure = "Name the columns so; see docs/study-folder.md."
        raise Problem(file.name, f"has no header with {wanted}{hint}", cure)
    return tables[0]


def _gather(name: str, separator: str, headings: list[str], rows: Rows) -> Table:
    while not headings[-1]:
        headings = headings[:-1]
    width = len(headings)
    limits.enforce(name, width, limits.TABLE_COLUMNS, "columns", "Remove those not needed.")
    most = min(limits.TABLE_ROWS, limits.TABLE_CELLS // width)
    columns: list[list[str]] = [[] for _ in headings]
    lines: list[int] = []
    for line, cells in rows:
        if cells == [END]:
            break
        if cells[-1].endswith(END):
            place = f"{name}, after line {lines[-1] if lines else 1}"
            raise Problem(place, "has an unclosed quote", "Close it, or remove it.")
        if any(cells[width:]):
            what = f"has more cells than the header's {width}"
            cure = "Put quotes round text or numbers that contain the separator."
            raise Problem(f"{name}, line {line}", what, cure)
        cells = cells[:width] + [""] * (width - len(cells))
        if cells != headings:  # files that were joined repeat their header
            lines.append(line)
            for column, cell in zip(columns, cells, strict=True):
                column.append(cell)
            limits.enforce(name, len(lines), most, "rows", "Split it into smaller files.")
    return Table(name, headings, columns, lines, separator)


def _splittings(file: File) -> Iterator[tuple[str, str, Rows]]:
    """The text's rows under each possible separator: the right one yields the header."""
    text = f"{file.text(limits.TABLE_BYTES)}\n{END}"

    def rows(separator: str) -> Rows:
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True
        )
        with unreadable_as(file.name, "Look for an unclosed quote, or save it as CSV again."):
            yield from _filled((reader.line_num, cells) for cells in reader)

    return ((file.name, separator, rows(separator)) for separator in SEPARATORS)


def _sheets(file: File) -> Iterator[tuple[str, str, Rows]]:
    import openpyxl

    cure = "Save it again as an Excel workbook, or as CSV."
    limits.enforce(file.name, file.size(), limits.TABLE_BYTES, "bytes", "Split it.")
    with unreadable_as(file.name, cure), open(file.path, "rb") as stream:
        unpacked = sum(entry.file_size for entry in zipfile.ZipFile(stream).infolist())
        limits.enforce(file.name, unpacked, limits.TABLE_BYTES, "bytes unpacked", "Split it.")
        stream.seek(0)
        book = openpyxl.load_workbook(io.BytesIO(stream.read()), read_only=True, data_only=True)

    def rows(title: str) -> Rows:
        with unreadable_as(file.name, cure):
            book[title].reset_dimensions()  # some programs write wrong ones
            cells = ([_shown(cell) for cell in row] for row in book[title].iter_rows())
            yield from _filled(enumerate(cells, start=1))

    return ((f"{file.name}, sheet '{s.title}'", "", rows(s.title)) for s in book.worksheets)


def _shown(cell: object) -> str:
    """A workbook cell as text. An ID that is displayed as 007 keeps its zeros."""
    value, pattern = getattr(cell, "value", None), getattr(cell, "number_format", None) or ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and re.fullmatch("0+", pattern):
        return str(value).zfill(len(pattern))
    return "" if value is None else str(value)


def _filled(rows: Iterable[tuple[int, list[str]]]) -> Rows:
    for line, cells in rows:
        cells = [sys.intern(tidy(cell)) for cell in cells]
        if any(cells):
            yield line, cells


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
