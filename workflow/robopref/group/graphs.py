"""Preference graphs (swarm paper, II-B): an edge runs from the preferred item to the other."""

from dataclasses import dataclass
from itertools import islice, pairwise

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from robopref.core.arrays import Bools, Floats, Ints
from robopref.ranking.comparisons import Comparisons

MOST_CYCLES = 1000  # counting stops here: their number can grow exponentially


@dataclass(frozen=True)
class Graphs:
    """The edges of `number` graphs, sorted by their `owner`. `weight` is a confidence in (0, 1]."""

    number: int
    owner: Ints
    winner: Ints
    loser: Ints
    weight: Floats

    def rows(self) -> list[slice]:
        """Each graph's edges."""
        return slices(self.owner, self.number)

    def keep(self, edges: Bools) -> "Graphs":
        """The same graphs, with only some of their edges."""
        ends = self.winner[edges], self.loser[edges]
        return Graphs(self.number, self.owner[edges], *ends, self.weight[edges])

    def comparisons(self, items: int) -> Comparisons:
        """The edges as soft comparisons."""
        return Comparisons(items, self.winner, self.loser, (1 + self.weight) / 2)

    def select(self, owners: Ints) -> "Graphs":
        """Some of the graphs, numbered afresh in the order given."""
        starts, stops = np.searchsorted(self.owner, [owners, owners + 1])
        owner = np.repeat(np.arange(len(owners)), stops - starts)
        rows = starts[owner] + np.arange(len(owner)) - np.searchsorted(owner, owner)
        return Graphs(len(owners), owner, self.winner[rows], self.loser[rows], self.weight[rows])


@dataclass(frozen=True)
class Votes:
    """Graphs as two sparse matrices (graphs, pairs) of confidences: for `low`, and for `high`."""

    low: Ints
    high: Ints
    for_low: sparse.csr_array
    for_high: sparse.csr_array

    @classmethod
    def of(cls, graphs: Graphs) -> "Votes":
        """With one column for each pair that any graph has an edge between."""
        low, high = np.sort([graphs.winner, graphs.loser], axis=0)
        codes = low * (high.max(initial=0) + 1) + high
        _, examples, pair = np.unique(codes, return_index=True, return_inverse=True)
        shape = graphs.number, len(examples)
        sides = (
            sparse.csr_array((graphs.weight[side], (graphs.owner[side], pair[side])), shape=shape)
            for side in (graphs.winner == low, graphs.winner == high)
        )
        return cls(low[examples], high[examples], *sides)

    def tally(self, people: Ints) -> tuple[Floats, Floats]:
        """The share p for `low` of the n who decided each pair, if people[..., k] have graph k."""
        wins, losses = people @ self.for_low.sign(), people @ self.for_high.sign()
        return wins / np.maximum(wins + losses, 1), wins + losses


def slices(owner: Ints, number: int) -> list[slice]:
    """The rows of each of `number` owners, in an array sorted by owner."""
    return [slice(*ends) for ends in pairwise(np.searchsorted(owner, range(number + 1)).tolist())]


def personal_graphs(comparisons: Comparisons, people: Ints) -> Graphs:
    """One graph a person. Repeats count by their majority, and an even split not at all."""
    swap = comparisons.first > comparisons.second
    pairs = pd.DataFrame(
        {
            "person": people,
            "low": np.minimum(comparisons.first, comparisons.second),
            "high": np.maximum(comparisons.first, comparisons.second),
            "lead": np.where(swap, -1, 1) * (2 * comparisons.p - 1),
        }
    )
    pairs = pairs.groupby(["person", "low", "high"], as_index=False).mean().round(9)
    person, low, high, lead = (pairs.loc[pairs["lead"] != 0, name].to_numpy() for name in pairs)
    winner = np.where(lead > 0, low, high)
    return Graphs(int(people.max(initial=0)) + 1, person, winner, low + high - winner, np.abs(lead))


def distinct(graphs: Graphs) -> tuple[Graphs, Ints]:
    """The different graphs, in an order that ignores names, and each person's."""
    edges = np.column_stack([graphs.winner, graphs.loser, graphs.weight])
    patterns = np.array([edges[rows].tobytes() for rows in graphs.rows()], dtype=object)
    _, examples, pattern_of = np.unique(patterns, return_index=True, return_inverse=True)
    return graphs.select(examples), pattern_of


def unnamed(graphs: Graphs) -> Graphs:
    """The same graphs in an order that ignores names, so that seeded draws do too."""
    patterns, pattern_of = distinct(graphs)
    return patterns.select(np.sort(pattern_of))


def count_cycles(graphs: Graphs) -> Ints:
    """The number of simple cycles in each graph. Consistent preferences have none."""
    looped = graphs.keep(_on_a_cycle(graphs))
    edges = list(zip(looped.winner.tolist(), looped.loser.tolist(), strict=True))
    cycles = (edges[rows] and nx.simple_cycles(nx.DiGraph(edges[rows])) for rows in looped.rows())
    return np.array([sum(1 for _ in islice(found, MOST_CYCLES)) for found in cycles], dtype=int)


def _on_a_cycle(graphs: Graphs) -> Bools:
    """Whether each edge's ends are strongly connected, in all the graphs at once."""
    ends = np.array([graphs.winner, graphs.loser]) * graphs.number + graphs.owner
    nodes, (start, end) = np.unique(ends, return_inverse=True)
    links = sparse.csr_array((graphs.weight, (start, end)), shape=(len(nodes),) * 2)
    _, component = connected_components(links, connection="strong")
    return np.asarray(component[start] == component[end])


def population_edges(graphs: Graphs) -> pd.DataFrame:
    """For each pair that anyone decided: winner, loser, n, and the winner's share p ≥ 0.5."""
    votes = Votes.of(graphs)
    share, n = votes.tally(np.ones(graphs.number, int))
    winner = np.where(share >= 0.5, votes.low, votes.high)
    loser, p = votes.low + votes.high - winner, np.maximum(share, 1 - share)
    return pd.DataFrame({"winner": winner, "loser": loser, "n": n.astype(int), "p": p})


def one_graph(winner: Ints, loser: Ints) -> Graphs:
    """A single unweighted graph, with repeated edges merged."""
    edges = np.unique(np.column_stack([winner, loser]), axis=0)
    return Graphs(1, np.zeros(len(edges), int), edges[:, 0], edges[:, 1], np.ones(len(edges)))
