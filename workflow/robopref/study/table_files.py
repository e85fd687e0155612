"""Tables as people save them: any common separator or a workbook, with clutter round the header."""

import csv
import difflib
import io
import re
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from robopref.core.errors import InputError, truncated_list, unreadable_as
from robopref.core.ids import tidy
from robopref.study import limits
from robopref.study.files import File
from robopref.study.tables import Table, has_columns

SUFFIXES = (".csv", ".tsv", ".xlsx")
SEPARATORS = (",", ";", "\t", "|")
ROWS_ABOVE_HEADER = 50
END = "\0"  # a last row of our own: an unclosed quote swallows it, with all the rows between

Rows = Iterator[tuple[int, list[str]]]  # line number and cells


def read_table(file: File, *required: str) -> Table:
    """Read the table whose header has all the `required` columns."""
    wanted = f"the columns {truncated_list(required)}"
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
        raise InputError(file.name, f"has {wanted} in several sheets", "Save each as its own file.")
    if not tables:
        near = {cell for name in usual for cell in difflib.get_close_matches(name, passed, 2, 0.7)}
        hint = f" (it has {truncated_list(sorted(near))})" if near else ""
        cure = "Name the columns so; see docs/study-folder.md."
        raise InputError(file.name, f"has no header with {wanted}{hint}", cure)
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
            raise InputError(place, "has an unclosed quote", "Close it, or remove it.")
        if any(cells[width:]):
            what = f"has more cells than the header's {width}"
            cure = "Put quotes round text or numbers that contain the separator."
            raise InputError(f"{name}, line {line}", what, cure)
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
