"""Preference graphs (swarm paper, II-B): an edge runs from the preferred item to the other."""

from dataclasses import dataclass
from itertools import islice, pairwise

import networkx as nx
import numpy as np
import pandas as pd

from robopref.arrays import Floats, Ints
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
        return [
            slice(*ends) for ends in pairwise(np.searchsorted(self.owner, range(self.number + 1)))
        ]

    def select(self, owners: Ints) -> "Graphs":
        """Some of the graphs, numbered afresh in the order given."""
        starts, stops = np.searchsorted(self.owner, [owners, owners + 1])
        owner = np.repeat(np.arange(len(owners)), stops - starts)
        rows = starts[owner] + np.arange(len(owner)) - np.searchsorted(owner, owner)
        return Graphs(len(owners), owner, self.winner[rows], self.loser[rows], self.weight[rows])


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
    return Graphs(int(people.max()) + 1, person, winner, low + high - winner, np.abs(lead))


def distinct(graphs: Graphs) -> tuple[Graphs, Ints]:
    """The different graphs, in an order that ignores names, and each person's."""
    edges = np.column_stack([graphs.winner, graphs.loser, graphs.weight])
    patterns = np.array([edges[rows].tobytes() for rows in graphs.rows()], dtype=object)
    _, examples, pattern_of = np.unique(patterns, return_index=True, return_inverse=True)
    return graphs.select(examples), pattern_of


def count_cycles(graphs: Graphs) -> Ints:
    """The number of simple cycles in each graph. Consistent preferences have none."""
    edges = list(zip(graphs.winner.tolist(), graphs.loser.tolist(), strict=True))
    cycles = (nx.simple_cycles(nx.DiGraph(edges[rows])) for rows in graphs.rows())
    return np.array([sum(1 for _ in islice(found, MOST_CYCLES)) for found in cycles], dtype=int)


def population_edges(graphs: Graphs) -> pd.DataFrame:
    """For each pair that anyone decided: winner, loser, n, and the winner's share p ≥ 0.5."""
    low, high = np.minimum(graphs.winner, graphs.loser), np.maximum(graphs.winner, graphs.loser)
    votes = pd.Series(graphs.winner == low, dtype=float).groupby([low, high]).agg(["mean", "size"])
    first, second = (votes.index.get_level_values(level).to_numpy() for level in (0, 1))
    share = votes["mean"].to_numpy()
    winner = np.where(share >= 0.5, first, second)
    return pd.DataFrame(
        {
            "winner": winner,
            "loser": first + second - winner,
            "n": votes["size"].to_numpy(),
            "p": np.maximum(share, 1 - share),
        }
    )


def one_graph(winner: Ints, loser: Ints) -> Graphs:
    """A single unweighted graph, with repeated edges merged."""
    edges = np.unique(np.column_stack([winner, loser]), axis=0)
    return Graphs(1, np.zeros(len(edges), int), edges[:, 0], edges[:, 1], np.ones(len(edges)))
