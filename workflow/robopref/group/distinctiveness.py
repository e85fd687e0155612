"""How far each person must stand from one shared reference point (swarm paper, III-D)."""

import cvxpy as cp
import numpy as np

from robopref.core.arrays import Bools, Floats, Ints
from robopref.group.centres import batches, violation
from robopref.group.halfspaces import Polytopes
from robopref.group.solver import minimise

MOST_ROWS = 200_000  # in one program


def distinctiveness(
    polytopes: Polytopes, people: Ints, inconsistent: Bools
) -> tuple[Floats, Floats]:
    """Minimise Σₖ ‖zᵏ‖₁ subject to aᵢᵏᵀ(x + zᵏ) ≤ bᵢᵏ: each ‖zᵏ‖₁, and the reference x.

    `people[k]` share polytope k. One empty polytope would make the program infeasible for all, so
    the `inconsistent` are first held to the points that violate their own answers least.

    Past `MOST_ROWS`, x is that of an even sample of the people. Their distances from it are then
    separate programs.
    """
    if (stride := -(-len(polytopes.owner) // MOST_ROWS)) <= 1:
        return _distances(polytopes, people, inconsistent)
    drawn = np.diff(np.cumsum(people) // stride, prepend=0)
    _, x = _distances(polytopes.select(drawn > 0), drawn[drawn > 0], inconsistent[drawn > 0])
    parts = [
        _distances(polytopes.select(batch), np.ones(batch.sum(), int), inconsistent[batch], x)[0]
        for batch in batches(polytopes)
    ]
    return np.concatenate(parts), x


def _distances(
    polytopes: Polytopes, people: Ints, inconsistent: Bools, reference: Floats | None = None
) -> tuple[Floats, Floats]:
    number, q = polytopes.number, polytopes.dimensions
    if not len(polytopes.owner):
        return np.zeros(number), np.zeros(q)
    x = cp.Variable(q) if reference is None else cp.Constant(reference)
    points, size = cp.Variable(number * q), cp.Variable(number * q)
    z, counts = points - x[np.tile(np.arange(q), number)], np.repeat(people, q)
    relaxed, strict = (
        polytopes.keep(subset[polytopes.owner]) for subset in (inconsistent, ~inconsistent)
    )
    stages, rows = [], [z - size, -z - size]
    if len(relaxed.owner):
        stages += [violation(relaxed, points)]
    if len(strict.owner):
        rows += [strict.matrix() @ points - strict.offsets]
    shortest = cp.hstack([cp.multiply(np.sqrt(counts), z), x]) if reference is None else None
    minimise([*stages, (counts @ size, rows)], shortest)
    return np.abs(z.value).reshape(number, q).sum(axis=1), np.array(x.value)
