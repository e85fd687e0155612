"""How tightly the population stands round its mean (swarm paper, III-E).

Each row is a bisector of unit normal, and the share p ≥ 0.5 of n people on its near side.
"""

import cvxpy as cp
import numpy as np
from scipy.optimize import minimize
from scipy.special import ndtr, ndtri

from robopref.arrays import Floats
from robopref.group.solver import minimise

Z = 1.96
LARGEST_LAPSE = 0.25


def slab_widths(p: Floats, n: Floats) -> tuple[Floats, Floats]:
    """Φ⁻¹(p⁺) and max(0, -Φ⁻¹(p⁻)): how far, in α, the mean may lie on each side of a bisector."""
    margin = Z / np.sqrt(4 * n)
    return ndtri(np.minimum(1, p + margin)), np.maximum(0, -ndtri(np.maximum(0, p - margin)))


def slabs(normals: Floats, offsets: Floats, p: Floats, n: Floats) -> tuple[Floats, float, float]:
    """Minimise α subject to -αΦ⁻¹(p⁺) ≤ aᵀx - b ≤ α max(0, -Φ⁻¹(p⁻)): x, α and the violation.

    Only the sides of clear majorities do not widen with α. If those contradict each other, they
    are relaxed by the least violation, weighted by the majorities' strength 2p - 1.
    """
    near, far = slab_widths(p, n)
    x, alpha, slack = cp.Variable(normals.shape[1]), cp.Variable(1), cp.Variable(len(p))
    rows = [-alpha, -slack]
    for sign, widths, relief in ((-1, near, np.zeros(len(p))), (1, far, far == 0)):
        if len(finite := np.flatnonzero(np.isfinite(widths))):
            beyond = sign * (normals @ x - offsets) - cp.multiply(relief.astype(float), slack)
            rows.append(beyond[finite] - widths[finite, None] @ alpha)
    weights = np.where(far == 0, 2 * p - 1, 1)
    minimise([weights @ slack, cp.sum(alpha)], rows, cp.sum_squares(x))
    return np.array(x.value), float(np.sum(alpha.value)), float(weights @ np.asarray(slack.value))


def spread(normals: Floats, offsets: Floats, p: Floats, n: Floats) -> float:
    """The deviation σ of people's ideal points, of which α is only a lower bound.

    It is fitted by maximum likelihood to P = λ + (1 - 2λ) Φ((b - aᵀx)/σ), where λ is the rate of
    careless answers. NaN if there are too few pairs, or if no finite σ explains the answers.
    """
    design = np.column_stack([offsets, -normals])  # for the parameters 1/σ and x/σ
    if len(p) <= design.shape[1]:
        return np.nan

    def loss(parameters: Floats) -> tuple[float, Floats]:
        score, lapse = design @ parameters[1:], parameters[0]
        fitted = np.clip(lapse + (1 - 2 * lapse) * ndtr(score), 1e-9, 1 - 1e-9)
        slope = n * (fitted - p) / (fitted * (1 - fitted))
        density = (1 - 2 * lapse) * np.exp(-(score**2) / 2) / np.sqrt(2 * np.pi)
        gradient = np.r_[slope @ (1 - 2 * ndtr(score)), (slope * density) @ design]
        return float(-n @ (p * np.log(fitted) + (1 - p) * np.log(1 - fitted))), gradient

    start = np.r_[0.02, np.linalg.lstsq(design, ndtri(np.clip(p, 0.02, 0.98)))[0]]
    bounds = [(0, LARGEST_LAPSE), *[(None, None)] * design.shape[1]]
    fit = minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-14)
    return float(1 / fit.x[1]) if fit.x[1] > 1e-3 else np.nan
