"""Telling a liking for the first or the second side from a liking for the items shown there."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import chdtrc, gammainc, ndtr

from robopref.core.arrays import Bools, Floats
from robopref.core.significance import LEVEL, sign_flip_test
from robopref.ranking.answers import Answers, distinct, means

FEWEST_ANSWERS = 8  # that a coin puts on one side less than once in a hundred times
STRICT_LEVEL = 0.01
RAREST_ORDER = 0.06  # as a share of the other order, for a pair to be rebalanced


@dataclass(frozen=True)
class SideBias:
    """`answers` are those that say something about the items."""

    answers: Answers
    p_value: float = np.nan  # from the pairs that were shown in both orders, if any were
    side_takers: int = 0  # the people whose answers are put down to the side alone

    @property
    def sides(self) -> Floats | float:
        """What a Bradley-Terry fit should allow for."""
        return self.answers.side if self.p_value < LEVEL else 0.0

    @cached_property
    def skewed(self) -> Bools:
        """The pairs that had one order more often than chance explains, if there is a bias. If the
        whole design is that uneven, a bias too small to detect would matter too.
        """
        first, second = self._orders
        squares = (first - second) ** 2 / np.maximum(first + second, 1)
        uneven = chdtrc(len(squares), squares.sum()) < STRICT_LEVEL and not np.isnan(self.p_value)
        return np.asarray((squares > 4) & (uneven or self.p_value < LEVEL))

    @cached_property
    def lopsided(self) -> Bools:
        """The pairs that a bias tilts, and whose other order is too rare to make up for it."""
        return np.asarray(self.skewed & ~self._in_both_orders & (self.p_value < LEVEL))

    @cached_property
    def _in_both_orders(self) -> Bools:
        return np.asarray(np.minimum(*self._orders) >= RAREST_ORDER * np.maximum(*self._orders))

    def balanced_votes(self) -> tuple[Floats, Floats]:
        """Each vote's lead and weight, such that both orders of a skewed pair count alike."""
        answers, vote = self.answers, self.answers.votes.of_answer
        if not (mended := (self.skewed & self._in_both_orders)[answers.pair]).any():
            return answers.votes.lead, np.ones(len(answers.votes.lead))
        first, second = (order[answers.pair][mended] for order in self._orders)
        weights = np.ones(len(answers))
        weights[mended] = 1 / (1 + answers.side[mended] * (first - second) / (first + second))
        return means(vote, weights * answers.lead) / means(vote, weights), means(vote, weights)

    @cached_property
    def _orders(self) -> tuple[Floats, Floats]:
        """The votes on each pair in its two orders."""
        votes, side = self.answers.votes, self.answers.side
        first, second = (
            np.bincount(votes.pair, means(votes.of_answer, side == s)) for s in (1, -1)
        )
        return first, second


def side_bias(answers: Answers) -> SideBias:
    """Whether the same pair is answered differently in its two orders, with people as the unit.

    Where the second item is never chosen, the file lists the winner first. An adaptive design may
    order a pair by earlier answers. Neither shows anything of the side.
    """
    sided = answers[(answers.side != 0) & ~answers.adaptive] if _mixed(answers) else answers
    if not (sided.side * sided.lead < 0).any():
        return SideBias(answers)
    side = sided.side - means(sided.pair, sided.side)[sided.pair]
    if not side.any():
        takers = _side_takers(sided)
        kept = (
            answers[~np.isin(answers.person, np.flatnonzero(takers))] if takers.any() else answers
        )
        return SideBias(kept, side_takers=int(takers.sum()))
    # The pair's mean only removes noise. Where answers are few, it would remove too much.
    asked = np.bincount(sided.pair)
    usual = means(sided.pair, sided.lead) * (asked / (asked + 10)) ** 2
    effects = np.bincount(sided.person, side * (sided.lead - usual[sided.pair]))
    return SideBias(answers, sign_flip_test(effects, np.zeros(len(effects), int), 1).item())


def _mixed(answers: Answers) -> bool:
    return bool(answers.adaptive.any() or not answers.side.all())


def _side_takers(answers: Answers) -> Bools:
    """In a fixed order, always taking one side looks just like a ranking. It is taken for a bias
    only if more do it than coins would, while most people neither lean to a side nor tell the
    items apart.
    """
    toward, asked = (
        np.bincount(answers.person, answers.side * answers.lead),
        np.bincount(answers.person),
    )
    takers = (np.abs(toward) == asked) & (asked >= FEWEST_ANSWERS)
    most = max(np.sum(takers & (side * toward > 0)) for side in (1, -1))
    by_chance = 2 * gammainc(max(most, 1), np.sum(0.5 ** asked[asked >= FEWEST_ANSWERS]))
    if not 0 < 2 * takers.sum() <= answers.people or by_chance > STRICT_LEVEL:
        return np.zeros_like(takers)
    leaning = sign_flip_test(toward[~takers], np.zeros((~takers).sum(), int), 1).item()
    discerning = _consistency_test(answers[~takers[answers.person]])
    return np.asarray(takers & (min(leaning, discerning) > STRICT_LEVEL))


def _consistency_test(answers: Answers) -> float:
    """The p-value of people's net wins being more spread out than those of coins (Kendall and
    Babington Smith 1940).
    """
    votes, (low, high) = answers.votes, answers.pairs
    codes = np.tile(votes.person, 2) * answers.items + np.r_[low[votes.pair], high[votes.pair]]
    cell, leads = distinct(codes, codes.max() + 1)[1], np.r_[votes.lead, -votes.lead]
    net, squares, fourths = (np.bincount(cell, leads**power) for power in (1, 2, 4))
    variance = 2 * np.sum(squares**2 - fourths)
    return float(ndtr(-np.sum(net**2 - squares) / np.sqrt(variance))) if variance > 1e-9 else 0.0
