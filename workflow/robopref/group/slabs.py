"""The least deviation α that the population's split answers demand (swarm paper, III-E).

A pair is a bisector of unit normal, and the share p of n people on its near side. Its slab is
written as two sides, each seen from the item that it leans toward.
"""

import cvxpy as cp
import numpy as np
from scipy.special import ndtri

from robopref.core.arrays import Bools, Floats
from robopref.group.centres import violation
from robopref.group.halfspaces import Polytopes
from robopref.group.solver import minimise

Z = 1.96
FIRST_SIDES = 32


def side_width(p: Floats, n: Floats) -> Floats:
    """max(0, -Φ⁻¹(p⁻)): how far, in α, the mean may lie beyond the bisector from an item that a
    share p prefers. For 1 - p it is the paper's Φ⁻¹(p⁺). An infinite width bounds nothing.
    """
    with np.errstate(divide="ignore"):
        return np.asarray(np.maximum(0, -ndtri(np.maximum(0, p - Z / np.sqrt(4 * n)))))


def slabs(normals: Floats, offsets: Floats, p: Floats, n: Floats) -> tuple[Floats, float, float]:
    """Minimise α subject to -αΦ⁻¹(p⁺) ≤ aᵀx - b ≤ α max(0, -Φ⁻¹(p⁻)): x, α and the violation.

    Only the sides of clear majorities do not widen with α. If those contradict each other, they
    are relaxed by the least violation, weighted by the majorities' strength 2p - 1.
    """
    normals, offsets, widths, weights = _sides(normals, offsets, p[None], n[None])
    x, alpha = _solve(normals, offsets, widths, weights, np.isfinite(widths), unique=True)
    beyond = np.maximum(0, normals @ x[0] - offsets)
    return x[0], float(alpha[0]), float(np.sum((weights * beyond)[widths == 0]))


def alphas(normals: Floats, offsets: Floats, p: Floats, n: Floats, near: Floats) -> Floats:
    """α for each row of p and n (cohorts, pairs), whose means are expected `near` a point.

    Few sides matter. Each program starts with those tightest at that point and takes in those
    that its solution breaks, until there are none: the solution is then the whole program's.
    """
    normals, offsets, widths, weights = _sides(normals, offsets, p, n)
    x, alpha = np.tile(near, (len(p), 1)), np.zeros(len(p))
    taken, more = np.zeros(widths.shape, bool), FIRST_SIDES
    finite, unsettled = np.isfinite(widths), np.ones(len(p), bool)
    spans = np.where(finite, widths, 0)
    while True:
        beyond = x @ normals.T - offsets - alpha[:, None] * spans
        beyond = np.where(finite & ~taken, beyond / (spans + 0.1), -np.inf)
        if taken.any():
            unsettled = (beyond > 1e-7).any(axis=1)
        if not unsettled.any() or not finite.any():
            return alpha
        cut = -np.partition(-beyond, min(more, len(offsets)) - 1)[:, min(more, len(offsets)) - 1]
        taken |= finite & (beyond >= cut[:, None]) & unsettled[:, None]
        parts = widths[unsettled], weights[unsettled], taken[unsettled]
        x[unsettled], alpha[unsettled] = _solve(normals, offsets, *parts)
        more *= 4


def _sides(
    normals: Floats, offsets: Floats, p: Floats, n: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    shares = np.hstack([p, 1 - p])
    widths = side_width(shares, np.hstack([n, n]))
    return np.vstack([normals, -normals]), np.r_[offsets, -offsets], widths, 2 * shares - 1


def _solve(
    normals: Floats,
    offsets: Floats,
    widths: Floats,
    weights: Floats,
    taken: Bools,
    unique: bool = False,
) -> tuple[Floats, Floats]:
    """One program for each row of `taken` (cohorts, sides): the means and the α."""
    cohort, side = np.nonzero(taken)
    sides = Polytopes(len(taken), cohort, normals[side], offsets[side], weights[taken])
    if not len(side):
        return np.zeros((sides.number, sides.dimensions)), np.zeros(sides.number)
    x, alpha = cp.Variable(sides.number * sides.dimensions), cp.Variable(sides.number)
    clear = widths[taken] == 0
    stages = [violation(sides.keep(clear), x)] if clear.any() else []
    soft, rows = sides.keep(~clear), [-alpha]
    if not clear.all():
        room = cp.multiply(widths[taken][~clear], alpha[soft.owner])
        rows += [soft.matrix() @ x - soft.offsets - room]
    minimise([*stages, (np.ones(alpha.size) @ alpha, rows)], shortest=x if unique else None)
    return np.reshape(x.value, (sides.number, -1)), np.maximum(alpha.value, 0)
