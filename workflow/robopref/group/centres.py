"""Chebyshev centres: the middle of the largest ball inside each polytope (swarm paper, III-C).

Many people's programs are solved as one, since they share no variable.
"""

from collections.abc import Iterator

import cvxpy as cp
import numpy as np
import pandas as pd

from robopref.core.arrays import Bools, Floats
from robopref.group.extent import extents
from robopref.group.graphs import Graphs
from robopref.group.halfspaces import Polytopes
from robopref.group.solver import FAR, Stage, minimise

BOUNDED, UNBOUNDED, INCONSISTENT = "bounded", "unbounded", "inconsistent"
SMALLEST_RADIUS = 1e-7
ROWS_AT_ONCE = 10_000  # enough to pay for compiling a program, few enough to stay in the cache


def space_bound(space: Floats) -> float:
    """The half-width of the box that stands in for a polytope's missing sides."""
    return float(np.abs(space).max() + 1)


def chebyshev_centres(polytopes: Polytopes, bound: float | Floats) -> tuple[pd.DataFrame, Floats]:
    """Each polytope's region, radius and violation, and its centre (number, q)."""
    bounds = np.broadcast_to(bound, polytopes.number)
    parts = [_centres(polytopes.select(batch), bounds[batch]) for batch in batches(polytopes)]
    tables, centres = zip(*parts, strict=True)
    return pd.concat(tables, ignore_index=True), np.vstack(centres)


def batches(polytopes: Polytopes) -> Iterator[Bools]:
    """Runs of polytopes that are solved together, in order."""
    batch = np.cumsum(polytopes.total(np.ones(len(polytopes.owner))) + 1) // ROWS_AT_ONCE
    return (batch == number for number in np.unique(batch))


def centre_of(graph: Graphs, space: Floats) -> Floats:
    """The centre of a single graph's polytope."""
    return np.asarray(chebyshev_centres(Polytopes.of(graph, space), space_bound(space))[1][0])


def violation(polytopes: Polytopes, x: cp.Variable) -> Stage:
    """Minimise Σ wᵢsᵢ subject to aᵢᵀx ≤ bᵢ + sᵢ‖aᵢ‖₂ and s ≥ 0, over the flattened points x."""
    slack = cp.Variable(len(polytopes.owner))
    return polytopes.weights @ slack, [polytopes.matrix() @ x - slack - polytopes.offsets, -slack]


def _centres(polytopes: Polytopes, bounds: Floats) -> tuple[pd.DataFrame, Floats]:
    reach, unbounded, holds_any_ball = extents(polytopes)
    centres = np.zeros((polytopes.number, polytopes.dimensions))
    radii, violations = np.zeros((2, polytopes.number))
    if (filled := np.isfinite(reach)).any():
        # The box reaches well into a polytope that lies far out. A strip has a largest ball of its
        # own, and gets a far larger box in case its sides are not quite parallel.
        box = np.maximum(bounds, 1.1 * reach + 1)
        half_widths = np.select([holds_any_ball, unbounded], [box, FAR * box], np.inf)
        centres[filled], radii[filled] = _largest_balls(
            polytopes.select(filled), half_widths[filled], np.maximum(1, reach[filled] / FAR)
        )
    if (empty := radii == 0).any():
        centres[empty], violations[empty] = _least_violation(polytopes.select(empty))
    region = np.select([empty, unbounded], [INCONSISTENT, UNBOUNDED], BOUNDED)
    table = {"region": region, "radius": radii, "violation": violations}
    return pd.DataFrame(table), centres


def _largest_balls(
    polytopes: Polytopes, half_widths: Floats, units: Floats
) -> tuple[Floats, Floats]:
    """Maximise r subject to aᵀx + r‖a‖₂ ≤ b. Of equal balls, take the one nearest the origin.

    Each polytope is solved in its own unit, so that one far out costs the others no accuracy.
    """
    x, r = cp.Variable((polytopes.number, polytopes.dimensions)), cp.Variable(polytopes.number)
    rows = []
    if len(owner := polytopes.owner):
        offsets = polytopes.offsets / units[owner]
        rows += [polytopes.matrix() @ cp.vec(x, order="C") + r[owner] - offsets]
    if len(boxed := np.flatnonzero(np.isfinite(half_widths))):
        room = ((half_widths / units)[boxed] - r[boxed])[:, None]
        rows += [x[boxed] - room, -x[boxed] - room]
    minimise([(-np.ones(r.size) @ r, rows)], shortest=x)
    centres, radii = x.value * units[:, None], r.value * units
    # Only a ball that really fits counts: rounding can open a crack between far, thin sides.
    np.minimum.at(radii, owner, polytopes.room(centres))
    return centres, np.where(radii < SMALLEST_RADIUS * units, 0, radii)


def _least_violation(polytopes: Polytopes) -> tuple[Floats, Floats]:
    x = cp.Variable(polytopes.number * polytopes.dimensions)
    minimise([violation(polytopes, x)], shortest=x)
    points = np.reshape(x.value, (polytopes.number, -1))
    return points, polytopes.total(polytopes.weights * np.maximum(0, -polytopes.room(points)))
