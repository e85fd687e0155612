"""A table as the page shows it, under headings in words."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import pandas as pd

from robopref.report.style import DECODERS, FEEDBACK, RANKERS

MOST_ROWS, MOST_OPEN_ROWS = 100, 20
WORDS = {"feedback": FEEDBACK, "decoder": DECODERS, "ranker": RANKERS}


@dataclass
class Listing:
    """A table ready for the page. A long one is folded, and a very long one cut."""

    title: str
    file: str
    headings: list[str]
    numeric: list[bool]
    rows: list[list[str]]
    total: int
    folded: bool = field(default=False, kw_only=True)  # detail, which few readers want

    @property
    def open(self) -> bool:
        """Whether it is short enough to show unasked."""
        return self.total <= MOST_OPEN_ROWS and not self.folded


def listing(
    title: str, file: str, table: pd.DataFrame, most: int = MOST_ROWS, /, **columns: str
) -> Iterator[Listing]:
    """The table, if it has rows. Each keyword gives a column its "heading" or "heading|format"."""
    shown = {}
    for name, spec in columns.items() if len(table) else ():
        heading, _, pattern = spec.partition("|")
        cells = table[name].head(most).replace(WORDS.get(name, {}))
        if (texts := ["" if pd.isna(cell) else format(cell, pattern) for cell in cells]) and any(
            texts
        ):
            shown[heading, bool(pattern)] = texts
    if shown:
        rows = [list(row) for row in zip(*shown.values(), strict=True)]
        yield Listing(
            title, file, [key[0] for key in shown], [key[1] for key in shown], rows, len(table)
        )


def folded(listings: Iterable[Listing]) -> Iterator[Listing]:
    """The same tables, shown only when asked for."""
    for shown in listings:
        shown.folded = True
        yield shown
