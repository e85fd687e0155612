"""The deviation σ of people's ideal points, of which the slabs' α is only a lower bound.

A pair is a bisector of unit normal, and the share p of n people on its near side. The model is
P = λ + (1 - 2λ) Φ((b - aᵀx)/σ), where λ is the rate of careless answers. Its parameters are
fitted as λ, 1/σ and x/σ, in which the argument of Φ is linear.
"""

import numpy as np
from scipy.special import ndtr, ndtri

from robopref.core.arrays import Floats
from robopref.group.intervals import TAIL, percentile_interval

LARGEST_LAPSE = 0.25
FIRST_LAPSES = (0.0, 0.1)  # the likelihood can have a peak at each end
WIDEST = 1e3  # a larger σ is no finite one
MOST_STEPS = 100


def spread(normals: Floats, offsets: Floats, p: Floats, n: Floats) -> float:
    """σ by maximum likelihood. NaN if there are too few pairs, or if no finite σ fits."""
    found = spreads(normals, offsets, p[None], n[None])[0]
    return float(found) if np.isfinite(found) else np.nan


def spread_interval(
    normals: Floats, offsets: Floats, p: Floats, n: Floats
) -> tuple[float, float, float]:
    """σ and its interval, where the first row of p and n is the cohort and the rest its resamples.

    λ cannot err below zero, so near zero it errs upward and σ downward, in the resamples too.
    Whenever they leave λ = 0 plausible, the interval therefore takes in that of the fit without λ.
    """
    free, careful = (spreads(normals, offsets, p, n, most) for most in (LARGEST_LAPSE, 0))
    value, low, high = percentile_interval(free[0], free[1:])
    if np.isclose(free[1:], careful[1:], rtol=1e-3).mean() > TAIL:
        high = np.maximum(high, percentile_interval(careful[0], careful[1:])[2])
    return value, low, high


def spreads(
    normals: Floats, offsets: Floats, p: Floats, n: Floats, most_lapse: float = LARGEST_LAPSE
) -> Floats:
    """σ for each row of p and n (cohorts, pairs). It is infinite where no finite one fits, and
    NaN if the pairs cannot fix it: too few, or with bisectors that all meet in one point.
    """
    design = np.column_stack([offsets, -normals])
    ranks = [
        np.linalg.matrix_rank(part, tol=1e-6) if len(part) else 0 for part in (normals, design)
    ]
    if len(design) <= ranks[1] or ranks[0] == ranks[1]:
        return np.full(len(p), np.nan)
    fits = [_fit(design, p, n, lapse, most_lapse) for lapse in FIRST_LAPSES if lapse <= most_lapse]
    losses, precisions = (np.array(part) for part in zip(*fits, strict=True))
    precision = precisions[np.argmin(losses.round(6), axis=0), np.arange(len(p))]
    return np.where(precision > 1 / WIDEST, 1 / np.maximum(precision, 1 / WIDEST), np.inf)


def _fit(design: Floats, p: Floats, n: Floats, lapse: float, most: float) -> tuple[Floats, Floats]:
    """Damped Fisher scoring, for all the cohorts at once: their losses and their 1/σ."""
    careful = ((p * n + 0.5) / (n + 1) - lapse) / (1 - 2 * lapse)
    start = ndtri(np.clip(careful, 0.01, 0.99)) @ np.linalg.pinv(design, rtol=1e-6).T
    fit = np.column_stack([np.full(len(p), lapse), start])
    loss, gradient, information = _score(design, p, n, fit)
    damping, live = np.full(len(p), 1e-3), np.arange(len(p))
    for _ in range(MOST_STEPS):
        curvature = information[live] + damping[live, None, None] * np.eye(fit.shape[1])
        pushed_out = np.where(gradient[live, 0] > 0, 0, most) == fit[live, 0]
        curvature[pushed_out, 0, 0] = 1e18  # λ stays on its bound
        trial = fit[live] - np.linalg.solve(curvature, gradient[live, :, None])[..., 0]
        trial[:, 0] = np.clip(trial[:, 0], 0, most)
        scored = _score(design, p[live], n[live], trial)
        gain = loss[live] - scored[0]
        for kept, new in zip((fit, loss, gradient, information), (trial, *scored), strict=True):
            kept[live[gain > 0]] = new[gain > 0]
        damping[live] = np.where(gain > 0, np.maximum(damping[live] / 5, 1e-6), damping[live] * 10)
        if not len(live := live[np.abs(gain) > 1e-7]):
            break
    return loss, fit[:, 1]


def _score(design: Floats, p: Floats, n: Floats, fit: Floats) -> tuple[Floats, Floats, Floats]:
    """Minus the log-likelihood, its gradient, and the Fisher information."""
    lapse, z = fit[:, :1], fit[:, 1:] @ design.T
    careful = ndtr(z)
    fitted = np.clip(lapse + (1 - 2 * lapse) * careful, 1e-9, 1 - 1e-9)
    density = (1 - 2 * lapse) * np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    slopes = np.dstack([1 - 2 * careful, density[..., None] * design])
    weighted = (slopes * (n / (fitted * (1 - fitted)))[..., None]).transpose(0, 2, 1)
    loss = -np.sum(n * (p * np.log(fitted) + (1 - p) * np.log(1 - fitted)), axis=1)
    return loss, (weighted @ (fitted - p)[..., None])[..., 0], weighted @ slopes
