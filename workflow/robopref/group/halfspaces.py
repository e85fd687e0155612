"""Preferences as half-spaces: a person's ideal point is nearer the item that they prefer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from robopref.core.arrays import Bools, Floats, Ints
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


def margins(edges: Graphs, space: Floats, points: Floats) -> Floats:
    """How far each edge's own point (edges, q) lies on the winner's side of its bisector."""
    normals, offsets, apart = bisectors(space, edges.winner, edges.loser)
    found = np.zeros(len(apart))
    found[apart] = offsets - np.sum(normals * points[apart], axis=1)
    return found


def squared_distances(first: Floats, second: Floats) -> Floats:
    """From each of the points (m, q) to each of the points (n, q): (m, n)."""
    return np.asarray(cdist(first, second, "sqeuclidean"))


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

    @classmethod
    def join(cls, parts: Sequence["Polytopes"]) -> "Polytopes":
        """All the parts' polytopes, in order. Those of fewer dimensions are free in the rest."""
        starts, q = np.cumsum([0, *(p.number for p in parts)]), max(p.dimensions for p in parts)
        return cls(
            int(starts[-1]),
            np.concatenate([p.owner + start for p, start in zip(parts, starts, strict=False)]),
            np.vstack([np.pad(p.normals, [(0, 0), (0, q - p.dimensions)]) for p in parts]),
            np.concatenate([p.offsets for p in parts]),
            np.concatenate([p.weights for p in parts]),
        )

    @property
    def dimensions(self) -> int:
        """q."""
        return int(self.normals.shape[1])

    def select(self, chosen: Bools) -> "Polytopes":
        """Some of the polytopes, numbered afresh."""
        kept = self.keep(chosen[self.owner])
        return replace(kept, number=int(chosen.sum()), owner=(np.cumsum(chosen) - 1)[kept.owner])

    def keep(self, rows: Bools) -> "Polytopes":
        """The same polytopes, with only some of their sides."""
        parts = self.normals[rows], self.offsets[rows], self.weights[rows]
        return Polytopes(self.number, self.owner[rows], *parts)

    def matrix(self) -> sparse.csr_array:
        """A, such that A @ x.ravel() has every row's aᵀx for the points x (number, q)."""
        rows, q = self.normals.shape
        columns = self.owner[:, None] * q + np.arange(q)
        parts = self.normals.ravel(), columns.ravel(), q * np.arange(rows + 1)
        return sparse.csr_array(parts, shape=(rows, self.number * q))

    def room(self, points: Floats) -> Floats:
        """How far each polytope's point (number, q) lies inside each of its sides."""
        return np.asarray(self.offsets - np.sum(self.normals * points[self.owner], axis=1))

    def total(self, values: Floats | Bools) -> Floats:
        """The sum of a value over each polytope's rows."""
        return np.bincount(self.owner, values, self.number).astype(float)
