"""The paper's features: xDAWN-augmented covariances in their tangent space (III-A2).

They equal pyRiemann's, whose import alone takes longer than all of one participant's folds.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from robopref.core.arrays import Floats

FILTERS_PER_CLASS = 3
RANK_TOLERANCE = 1e-8  # of the largest variance; real EEG's smallest is about 1e-5
MEAN_TOLERANCE, MEAN_STEPS = 1e-4, 50


@dataclass(frozen=True)
class Augmentation:
    """xDAWN filters (6, channels), and the class means seen through them (6, times)."""

    filters: Floats
    prototypes: Floats

    def covariances(self, windows: Floats) -> Floats:
        """Of the prototypes stacked on each filtered window: (n, 12, 12)."""
        prototypes = np.broadcast_to(self.prototypes, (len(windows), *self.prototypes.shape))
        return ledoit_wolf(np.concatenate([prototypes, self.filters @ windows], axis=1))


def fit_xdawn(windows: Floats, labels: Floats) -> Augmentation:
    """Fit xDAWN (Rivet et al. 2009) to windows (n, channels, times), within the space they span.

    An average reference or ICA leaves a direction without variance, on which xDAWN's
    eigenproblem fails. Shrinking the covariance instead would hide that, but blunts the filters.
    """
    noise = np.atleast_2d(np.cov(np.hstack(list(windows)), bias=True))
    variances, axes = np.linalg.eigh(noise)
    spanned = variances > RANK_TOLERANCE * variances[-1]
    whitening = (axes[:, spanned] / np.sqrt(variances[spanned])).T
    filters, prototypes = [], []
    for label in (0, 1):
        mean = windows[labels == label].mean(axis=0)
        directions = np.linalg.eigh(np.atleast_2d(np.cov(whitening @ mean)))[1]
        strongest = directions.T[::-1][:FILTERS_PER_CLASS] @ whitening
        filters.append(strongest / np.linalg.norm(strongest, axis=1, keepdims=True))
        prototypes.append(filters[-1] @ mean)
    return Augmentation(np.vstack(filters), np.vstack(prototypes))


def ledoit_wolf(windows: Floats) -> Floats:
    """Each window's shrunk covariance (Ledoit and Wolf 2004), all at once: (..., rows, rows)."""
    rows, times = windows.shape[-2:]
    centred = windows - windows.mean(axis=-1, keepdims=True, dtype=float)
    sample = centred @ centred.swapaxes(-1, -2) / times
    target = np.trace(sample, axis1=-2, axis2=-1)[..., None, None] / rows * np.eye(rows)
    gap = ((sample - target) ** 2).sum(axis=(-2, -1))
    error = (
        ((centred**2).sum(axis=-2) ** 2).mean(axis=-1) - (sample**2).sum(axis=(-2, -1))
    ) / times
    shrinkage = np.clip(error / np.maximum(gap, 1e-300), 0, 1)[..., None, None]
    # The last term keeps the logarithm of a dead window finite.
    return np.asarray((1 - shrinkage) * sample + shrinkage * target + 1e-9 * np.eye(rows))


def frechet_mean(covariances: Floats) -> Floats:
    """The affine-invariant mean of covariances (n, rows, rows), by gradient descent.

    The step shrinks whenever the gradient fails to.
    """
    mean, step, smallest = covariances.mean(axis=0), 1.0, np.inf
    for _ in range(MEAN_STEPS):
        gradient, root = _log_map(covariances, mean).mean(axis=0), matrix_function(mean, np.sqrt)
        mean = root @ matrix_function(step * gradient, np.exp) @ root
        size = float(np.linalg.norm(gradient))
        if min(size, step) <= MEAN_TOLERANCE:
            break
        step, smallest = (
            (0.95 * step, step * size) if step * size < smallest else (step / 2, smallest)
        )
    return np.asarray(mean)


def tangent_vectors(covariances: Floats, reference: Floats) -> Floats:
    """The upper triangle of logm(R^-½ C R^-½) (equation 2): (..., rows (rows + 1) / 2)."""
    rows, columns = np.triu_indices(len(reference))
    upper = _log_map(covariances, reference)[..., rows, columns]
    return np.asarray(upper * np.where(rows == columns, 1, np.sqrt(2)), np.float32)


def matrix_function(matrices: Floats, function: Callable[[Floats], Floats]) -> Floats:
    """A function of symmetric matrices (..., rows, rows), applied to their eigenvalues."""
    values, vectors = np.linalg.eigh(matrices)
    return np.asarray((vectors * function(values)[..., None, :]) @ vectors.swapaxes(-1, -2))


def _log_map(covariances: Floats, reference: Floats) -> Floats:
    whitening = matrix_function(reference, lambda values: values**-0.5)
    return matrix_function(whitening @ covariances @ whitening, np.log)
