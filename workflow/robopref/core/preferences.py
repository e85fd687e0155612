"""The one table of pairwise preferences that all feedback becomes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats, Ints
from robopref.core.errors import InputError, suggest
from robopref.core.frames import conform
from robopref.core.ids import ANONYMOUS, natural
from robopref.core.methods import HEADLINE_DECODER
from robopref.core.tables.cohort import PREFERENCES

Candidates = Mapping[str, Sequence[str]]  # each block's items
SIDES = ("item_a", "item_b")
COLUMNS = [name for name, column in PREFERENCES.columns.items() if not column.optional]
CONDITION = "condition_"
MOST_LEVELS = 12  # of a factor with categories
ASKED_PLAINLY = {"weight": 1.0, "sided": True, "adaptive": False}  # a pair, fixed beforehand


@dataclass(frozen=True)
class Preferences:
    """The rows of preferences.tsv, and the items among which each block's people chose.

    The table needs only `COLUMNS`. It is given four more, which say how each pair was asked:

    - Rows with one `ranking` number are a single act of one named person. They cannot contradict
      one another, so they are held out or resampled together, and show nothing of consistency.
    - `weight` multiplies a row's log likelihood wherever rows are taken to be independent.
    - Only `sided` rows can show a bias toward `item_a`. The others get no side term.
    - `adaptive` pairs depend on earlier answers. Likelihoods stay valid, but raw shares of wins
      do not estimate what they would in a fixed design.
    """

    table: pd.DataFrame
    candidates: Candidates
    unanswered: Candidates = field(default_factory=dict)  # of the blocks that only list items

    def __post_init__(self) -> None:
        table = conform(PREFERENCES, self.table).fillna(ASKED_PLAINLY)
        object.__setattr__(self, "table", table.astype({"sided": bool, "adaptive": bool}))
        if not self.table["p_a"].between(0, 1).all():
            raise InputError("The preferences", "p_a is no probability", "Keep it from 0 to 1.")
        for block, rows in self.table.groupby("block"):
            known = self.candidates.get(block, ())
            for item in sorted({*rows["item_a"].unique(), *rows["item_b"].unique()} - set(known)):
                hint = f"{suggest(item, known)}List it, or correct the name."
                raise InputError(f"Block '{block}'", f"'{item}' is none of its items", hint)

    @classmethod
    def of(cls, table: pd.DataFrame, listed: pd.DataFrame | None = None) -> "Preferences":
        """Sorted by person and block. A block's candidates are the items that are compared in it,
        and those `listed` for it (columns: block, item).
        """
        order = np.lexsort([natural_ranks(table[column]) for column in ("block", "participant")])
        pairs = table[["block", *SIDES]].drop_duplicates()
        compared = [pairs[["block", side]].rename(columns={side: "item"}) for side in SIDES]
        items = pd.concat([*compared, listed]).drop_duplicates().groupby("block")["item"]
        blocks, answered = sorted(items.groups, key=natural), set(pairs["block"].unique())
        every = {block: sorted(items.get_group(block), key=natural) for block in blocks}
        unanswered = {block: every.pop(block) for block in blocks if block not in answered}
        return cls(table.iloc[order], every, unanswered)


def condition_column(factor: str) -> str:
    """The heading under which answers, EEG comparisons and preferences carry a factor of
    `compare.within`. Its cells are text, and empty where the factor is unknown.
    """
    return f"{CONDITION}{factor}"


def factor_numbers(levels: Sequence[str]) -> Floats | None:
    """A factor's distinct values as numbers, or None if they are categories. Two values are."""
    numbers = pd.to_numeric(pd.Series(levels, dtype=object), errors="coerce").to_numpy(float)
    return numbers if len(levels) > 2 and np.isfinite(numbers).all() else None


def ranking_weight(items: Floats) -> Floats:
    """The weight of each pair from a ranking of so many items.

    In a random ranking of k items, an item's number of wins has the variance (k² - 1) / 12. Over
    k - 1 independent answers it has (k - 1) / 4. The weight is the ratio of the two.
    """
    return 3 / (items + 1)


def headline(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of the default decoder, and those that no decoder made."""
    return table[table["decoder"].isin(["", HEADLINE_DECODER])]


def respondents(participants: pd.Series) -> tuple[Ints, Any]:
    """Each row's person as a number, and the names. Every anonymous answer is its own person."""
    cells = np.asarray(participants, object)
    numbers, names = pd.factorize(np.where(cells == ANONYMOUS, np.nan, cells))
    anonymous = numbers < 0
    numbers[anonymous] = len(names) + np.arange(anonymous.sum())
    return numbers, np.array([*names, *[ANONYMOUS] * anonymous.sum()], dtype=object)


def natural_ranks(names: pd.Series) -> Any:
    """Each name's place among the distinct ones in natural order, as a key to sort by."""
    codes, distinct = pd.factorize(np.asarray(names))
    keys = [natural(name) for name in distinct]
    return np.argsort(sorted(range(len(keys)), key=keys.__getitem__))[codes]
