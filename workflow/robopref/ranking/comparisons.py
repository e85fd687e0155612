"""Pairwise preferences as arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats, Ints


@dataclass(frozen=True)
class Comparisons:
    """Item `first[k]` beats item `second[k]` with probability `p[k]`, in the order asked."""

    items: int
    first: Ints
    second: Ints
    p: Floats

    @classmethod
    def of(cls, table: pd.DataFrame, items: Sequence[str]) -> "Comparisons":
        """From rows of the table of preferences."""
        first, second = (pd.Index(items).get_indexer(table[side]) for side in ("item_a", "item_b"))
        if (first < 0).any() or (second < 0).any():
            raise ValueError("A preference is about something that is none of the items.")
        return cls(len(items), first, second, table["p_a"].to_numpy(float))

    def __getitem__(self, rows: Any) -> "Comparisons":
        return Comparisons(self.items, self.first[rows], self.second[rows], self.p[rows])

    def decided(self) -> tuple[Ints, Ints, Floats]:
        """Winners, losers and the confidences |p - 0.5| of the comparisons that are no ties."""
        rows = self[self.p != 0.5]
        winners = np.where(rows.p > 0.5, rows.first, rows.second)
        return winners, rows.first + rows.second - winners, np.abs(rows.p - 0.5)


def grouped(
    table: pd.DataFrame, items: Sequence[str], keys: list[str]
) -> Iterator[tuple[tuple[Any, ...], Comparisons]]:
    """One block's preferences, split by the columns `keys` in their order of first appearance."""
    everything = Comparisons.of(table, items)
    groups = table.groupby(keys, sort=False).ngroup().to_numpy()
    order = np.argsort(groups, kind="stable")
    labels = table[keys].to_numpy()
    for rows in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1) if len(order) else []:
        yield tuple(labels[rows[0]]), everything[rows]


def turned(contrasts: pd.DataFrame) -> pd.DataFrame:
    """Rows of contrasts.tsv, seen from the other item."""
    ends = {"low": 1 - contrasts["high"], "high": 1 - contrasts["low"]}
    items = {"item_a": contrasts["item_b"], "item_b": contrasts["item_a"]}
    return contrasts.assign(p_a=1 - contrasts["p_a"], **ends, **items)
