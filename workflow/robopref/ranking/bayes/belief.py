"""What is reported of a posterior: scores, their uncertainty, and the pairs worth asking next."""

from typing import NamedTuple

import numpy as np
from scipy.special import entr, expit

from robopref.core.arrays import Floats, Ints
from robopref.ranking.bayes.answers import lean
from robopref.ranking.bayes.fit import DRAWS, Posterior

INTERVAL = 0.9
NEXT_PAIRS = 3
CONTENDERS = 12  # the most items among which the next pair is sought


class Belief(NamedTuple):
    """Arrays (people, items), then (people, NEXT_PAIRS) with the most useful pair first."""

    score: Floats
    p_best: Floats
    rank_low: Ints
    rank_high: Ints
    p_interval: Floats
    first: Ints
    second: Ints
    gain: Floats


def believe(posterior: Posterior, reliability: Floats) -> Belief:
    """Sum up a posterior. `reliability` (people,) is the strength expected of their next answer."""
    mean, draws, noise = posterior
    people, items = np.arange(len(mean))[:, None], mean.shape[1]
    # Identical items take turns at coming first.
    draws = draws + 1e-5 * np.random.default_rng(0).random((DRAWS, items), np.float32)

    hope = mean + 2 * draws.std(axis=1)
    contenders = np.sort(np.argsort(-hope, kind="stable")[:, :CONTENDERS])
    rivals = draws[people, :, contenders]  # (people, contenders, DRAWS)
    a, b = np.triu_indices(contenders.shape[1], 1)
    leans = lean(rivals[:, a] - rivals[:, b], noise[:, None, :, 0], noise[:, None, :, 1])
    first, second, gain = contenders[:, a], contenders[:, b], _gain(rivals, leans, reliability)
    top = people, np.argsort(-gain, kind="stable")[:, :NEXT_PAIRS]

    gaps = mean[people, first] - mean[people, second]
    score = mean * _log_odds_per_unit(gaps, (1 + leans.mean(axis=2)) / 2)
    chances = _rank_chances(draws)
    return Belief(score, chances[..., 0], *_interval(chances), first[top], second[top], gain[top])


def next_pairs(rivals: Floats, reliability: Floats) -> tuple[Ints, Ints, Floats]:
    """One person's most useful pairs and their gains, from draws (rivals, DRAWS) in log-odds."""
    a, b = np.triu_indices(len(rivals), 1)
    (gain,) = _gain(rivals[None], lean(rivals[a] - rivals[b], 1.0, 0.0)[None], reliability)
    top = np.argsort(-gain, kind="stable")[:NEXT_PAIRS]
    return a[top], b[top], gain[top]


def _interval(chances: Floats) -> tuple[Ints, Ints, Floats]:
    """The central interval of ranks, and what it really holds, as ranks are whole numbers."""
    at_most, ranks = chances.cumsum(axis=2), np.arange(chances.shape[2])
    low, high = ((at_most < (1 + side * INTERVAL) / 2 + 1e-9).sum(axis=2) for side in (-1, 1))
    inside = (low[..., None] <= ranks) & (ranks <= high[..., None])
    return low + 1, high + 1, (chances * inside).sum(axis=2)


def _rank_chances(draws: Floats) -> Floats:
    """(people, items, ranks): the share of draws in which an item has a rank."""
    people, _, items = draws.shape
    cells = (np.arange(people)[:, None, None] * items + np.argsort(-draws)) * items + np.arange(
        items
    )
    return (
        np.bincount(cells.ravel(), minlength=people * items**2).reshape(people, items, items)
        / DRAWS
    )


def _log_odds_per_unit(gaps: Floats, predicted: Floats) -> Floats:
    """(people, 1): the factor with which expit(factor × gap) best matches the predicted answers."""
    factor = np.zeros((len(gaps), 1))
    for _ in range(12):  # Newton's method, which from zero cannot overshoot here
        fitted = expit(factor * gaps)
        slope = (gaps * (predicted - fitted)).sum(axis=1, keepdims=True)
        factor += slope / (1e-3 + (gaps**2 * fitted * (1 - fitted)).sum(axis=1, keepdims=True))
    return np.maximum(factor, 0.01)


def _gain(rivals: Floats, leans: Floats, reliability: Floats) -> Floats:
    """(people, pairs): the mutual information in bits between an answer and the best item."""
    best = (rivals == rivals.max(axis=1, keepdims=True)).astype(np.float32)
    chance = best.mean(axis=2)[:, None]
    tilt = reliability[:, None, None] * (leans @ best.mT) / DRAWS
    joint = np.maximum([chance + tilt, chance - tilt], 0) / 2  # (answer, people, pairs, best)
    nats = entr(chance).sum(axis=2) + (entr(joint.sum(axis=3)) - entr(joint).sum(axis=3)).sum(
        axis=0
    )
    return np.asarray(np.maximum(nats, 0) / np.log(2))
