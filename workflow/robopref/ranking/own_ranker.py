"""A user's ranker, on the same answers as the built-in ones."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats
from robopref.core.errors import truncated_list
from robopref.core.items import Items
from robopref.core.methods import users_code
from robopref.ranking.comparisons import Comparisons
from robopref.ranking.names import FEATURE_SOURCES

# From one person's block (item_a, item_b, p_a) and the features by item, to scores by item.
OwnRanker = Callable[[pd.DataFrame, pd.DataFrame | None], Any]
Scorer = Callable[[Comparisons], Floats]


def own_scorers(
    rankers: Mapping[str, OwnRanker], stimuli: Items, block: str, items: Sequence[str]
) -> dict[str, Scorer]:
    """For one block, each ranker as a function from answers to scores (items,)."""
    features = None
    if rankers and (described := stimuli.describe(block, items, FEATURE_SOURCES)):
        features = stimuli.values(block, items, described[0])
    names = pd.Index(items, name="item")
    return {name: partial(_score, name, rank, names, features) for name, rank in rankers.items()}


def _score(
    name: str, rank: OwnRanker, items: pd.Index, features: pd.DataFrame | None, said: Comparisons
) -> Floats:
    """An item that gets no score, as one that the person never saw, comes last."""
    answers = pd.DataFrame(
        {"item_a": items[said.first], "item_b": items[said.second], "p_a": said.p}
    )
    with users_code(f"The ranker '{name}'"):
        given = rank(answers, None if features is None else features.set_axis(items).copy())
        if not isinstance(given, Mapping | pd.Series):
            if features is None:
                raise TypeError("without features, it must return a dict or a Series by item")
            given = pd.Series(given, items)  # in the order of the features' rows
        scores = pd.Series(given, dtype=float).rename(index=str)
        if len(unknown := scores.index.difference(items)):
            raise ValueError(f"it scored {truncated_list(unknown)}, which the block does not have")
        if scores.isna().all() or np.isinf(scores).any():
            raise ValueError("its scores are not finite numbers")
        return np.asarray(scores.reindex(items).fillna(-np.inf))
