"""Where a polytope begins, and whether it ends: three theorems of the alternative.

Each asks whether some non-negative sum of the sides makes a given vector, which is a tiny
non-negative least-squares problem.
"""

import numpy as np
from scipy.optimize import nnls

from robopref.core.arrays import Bools, Floats
from robopref.group.graphs import slices
from robopref.group.halfspaces import Polytopes

PARALLEL = 1e-7  # sides at a smaller angle never meet


def extents(polytopes: Polytopes) -> tuple[Floats, Bools, Bools]:
    """Each polytope's distance from the origin (infinite if it is empty), whether it runs off to
    infinity, and whether it widens without end on the way, so that it holds any ball.
    """
    reach = np.zeros(polytopes.number)
    unbounded, holds_any_ball = np.ones((2, polytopes.number), bool)
    with_offsets = np.column_stack([polytopes.normals, -polytopes.offsets])
    with_ones = np.column_stack([polytopes.normals, np.ones(len(polytopes.owner))])
    last = np.eye(polytopes.dimensions + 1)[-1]
    for person, rows in enumerate(slices(polytopes.owner, polytopes.number)):
        if rows.start == rows.stop:
            continue
        rest = _rest(with_offsets[rows], last)  # 1/√(1 + reach²), by Farkas, Lawson and Hanson
        reach[person] = np.sqrt(max(0, rest**-2 - 1)) if rest > PARALLEL / 100 else np.inf
        if reach[person] < np.inf and _rest(with_ones[rows], last) < PARALLEL:  # Gordan
            normals, holds_any_ball[person] = polytopes.normals[rows], False
            weights, rest = nnls(normals.T, -normals.sum(axis=0))  # Stiemke
            unbounded[person] = rest > PARALLEL or weights.max() > 1 / PARALLEL
    return reach, unbounded | _holds_a_line(polytopes), holds_any_ball


def _rest(rows: Floats, target: Floats) -> float:
    """How far the target is from the nearest non-negative sum of the rows."""
    return float(nnls(rows.T, target, maxiter=30 * len(rows))[1])


def _holds_a_line(polytopes: Polytopes) -> Bools:
    spans = np.zeros((polytopes.number, polytopes.dimensions, polytopes.dimensions))
    np.add.at(spans, polytopes.owner, polytopes.normals[:, :, None] * polytopes.normals[:, None, :])
    return np.asarray(np.linalg.eigvalsh(spans)[:, 0] < PARALLEL**2)
