"""Chebyshev centres: the middle of the largest ball inside each polytope (swarm paper, III-C).

Many people's programs are solved as one, since they share no variable.
"""

import cvxpy as cp
import numpy as np
import pandas as pd

from robopref.arrays import Bools, Floats
from robopref.group.halfspaces import Polytopes
from robopref.group.solver import minimise

BOUNDED, UNBOUNDED, INCONSISTENT = "bounded", "unbounded", "inconsistent"
SMALLEST_RADIUS = 1e-7
AT_ONCE = 500  # the solvers' time grows faster than a program's size


def space_bound(space: Floats) -> float:
    """The half-width of the box that stands in for a polytope's missing sides."""
    return float(np.abs(space).max() + 1)


def chebyshev_centres(polytopes: Polytopes, bound: float) -> tuple[pd.DataFrame, Floats]:
    """Each polytope's region, radius and violation, and its centre (number, q)."""
    batch = np.arange(polytopes.number) // AT_ONCE
    parts = [_centres(polytopes.select(batch == one), bound) for one in np.unique(batch)]
    return pd.concat([part[0] for part in parts], ignore_index=True), np.vstack(
        [p[1] for p in parts]
    )


def _centres(polytopes: Polytopes, bound: float) -> tuple[pd.DataFrame, Floats]:
    unbounded, holds_any_ball = _recession(polytopes)
    half_widths = np.full(polytopes.number, np.inf)
    if holds_any_ball.any():  # the box reaches at least one unit into a polytope that lies far out
        half_widths[holds_any_ball] = np.maximum(
            bound, _reach(polytopes.select(holds_any_ball)) + 1
        )
    centres, radii = _largest_balls(polytopes, half_widths)

    empty, violations = radii < SMALLEST_RADIUS, np.zeros(polytopes.number)
    if empty.any():
        centres[empty], violations[empty] = least_violation(polytopes.select(empty))
    region = np.select([empty, unbounded], [INCONSISTENT, UNBOUNDED], BOUNDED)
    table = {"region": region, "radius": np.where(empty, 0, radii), "violation": violations}
    return pd.DataFrame(table), centres


def _largest_balls(polytopes: Polytopes, half_widths: Floats) -> tuple[Floats, Floats]:
    """Maximise r subject to aᵀx + r‖a‖₂ ≤ b. Of equal balls, take the one nearest the origin."""
    x, r = cp.Variable((polytopes.number, polytopes.dimensions)), cp.Variable(polytopes.number)
    rows = []
    if len(polytopes.owner):
        rows += [polytopes.matrix() @ cp.vec(x, order="C") + r[polytopes.owner] - polytopes.offsets]
    if len(boxed := np.flatnonzero(np.isfinite(half_widths))):
        room = (half_widths[boxed] - r[boxed])[:, None]
        rows += [x[boxed] - room, -x[boxed] - room]
    minimise([-cp.sum(r)], rows, cp.sum_squares(x))
    return np.array(x.value), np.array(r.value)


def least_violation(polytopes: Polytopes) -> tuple[Floats, Floats]:
    """Minimise Σ wᵢsᵢ subject to aᵢᵀx ≤ bᵢ + sᵢ‖aᵢ‖₂ and s ≥ 0: the points, and those sums."""
    x, slack = (
        cp.Variable(polytopes.number * polytopes.dimensions),
        cp.Variable(len(polytopes.owner)),
    )
    rows = [polytopes.matrix() @ x - slack - polytopes.offsets, -slack]
    minimise([polytopes.weights @ slack], rows, cp.sum_squares(x))
    points = np.reshape(x.value, (polytopes.number, -1))
    return points, polytopes.total(polytopes.weights * np.maximum(slack.value, 0))


def _recession(polytopes: Polytopes) -> tuple[Bools, Bools]:
    """Whether each polytope runs off to infinity, and whether it widens without end on the way.

    One direction d with Ad ≤ 0 can be found that leaves every side which any direction leaves.
    """
    sides = polytopes.total(np.ones(len(polytopes.owner)))
    left: Floats = np.zeros(polytopes.number)
    if len(polytopes.owner):
        d, leaves = cp.Variable(polytopes.matrix().shape[1]), cp.Variable(len(polytopes.owner))
        rows = [polytopes.matrix() @ d + leaves, -leaves, leaves - 1, d - 1e5, -d - 1e5]
        minimise([-cp.sum(leaves)], rows)
        left = polytopes.total(np.asarray(leaves.value) > 0.5)
    spans = np.zeros((polytopes.number, polytopes.dimensions, polytopes.dimensions))
    np.add.at(spans, polytopes.owner, polytopes.normals[:, :, None] * polytopes.normals[:, None, :])
    holds_a_line = np.linalg.eigvalsh(spans)[:, 0] < 1e-12
    return (left > 0) | holds_a_line, left == sides


def _reach(polytopes: Polytopes) -> Floats:
    """How far each polytope's nearest point is from the origin, in the maximum norm."""
    if not len(polytopes.owner):
        return np.zeros(polytopes.number)
    x, reach = (
        cp.Variable((polytopes.number, polytopes.dimensions)),
        cp.Variable((polytopes.number, 1)),
    )
    inside = polytopes.matrix() @ cp.vec(x, order="C") - polytopes.offsets
    minimise([cp.sum(reach)], [inside, x - reach, -x - reach])
    return np.ravel(reach.value)
