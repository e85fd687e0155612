"""Holding a data frame to its table's declaration."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import pandas as pd

from robopref.core.errors import suggest
from robopref.core.schema import Column, TableSchema

Tables = dict[str, pd.DataFrame]  # by `TableSchema.key`


class SchemaError(ValueError):
    """A table does not match its declaration."""


def conform(schema: TableSchema, frame: pd.DataFrame, axes: int = 0) -> pd.DataFrame:
    """The frame with the declared columns, in their order and of their types.

    Raises:
        SchemaError: if a column is unknown, is missing though not optional, or holds another type.
    """
    headings = schema.headings(frame.columns, axes)
    needed = [name for name in headings if not declared(schema, name).optional]
    if len(frame) and (missing := [name for name in needed if name not in frame]):
        typed(schema, frame)  # a mistyped name says more than the missing one
        raise SchemaError(f"{schema.path} lacks the column '{missing[0]}'.")
    for name in frame.columns.difference(headings):
        declared(schema, name)
        raise SchemaError(f"{schema.path} has '{name}', but not the columns numbered before it.")
    return typed(schema, frame.reindex(columns=headings).reset_index(drop=True))


def stack(schema: TableSchema, parts: Iterable[pd.DataFrame], axes: int = 0) -> pd.DataFrame:
    """One table from any number of sets of its rows."""
    filled = [part for part in parts if len(part)] or [pd.DataFrame()]
    return conform(schema, pd.concat(filled, ignore_index=True), axes)


def stack_all(
    schemas: Sequence[TableSchema], parts: Iterable[tuple[str, pd.DataFrame]], axes: int = 0
) -> Tables:
    """Every table, from sets of rows that each come with their table's key."""
    by_key: dict[str, list[pd.DataFrame]] = {schema.key: [] for schema in schemas}
    for key, rows in parts:
        if key not in by_key:
            raise SchemaError(f"There is no table '{key}'. {suggest(key, by_key)}".strip())
        by_key[key].append(rows)
    return {schema.key: stack(schema, by_key[schema.key], axes) for schema in schemas}


def typed(schema: TableSchema, frame: pd.DataFrame) -> pd.DataFrame:
    """The frame's own columns, of their declared types. Whole numbers with gaps stay floats."""
    columns: Mapping[str, pd.Series] = {
        name: _as_declared(f"{schema.path}, column '{name}'", declared(schema, name), cells)
        for name, cells in frame.items()
    }
    return pd.DataFrame(columns, frame.index, copy=False)


def declared(schema: TableSchema, heading: str) -> Column:
    """A column's declaration."""
    if (column := schema.column(heading)) is None:
        hint = suggest(heading, schema.columns)
        raise SchemaError(f"{schema.path} has no column '{heading}'. {hint}".strip())
    return column


def _as_declared(place: str, column: Column, cells: pd.Series) -> pd.Series:
    if column.kind == "text":
        return cells.astype("str").fillna("")
    try:
        numbers = cells.astype(float)
    except (TypeError, ValueError) as error:
        raise SchemaError(f"{place} holds something other than numbers ({error}).") from error
    if column.kind == "number":
        return numbers
    if (numbers.dropna() % 1).any():
        raise SchemaError(f"{place} holds something other than whole numbers.")
    return numbers if numbers.hasnans else numbers.astype(bool if column.kind == "boolean" else int)


class TableSet(Mapping[str, pd.DataFrame]):
    """A stage's result tables, as attributes or by key: `.ranks` or `["ranks"]`.

    Each part is some tables' declarations and the function that computes them, which is called
    when one of them is first asked for.
    """

    def __init__(self, *parts: tuple[Sequence[TableSchema], Callable[[], Tables]]) -> None:
        self._makers = {schema.key: make for schemas, make in parts for schema in schemas}
        self._made: Tables = {}

    def __getitem__(self, key: str) -> pd.DataFrame:
        if key not in self._makers:
            raise KeyError(f"There is no table '{key}'. {suggest(key, self._makers)}".strip())
        if key not in self._made:
            self._made |= self._makers[key]()
        return self._made[key]

    def __getattr__(self, key: str) -> pd.DataFrame:
        if key.startswith("_") or key not in self._makers:
            raise AttributeError(key, name=key, obj=self)
        return self[key]

    def __contains__(self, key: object) -> bool:
        return key in self._makers

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(self)})"
