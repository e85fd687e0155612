"""The paper's features: xDAWN-augmented covariances in their tangent space (III-A2)."""

from dataclasses import dataclass

import numpy as np
from pyriemann.geometry.mean import mean_riemann
from pyriemann.geometry.tangentspace import tangent_space
from pyriemann.spatialfilters import Xdawn

from robopref.core.arrays import Floats
from robopref.eeg.ensemble.noise import RANK_TOLERANCE

FILTERS_PER_CLASS = 3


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
    """Fit to windows (n, channels, times), within the subspace that they really span.

    An average reference or ICA leaves a direction without variance, on which xDAWN's
    eigenproblem fails. Shrinking the covariance instead would hide that, but blunts the filters.
    """
    noise = np.atleast_2d(np.cov(np.hstack(list(windows)), bias=True))
    variances, axes = np.linalg.eigh(noise)
    spanned = variances > RANK_TOLERANCE * variances[-1]
    basis = axes[:, spanned].T
    xdawn = Xdawn(FILTERS_PER_CLASS, baseline_cov=np.diag(variances[spanned]))
    xdawn.fit(
        np.stack([basis @ windows[labels == label].mean(axis=0) for label in (0, 1)]), np.arange(2)
    )
    return Augmentation(xdawn.filters_ @ basis, xdawn.evokeds_)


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
    """The reference point of the tangent space, for covariances (n, rows, rows)."""
    return np.asarray(mean_riemann(covariances, tol=1e-4))


def tangent_vectors(covariances: Floats, reference: Floats) -> Floats:
    """The upper triangle of logm(R^-½ C R^-½) (equation 2): (..., rows (rows + 1) / 2)."""
    return np.asarray(tangent_space(covariances, reference, metric="riemann"), np.float32)
