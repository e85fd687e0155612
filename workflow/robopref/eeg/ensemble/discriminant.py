"""A linear discriminant whose class difference is denoised by a prior, and by other people.

With tens of trials and thousands of features, nearly all of a plain discriminant's error lies in
the estimated class difference. Brain responses are smooth and spatially simple; noise is not.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import expit, softmax

from robopref.core.arrays import Floats
from robopref.eeg.ensemble.noise import BINS, COSINES, UNKNOWN, Summary, whiten
from robopref.eeg.ensemble.pool import NOBODY, Pool

LATENCIES = (0.25, 0.4, 0.6)  # seconds: the centres of broad envelopes, weighed by the evidence
SMOOTHNESS = (0.02, 0.08)  # seconds: a response has a fast and a slow part
ENERGIES = np.geomspace(0.1, 100, 9)  # the candidates for d'²
EVOKED_SHARE = 1 / 3  # of the spatial prior, from the response common to both classes
POOL_SHARE = 0.5  # of the spatial prior, from the other people when they are many
MAX_POOLED_DPRIME = 4.0  # in d': a larger difference, often an artifact, must not drown the others'
FULL_RIDGE = 2.0  # pseudo-trials for each feature, which pull the full covariance to the banded


@dataclass(frozen=True)
class Discriminant:
    """A fitted discriminant: the whitening of `Summary`, and weights (rank, BINS)."""

    mean: Floats
    temporal: Floats
    spatial: Floats
    weights: Floats
    offset: float

    def score(self, features: Floats) -> Floats:
        """Uncalibrated log-odds of binned windows. A noisy trial is drawn toward zero."""
        white = whiten(features - self.mean, self.temporal, self.spatial)
        energy = np.maximum(np.mean(white**2, axis=(1, 2)), 0.5)
        return np.asarray((np.tensordot(white, self.weights, 2) + self.offset) / energy)

    def pattern(self) -> Floats:
        """What it responds to (Haufe et al. 2014): its weights times the noise's covariance.

        That is the denoised class difference, in microvolts (channels, BINS).
        """
        spectra = np.linalg.pinv(self.spatial) @ (self.weights @ COSINES.T).T[..., None]
        return np.asarray(spectra[..., 0].T @ np.linalg.pinv(self.temporal))


def fit_discriminant(summary: Summary, pool: Pool = NOBODY) -> Discriminant:
    """With many trials, the noise that the banded model missed is removed as well."""
    effect = posterior_difference(summary, pool).ravel()
    rows = summary.residuals.reshape(len(summary.residuals), -1).astype(float)
    ridge = FULL_RIDGE * effect.size
    if len(rows) < effect.size:  # one system, solved on its smaller side
        gram = rows @ rows.T + ridge * np.eye(len(rows))
        weights = effect - rows.T @ np.linalg.solve(gram, rows @ effect)
    else:
        weights = np.linalg.solve(rows.T @ rows / ridge + np.eye(effect.size), effect)
    weights *= 1 + len(rows) / ridge
    if summary.variance == UNKNOWN:
        weights *= _responds(summary, pool)
    offset = (summary.share - 0.5) * float(weights @ effect)
    whitening = summary.mean, summary.temporal, summary.spatial
    return Discriminant(*whitening, weights.reshape(-1, BINS), offset)


def contribution(summary: Summary) -> Pool:
    """What a labelled person gives the others. It depends on nobody else."""
    effect = summary.basis @ posterior_difference(summary, NOBODY)
    effect /= max(1, float(np.linalg.norm(effect)) / MAX_POOLED_DPRIME)
    evoked = summary.basis @ summary.evoked
    return Pool(summary.channels, np.ones(len(effect)), effect, effect @ effect.T, evoked)


def posterior_difference(summary: Summary, pool: Pool) -> Floats:
    """The whitened class difference (rank, BINS), under a space × time Gaussian-process prior.

    The prior's mean is the pool's, times a gain ~ N(1, 1). Gain, energy and latency are
    integrated out, so a pool that does not fit this person is ignored, or turned round.
    """
    basis, rank, pool = summary.basis, summary.basis.shape[1], pool.on(summary.channels)
    own = (1 - EVOKED_SHARE) * np.eye(rank) + EVOKED_SHARE * _unit(
        summary.evoked @ summary.evoked.T
    )
    people = np.maximum(pool.count, 1)
    others = _unit(basis.T @ (pool.scatter / np.sqrt(np.outer(people, people))) @ basis)
    share = POOL_SHARE * pool.count.mean() / (pool.count.mean() + 1)
    space_values, space_vectors = np.linalg.eigh((1 - share) * own + share * others)
    time_values, time_vectors = _temporal_priors()

    # On the priors' eigenvectors all entries are independent. Axes: energy, latency, space, time.
    seen = space_vectors.T @ summary.difference @ time_vectors
    expected = space_vectors.T @ basis.T @ (pool.total / people[:, None]) @ time_vectors
    shape = space_values[:, None] * time_values[:, None, :] / (rank * BINS)
    prior = ENERGIES[:, None, None, None] * shape
    precision = 1 / (prior + summary.variance)
    gain_precision = 1 + np.sum(precision * expected**2, axis=(2, 3))
    gain = (1 + np.sum(precision * expected * seen, axis=(2, 3))) / gain_precision
    fit = np.sum(np.log(precision) - precision * seen**2, axis=(2, 3))
    evidence = softmax((fit + gain**2 * gain_precision - np.log(gain_precision)) / 2)
    centre = gain[:, :, None, None] * expected
    mean = np.einsum("el,elst->lst", evidence, centre + prior * precision * (seen - centre))
    return np.asarray(space_vectors @ np.sum(mean @ time_vectors.swapaxes(1, 2), axis=0))


def _responds(summary: Summary, pool: Pool) -> float:
    """The probability that a recording shows the others' evoked response. It needs no labels."""
    template = summary.basis.T @ pool.on(summary.channels).evoked
    error = float(np.linalg.norm(template)) / np.sqrt(len(summary.residuals))
    z = max(np.sum(template * summary.evoked), 0) / max(error, 1e-300)
    return float(expit(z**2 / 2 - 3))  # a likelihood ratio, less a penalty for the free amplitude


@cache
def _temporal_priors() -> tuple[Floats, Floats]:
    """The eigenvalues and eigenvectors of a smooth kernel under each latency's envelope."""
    times = (np.arange(BINS) + 0.5) / BINS
    smooth = sum(np.exp(-0.5 * ((times[:, None] - times) / width) ** 2) for width in SMOOTHNESS)
    envelopes = [np.exp(-(np.log(times / latency) ** 2)) for latency in LATENCIES]
    values, vectors = np.linalg.eigh(
        [_unit(smooth * np.outer(envelope, envelope)) for envelope in envelopes]
    )
    return np.maximum(values, 0), vectors


def _unit(matrix: Floats) -> Floats:
    """Scaled to a mean eigenvalue of one."""
    return np.asarray(matrix * len(matrix) / max(np.trace(matrix), 1e-300))
