"""How good a ranking is, given each item's distance to the target (EEG paper, IV-C).

Items with equal scores count as their expectation over every order, never by name or row.
"""

import numpy as np

from robopref.arrays import Floats, Ints


def without_noise(scores: Floats) -> Floats:
    """Scores in which differences of rounding error have become ties."""
    return np.round(scores, 9)


def ranks(scores: Floats) -> Ints:
    """1 for the best; tied items share the better rank."""
    return np.asarray(1 + np.searchsorted(np.sort(-scores), -scores))


def regret(scores: Floats, distances: Floats) -> float:
    """How much further from the target the top item is than the nearest one."""
    return float(distances[scores == scores.max()].mean() - distances.min())


def ndcg(scores: Floats, distances: Floats, top: int) -> float:
    """Normalised discounted cumulative gain, with relevance = the largest distance - the item's."""
    relevance = distances.max() - distances
    discounts = 1 / np.log2(np.arange(min(top, len(scores))) + 2)
    _, tie, sizes = np.unique(-scores, return_inverse=True, return_counts=True)
    expected = np.repeat(np.bincount(tie, relevance) / sizes, sizes)
    ideal = np.sort(relevance)[::-1][:top] @ discounts
    return float(expected[:top] @ discounts / ideal) if ideal > 0 else np.nan
