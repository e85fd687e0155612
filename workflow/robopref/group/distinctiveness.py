"""How far each person must stand from one shared reference point (swarm paper, III-D)."""

import cvxpy as cp
import numpy as np

from robopref.arrays import Floats, Ints
from robopref.group.halfspaces import Polytopes
from robopref.group.solver import minimise


def distinctiveness(polytopes: Polytopes, people: Ints) -> tuple[Floats, Floats]:
    """Minimise Σₖ ‖zᵏ‖₁ subject to aᵢᵏᵀ(x + zᵏ) ≤ bᵢᵏ: each ‖zᵏ‖₁, and the reference x.

    `people[k]` share polytope k. One empty polytope would make the program infeasible for all, so
    each person is first held to the points that violate their own answers least.
    """
    number, q = polytopes.number, polytopes.dimensions
    if not len(polytopes.owner):
        return np.zeros(number), np.zeros(q)
    x, z, size = cp.Variable(q), cp.Variable(number * q), cp.Variable(number * q)
    slack, counts = cp.Variable(len(polytopes.owner)), np.repeat(people, q)
    answers = polytopes.normals @ x + polytopes.matrix() @ z - slack - polytopes.offsets
    minimise(
        [polytopes.weights @ slack, counts @ size],
        [answers, -slack, z - size, -z - size],
        cp.sum_squares(cp.multiply(np.sqrt(counts), z)) + cp.sum_squares(x),
    )
    return np.abs(z.value).reshape(number, q).sum(axis=1), np.array(x.value)
