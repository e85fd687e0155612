"""A table as the page shows it, under headings in words."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from robopref.core.ids import DEFAULT_BLOCK
from robopref.report.style import DECODERS, FEEDBACK, MOST_BLOCKS, RANKERS

MOST_ROWS, ROWS_A_BLOCK = 100, 20
KEYS = {"block": "block", "participant": "person"}  # the columns that a reader can choose by
USUAL = {"block": DEFAULT_BLOCK, "feedback": "answer"}
WORDS = {"feedback": FEEDBACK, "decoder": DECODERS, "ranker": RANKERS}


@dataclass
class Listing:
    """A table ready for the page. A long one is cut."""

    title: str
    file: str
    headings: list[str]
    numeric: list[bool]
    rows: list[list[str]]
    total: int
    folded: bool = field(default=False, kw_only=True)  # detail, which few readers want
    keys: dict[str, list[str]] = field(default_factory=dict, kw_only=True)  # of each row

    @property
    def by_block(self) -> bool:
        """Whether it has several blocks with several rows, so that choosing one narrows it."""
        return 1 < len(set(blocks := self.keys.get("block", []))) < len(blocks)


def listing(
    title: str, file: str, table: pd.DataFrame, most: int = MOST_ROWS, /, **columns: str
) -> Iterator[Listing]:
    """The table, if it has rows. Each keyword gives a column its "heading" or "heading|format".

    The format `p` is for p-values. A column that only says what goes without saying is left out.
    """
    shown, kept = {}, _first_rows(table, most)
    for name, spec in columns.items() if len(table) else ():
        heading, _, pattern = spec.partition("|")
        cells = kept[name].replace(WORDS.get(name, {}))
        texts = [_text(cell, pattern) for cell in cells]
        if any(texts) and not (name in USUAL and (table[name] == USUAL[name]).all()):
            shown[heading, bool(pattern)] = texts
    if shown:
        rows = [list(row) for row in zip(*shown.values(), strict=True)]
        headings, numeric = map(list, zip(*shown, strict=True))
        keys = {key: list(kept[name].fillna("")) for name, key in KEYS.items() if name in kept}
        yield Listing(title, file, headings, numeric, rows, len(table), keys=keys)


def _text(cell: Any, pattern: str) -> str:
    if pd.isna(cell):
        return ""
    if pattern == "p":
        return "< 0.001" if cell < 0.001 else f"{cell:.3f}"
    return format(cell, pattern)


def _first_rows(table: pd.DataFrame, most: int) -> pd.DataFrame:
    """And the first few of each block, for the reader who chooses it."""
    kept = np.arange(len(table)) < most
    if "block" in table:
        blocks = table.groupby("block", sort=False)
        kept |= ((blocks.cumcount() < ROWS_A_BLOCK) & (blocks.ngroup() < MOST_BLOCKS)).to_numpy()
    return table[kept]


def folded(listings: Iterable[Listing]) -> Iterator[Listing]:
    """The same tables, shown only when asked for."""
    for shown in listings:
        shown.folded = True
        yield shown
