"""Tables as people save them: any common separator or a workbook, with clutter round the header."""

import csv
import difflib
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from robopref.core.cells import as_typed
from robopref.core.errors import InputError, truncated_list, unreadable_as
from robopref.core.ids import tidy
from robopref.study import limits
from robopref.study.files import File
from robopref.study.tables import Table, has_columns

SUFFIXES = (".csv", ".tsv", ".xlsx")
SEPARATORS = (",", ";", "\t", "|")
ROWS_ABOVE_HEADER = 50
MOST_BAD_ROWS = 0.05  # the share of a table's rows that may be left out; past it, the file is wrong
END = "\0"  # a last row of our own: an unclosed quote swallows it, with all the rows between

Rows = Iterator[tuple[int, list[str]]]  # line number and cells


class Start(NamedTuple):
    """A header in one sheet, or under one separator, and the rows below it."""

    name: str
    separator: str
    line: int
    headings: list[str]
    rows: Rows


def read_table(file: File, *required: str) -> Table:
    """Read the table whose header has all the `required` columns."""
    wanted = f"the columns {truncated_list(required)}"
    return find_table(file, lambda cells: has_columns(cells, *required), wanted, required)


def find_table(
    file: File,
    is_header: Callable[[list[str]], bool],
    wanted: str,
    usual: Sequence[str] = (),
    left_out: Callable[[InputError], None] | None = None,
    cure: str = "Give the columns these names; `robopref help study-folder` explains them.",
) -> Table:
    """Read the table below the first row that `is_header` accepts.

    If there is none, the message quotes only near misses of the `usual` headings: other cells may
    hold people's names. With `left_out`, a few rows with too many cells go to it, and stop nothing.
    """
    starts: list[Start] = []
    passed: set[str] = set()
    with _cells_of_any_length():
        for name, separator, rows in _sheets(file) if file.suffix == ".xlsx" else _splittings(file):
            for line, cells in islice(rows, ROWS_ABOVE_HEADER):
                if is_header(cells):
                    starts.append(Start(name, separator, line, cells, rows))
                    break
                passed.update(cell for cell in cells[:100] if len(cell) < 100)
        if not starts:
            near = {c for name in usual for c in difflib.get_close_matches(name, passed, 2, 0.7)}
            hint = f" (it has {truncated_list(sorted(near))})" if near else ""
            raise InputError(file.name, f"has no header with {wanted}{hint}", cure)
        if len({start.name for start in starts}) > 1:
            what = f"has {wanted} in several sheets"
            raise InputError(file.name, what, "Save each as its own file.")
        # Split at the wrong separator, a later row of text may look like a header too.
        return _gather(min(starts, key=lambda start: (start.line, -len(start.headings))), left_out)


def _gather(start: Start, left_out: Callable[[InputError], None] | None) -> Table:
    name, headings = start.name, start.headings
    while not headings[-1]:
        headings = headings[:-1]
    width = len(headings)
    limits.enforce(name, width, limits.TABLE_COLUMNS, "columns", "Remove those not needed.")
    most = min(limits.TABLE_ROWS, limits.TABLE_CELLS // width)
    flat: list[str] = []
    lines, joins, overlong = list[int](), list[int](), list[int]()
    for line, cells in islice(start.rows, most + 1):
        if cells[-1].endswith(END):
            if cells == [END]:
                break
            place = f"{name}, after line {lines[-1] if lines else start.line}"
            raise InputError(place, "has an unclosed quote", "Close it, or remove it.")
        if len(cells) != width:
            if any(cells[width:]):
                overlong.append(line)
                continue
            cells = cells[:width] + [""] * (width - len(cells))
        if cells == headings:
            joins.append(len(lines))
        else:
            lines.append(line)
            flat += cells
    read = len(lines) + len(joins) + len(overlong)
    limits.enforce(name, read, most, "rows", "Split it into smaller files.")
    for line in overlong:
        cure = "Put quotes round text or numbers that contain the separator."
        problem = InputError(
            f"{name}, line {line}", f"has more cells than the header's {width}", cure
        )
        if not (left_out and lines and len(overlong) <= max(1, MOST_BAD_ROWS * read)):
            raise problem
        left_out(problem)
    columns = [flat[position::width] for position in range(width)]
    return Table(name, headings, columns, lines, start.separator, joins)


@contextmanager
def _cells_of_any_length() -> Iterator[None]:
    before = csv.field_size_limit(limits.TABLE_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(before)


def _splittings(file: File) -> Iterator[tuple[str, str, Rows]]:
    """The text's rows under each possible separator: the right one yields the header."""
    content = f"{file.text(limits.TABLE_BYTES)}\n{END}".encode()  # shared by the four readers

    def rows(separator: str) -> Rows:
        lines = io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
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
    """A workbook cell as it is displayed: 007 keeps its zeros, and 0.9 may be 90%."""
    value, pattern = getattr(cell, "value", None), getattr(cell, "number_format", None) or ""
    if isinstance(value, int | float) and "%" in re.sub(r'"[^"]*"|\\.', "", pattern):
        return f"{100 * value:.15g}%"
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and re.fullmatch("0+", pattern):
        return str(value).zfill(len(pattern))
    return "" if value is None else str(value)


def _filled(rows: Iterable[tuple[int, list[str]]]) -> Rows:
    # Cells that repeat also share their memory.
    tidied = lru_cache(maxsize=1 << 14)(lambda cell: as_typed(tidy(cell)))
    for line, cells in rows:
        if any(cells := list(map(tidied, cells))):
            yield line, cells
