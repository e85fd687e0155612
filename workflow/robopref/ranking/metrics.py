"""How good a ranking is, given each item's distance to the target (EEG paper, IV-C).

Items with equal scores count as their expectation over every order, never by name or row.
The last axis holds the items, so that many rankings can be scored at once.
"""

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats, Ints


def without_noise(scores: Floats) -> Floats:
    """Scores in which differences of rounding error have become ties."""
    return np.round(scores, 9)


def ranks(scores: Floats) -> Ints:
    """1 for the best; tied items share the better rank."""
    rows = pd.DataFrame(scores.reshape(-1, scores.shape[-1]))
    return np.asarray(rows.rank(axis=1, method="min", ascending=False), int).reshape(scores.shape)


def regret(scores: Floats, distances: Floats) -> Floats:
    """How much further from the target the top item is than the nearest one."""
    excess = distances - distances.min(axis=-1, keepdims=True)
    top = scores == scores.max(axis=-1, keepdims=True)
    return np.asarray((excess * top).sum(axis=-1) / top.sum(axis=-1))


def ndcg(scores: Floats, distances: Floats, top: int) -> Floats:
    """Normalised discounted cumulative gain, with relevance = the largest distance - the item's."""
    relevance = distances.max(axis=-1, keepdims=True) - distances
    places = np.arange(1, scores.shape[-1] + 1)
    discounts = (places <= top) / np.log2(places + 1)
    up_to = np.append(0, discounts.cumsum())
    above, last = ranks(scores) - 1, len(places) + 1 - ranks(-scores)
    gain = (relevance * (up_to[last] - up_to[above]) / (last - above)).sum(axis=-1)
    ideal = np.sort(relevance) @ discounts[::-1]
    return np.asarray(gain / np.where(ideal > 0, ideal, np.nan))


def judged(scores: Floats, distances: Floats) -> dict[str, Floats]:
    """The columns of scores.tsv."""
    gains = {f"ndcg{top}": ndcg(scores, distances, top) for top in (1, 3)}
    return {"regret": regret(scores, distances), **gains}
