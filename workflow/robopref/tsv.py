"""The result tables: tab-separated UTF-8, with `n/a` for what does not apply."""

from pathlib import Path

import pandas as pd

from robopref.atomic import writing

NOT_APPLICABLE = "n/a"

# A spreadsheet would run such a cell as a formula, so it is written behind an apostrophe.
FORMULA = r"'*[=+\-@]"
NUMBER = r"[+-][0-9]+(?:\.[0-9]+)?"

TEXT_COLUMNS = (
    *("participant", "block", "comparison", "item", "item_a", "item_b", "target", "scene"),
    *(
        "status",
        "reason",
        "decoder",
        "feedback",
        "ranker",
        "region",
        "source",
        "note",
        "channel",
        "trained_on",
        "alignment",
        "file",
        "sha256",
    ),
)


def write(path: str | Path, table: pd.DataFrame) -> None:
    """Write a result table. Missing numbers and empty text become `n/a`."""
    safe = table.copy()
    for name, column in table.items():
        if pd.api.types.is_float_dtype(column):
            safe[name] = column + 0.0  # never "-0"
        elif not pd.api.types.is_numeric_dtype(column):
            safe[name] = _as_text(column.astype("str")).replace("", None)
    safe.columns = _as_text(pd.Series(table.columns, dtype="str"))
    with writing(path) as partial:
        safe.to_csv(partial, sep="\t", index=False, na_rep=NOT_APPLICABLE, float_format="%.10g")


def read(path: str | Path) -> pd.DataFrame:
    """Read a result table. IDs stay text, as typed; `n/a` becomes NaN or empty text."""
    table = pd.read_csv(
        path,
        sep="\t",
        dtype=dict.fromkeys(TEXT_COLUMNS, "str"),
        keep_default_na=False,
        na_values=[NOT_APPLICABLE],
    )
    for name in table.columns.intersection(TEXT_COLUMNS):
        table[name] = table[name].fillna("").str.replace(f"^'(?={FORMULA})", "", regex=True)
    return table


def _as_text(cells: pd.Series) -> pd.Series:
    distinct = cells.drop_duplicates()
    risky = distinct[distinct.str.match(FORMULA) & ~distinct.str.fullmatch(NUMBER)]
    return cells.mask(cells.isin(risky), "'" + cells) if len(risky) else cells
