"""The most cohesive team of a given size, and the item that a team prefers most."""

import numpy as np

from robopref.arrays import Floats, Ints
from robopref.group.graphs import Graphs
from robopref.group.halfspaces import squared_distances
from robopref.group.teams import Standing
from robopref.ranking.bradley_terry import bradley_terry
from robopref.ranking.comparisons import Comparisons

MOST_STARTS, MOST_STEPS = 100, 20
SWAPS = 20  # patterns tried on each side of the team's edge


def most_cohesive(standing: Standing, people: Ints, size: int) -> Ints:
    """How many of the `people` of each pattern make the team of least scatter, by local search."""
    starts = standing.mean[:: -(-len(people) // MOST_STARTS)]
    teams = [_gather(standing, people, size, start) for start in starts]
    return min(teams, key=lambda taken: round(scatter(standing, taken), 7))


def scatter(standing: Standing, taken: Ints) -> float:
    """The root of a team's expected squared distance from its own middle. It counts doubt about
    where someone stands, so that having answered little is not taken for agreeing.
    """
    return float(np.sqrt(max(0, taken @ _costs(standing, middle(standing, taken)) / taken.sum())))


def middle(standing: Standing, taken: Ints) -> Floats:
    """The mean ideal point of a team with so many people of each pattern."""
    return np.asarray(taken @ standing.mean / taken.sum())


def _costs(standing: Standing, point: Floats) -> Floats:
    return np.asarray(squared_distances(point[None], standing.mean)[0] + standing.variance)


def _gather(standing: Standing, people: Ints, size: int, point: Floats) -> Ints:
    """Take those nearest the point and move it to their middle. When that changes nothing, swap a
    member for an outsider if that helps, and go on.
    """
    taken = np.zeros_like(people)
    for _ in range(MOST_STEPS):
        costs, before = _costs(standing, point), taken.copy()
        order = np.argsort(costs.round(7), kind="stable")
        taken[order] = np.diff(np.minimum(np.cumsum(people[order]), size), prepend=0)
        if np.array_equal(taken, before):
            out = order[taken[order] > 0][-SWAPS:]
            into = order[taken[order] < people[order]][:SWAPS]
            moves = squared_distances(standing.mean[out], standing.mean[into]) / size
            gains = (costs[out, None] - costs[into] + moves).round(7)
            if gains.max(initial=0) <= 0:
                break
            leaves, joins = np.unravel_index(gains.argmax(), gains.shape)
            taken[[out[leaves], into[joins]]] += [-1, 1]
        point = middle(standing, taken)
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
