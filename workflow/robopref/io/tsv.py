"""Tab-separated UTF-8, with `n/a` for what does not apply."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from robopref.core.cells import ESCAPE, as_text
from robopref.core.frames import SchemaError, conform, typed
from robopref.core.schema import TableSchema
from robopref.io.atomic import writing

NOT_APPLICABLE = "n/a"


def write(path: str | Path, table: pd.DataFrame, separator: str = "\t") -> None:
    """Write any table, such as a figure's. Missing numbers and empty text become `n/a`."""
    with writing(path) as partial:
        _to_csv(table, partial, separator)


def text(table: pd.DataFrame) -> str:
    """What `write` would put into the file."""
    return str(_to_csv(table, None, "\t"))


def _to_csv(table: pd.DataFrame, path: Path | None, separator: str) -> object:
    safe = table.copy()
    for name, column in table.items():
        if pd.api.types.is_float_dtype(column):
            safe[name] = column + 0.0  # never "-0"
        elif not pd.api.types.is_numeric_dtype(column):
            safe[name] = _as_text(column.astype("str")).replace("", None)
    safe.columns = _as_text(pd.Series(table.columns, dtype="str"))
    return safe.to_csv(
        path, sep=separator, index=False, na_rep=NOT_APPLICABLE, float_format="%.10g"
    )


def write_tables(
    paths: Mapping[str, str], schemas: Iterable[TableSchema], frames: Mapping[str, pd.DataFrame]
) -> None:
    """Write result tables as they are declared. `paths` and `frames` go by the tables' keys."""
    declared = {schema.key: schema for schema in schemas}
    if declared.keys() != frames.keys():
        raise SchemaError(f"Tables undeclared or not made: {sorted(declared.keys() ^ frames)}")
    for key, schema in declared.items():
        write(paths[key], conform(schema, frames[key]))


def read(path: str | Path, schema: TableSchema) -> pd.DataFrame:
    """Read a result table. IDs stay text, as typed; `n/a` becomes NaN or empty text."""
    words = [name for name, column in schema.columns.items() if column.kind == "text"]
    table = pd.read_csv(
        path,
        sep="\t",
        dtype=dict.fromkeys(words, "str"),
        keep_default_na=False,
        na_values=[NOT_APPLICABLE],
    )
    table.columns = _as_typed(table.columns)
    table = typed(schema, table)
    return table.assign(**{name: _as_typed(table[name]) for name in words if name in table})


def _as_text(cells: pd.Series) -> pd.Series:
    risky = [cell for cell in cells.unique() if isinstance(cell, str) and as_text(cell) != cell]
    return cells.mask(cells.isin(risky), "'" + cells) if risky else cells


def _as_typed(cells: pd.Series) -> pd.Series:
    escaped = any(cell.startswith("'") for cell in cells.unique())
    return cells.str.replace(ESCAPE, "", regex=True) if escaped else cells
