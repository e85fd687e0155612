"""Preferences as half-spaces: a person's ideal point is nearer the item that they prefer."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from robopref.arrays import Bools, Floats, Ints
from robopref.group.graphs import Graphs
from robopref.group.space import NEGLIGIBLE


def bisectors(space: Floats, winner: Ints, loser: Ints) -> tuple[Floats, Floats, Bools]:
    """The half-spaces aᵀx ≤ b, with a = x² - x¹ and b = aᵀ(x¹ + x²)/2, scaled to ‖a‖₂ = 1.

    Two items in one place have no bisector: the last array says which pairs have one.
    """
    gaps = space[loser] - space[winner]
    lengths = np.linalg.norm(gaps, axis=1)
    apart = lengths > NEGLIGIBLE
    normals = gaps[apart] / lengths[apart, None]
    return normals, np.sum(normals * (space[winner] + space[loser])[apart], axis=1) / 2, apart


@dataclass(frozen=True)
class Polytopes:
    """`number` polytopes in q dimensions: row i says normals[i] · x[owner[i]] ≤ offsets[i]."""

    number: int
    owner: Ints
    normals: Floats
    offsets: Floats
    weights: Floats

    @classmethod
    def of(cls, graphs: Graphs, space: Floats) -> "Polytopes":
        """One polytope for each graph, among items at the coordinates `space`."""
        normals, offsets, apart = bisectors(space, graphs.winner, graphs.loser)
        return cls(graphs.number, graphs.owner[apart], normals, offsets, graphs.weight[apart])

    @property
    def dimensions(self) -> int:
        """q."""
        return int(self.normals.shape[1])

    def select(self, chosen: Bools) -> "Polytopes":
        """Some of the polytopes, numbered afresh."""
        rows, numbers = chosen[self.owner], np.cumsum(chosen) - 1
        parts = self.normals[rows], self.offsets[rows], self.weights[rows]
        return Polytopes(int(chosen.sum()), numbers[self.owner[rows]], *parts)

    def matrix(self) -> sparse.csr_array:
        """A, such that A @ x.ravel() has every row's aᵀx for the points x (number, q)."""
        rows, q = self.normals.shape
        columns = self.owner[:, None] * q + np.arange(q)
        parts = self.normals.ravel(), columns.ravel(), q * np.arange(rows + 1)
        return sparse.csr_array(parts, shape=(rows, self.number * q))

    def total(self, values: Floats | Bools) -> Floats:
        """The sum of a value over each polytope's rows."""
        return np.bincount(self.owner, values, self.number).astype(float)
