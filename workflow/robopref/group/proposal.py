"""The most cohesive team of a given size, and the item that a team prefers most."""

import numpy as np
from scipy import sparse

from robopref.core.arrays import Floats, Ints
from robopref.group.graphs import Graphs
from robopref.group.halfspaces import squared_distances
from robopref.ranking.bradley_terry import BradleyTerry
from robopref.ranking.comparisons import Comparisons

MOST_STARTS, MOST_STEPS, MOST_AXES = 100, 20, 100
SWAPS = 20  # patterns tried on each side of the team's edge


def tastes(graphs: Graphs, items: int) -> Floats:
    """(graphs, axes): each one's net wins of the items that were shown most.

    For someone who decided every pair consistently, those are their centred ranks. The length is
    one for whoever answered most, and less for less: having said little is not agreeing.
    """
    ends = np.r_[graphs.winner, graphs.loser], np.tile(graphs.owner, 2)
    wins = sparse.csr_array((np.r_[graphs.weight, -graphs.weight], ends), (items, graphs.number))
    net = wins[np.argsort(-np.diff(wins.indptr), kind="stable")[:MOST_AXES]].T.toarray()
    answered = np.bincount(graphs.owner, minlength=graphs.number)
    lengths = np.sqrt(answered / int(answered.max(initial=1))) / (
        np.linalg.norm(net, axis=1) + 1e-12
    )
    return np.asarray(net * lengths[:, None])


def likeness(tastes: Floats, taken: Ints) -> float:
    """The mean correlation between two draws from a team, which has `taken[k]` of taste k."""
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
    scores = BradleyTerry(padded).scores[:items]
    best = np.flatnonzero(scores > scores.max() - 1e-6)
    wins, losses = (int(np.isin(end, best).sum()) for end in (members.winner, members.loser))
    return best, wins / max(1, wins + losses)
