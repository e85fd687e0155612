"""The most cohesive team of a given size, and the item that a team prefers most."""

import numpy as np

from robopref.core.arrays import Floats, Ints
from robopref.group.graphs import Graphs
from robopref.group.halfspaces import squared_distances
from robopref.ranking.bradley_terry import bradley_terry
from robopref.ranking.comparisons import Comparisons

MOST_STARTS, MOST_STEPS = 100, 20
SWAPS = 20  # patterns tried on each side of the team's edge


def likeness(tastes: Floats, taken: Ints) -> float:
    """The expected rank correlation between the item orders of two draws from a team, which has
    `taken[k]` people of taste k. Doubt about an order shortens a taste, so having answered little
    is not taken for agreeing.
    """
    return float(np.sum((taken @ tastes / taken.sum()) ** 2))


def most_cohesive(tastes: Floats, people: Ints, size: int) -> Ints:
    """How many of the `people` of each taste make the team of most likeness, by local search."""
    starts = tastes[:: -(-len(people) // MOST_STARTS)]
    teams = [_gather(tastes, people, size, start) for start in starts]
    return max(teams, key=lambda taken: round(likeness(tastes, taken), 7))


def _gather(tastes: Floats, people: Ints, size: int, total: Floats) -> Ints:
    """Take those most like the team's total taste, and sum it anew. When that changes nothing,
    swap a member for an outsider if that helps, and go on.
    """
    taken = np.zeros_like(people)
    for _ in range(MOST_STEPS):
        fits, before = tastes @ total, taken.copy()
        order = np.argsort(-fits.round(7), kind="stable")
        taken[order] = np.diff(np.minimum(np.cumsum(people[order]), size), prepend=0)
        if np.array_equal(taken, before):
            out = order[taken[order] > 0][-SWAPS:]
            into = order[taken[order] < people[order]][:SWAPS]
            gains = 2 * (fits[into] - fits[out, None]) + squared_distances(
                tastes[out], tastes[into]
            )
            if gains.max(initial=0) < 1e-7:
                break
            leaves, joins = np.unravel_index(gains.round(7).argmax(), gains.shape)
            taken[[out[leaves], into[joins]]] += [-1, 1]
        total = taken @ tastes
    return taken


def favourites(members: Graphs, items: int) -> tuple[Ints, float]:
    """The item that leads the members' own answers (several, if tied), and its share of wins.

    The scores are Bradley-Terry's. Every item also ties once with an imaginary one, so that an item
    that won its only comparison does not outrank one that won nearly all of many.
    """
    if not len(members.owner):
        return np.arange(0), np.nan
    real = members.comparisons(items)
    first, second = np.r_[real.first, np.arange(items)], np.r_[real.second, np.full(items, items)]
    padded = Comparisons(items + 1, first, second, np.r_[real.p, np.full(items, 0.5)])
    scores = bradley_terry(padded, np.zeros(len(first), int))[0][:items]
    best = np.flatnonzero(scores > scores.max() - 1e-6)
    wins, losses = (int(np.isin(end, best).sum()) for end in (members.winner, members.loser))
    return best, wins / max(1, wins + losses)
