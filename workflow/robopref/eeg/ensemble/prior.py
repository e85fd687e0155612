"""The Gaussian-process prior of the class difference, and its posterior mean.

The whitened difference (channels, columns) is g M + D. M is the other participants' mean, the gain
g is N(1, 1), and D is matrix normal with the covariance energy · (space ⊗ time). The gain is
integrated out in closed form, and the energy and the choice among temporal kernels on a grid
(Rasmussen and Williams 2006, sections 2.7 and 5.2). So a pool that does not fit a person is
ignored, or reversed.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from robopref.core.arrays import Floats
from robopref.eeg.ensemble.induced import BANDS, STEP_S, wavelet_times
from robopref.eeg.ensemble.pool import NOBODY, Pool, column_names
from robopref.eeg.ensemble.summary import Summary

LATENCIES = np.array([0.25, 0.4, 0.6, 1.0, 1.6, 2.5])  # seconds: the peaks of broad envelopes
SMOOTHNESS = (0.02, 0.08)  # seconds: a response has a fast and a slow part
WAVEFORM_ENERGIES = np.geomspace(0.1, 100, 9)  # the candidates for d'²
POWER_ENERGIES = np.geomspace(0.003, 3, 7)
EVOKED_SHARE = 1 / 3  # of the spatial covariance, from the response common to both classes
POOL_SPATIAL_SHARE = 0.7  # from the other participants, when they are many
POOL_TEMPORAL_SHARE = 0.5
OWN_SHARE = 0.5  # of the spatial covariance, from a first estimate of the difference itself


@dataclass(frozen=True)
class Kernels:
    """Candidate temporal covariances, with the energies that each is tried at."""

    values: Floats  # (kernels, columns): their eigenvalues
    vectors: Floats  # (kernels, columns, columns)
    energies: Floats

    @classmethod
    def of(cls, covariances: Sequence[Floats], energies: Floats) -> "Kernels":
        """From the matrices, whose scale does not matter."""
        values, vectors = np.linalg.eigh([_unit(covariance) for covariance in covariances])
        return cls(np.maximum(values, 0), vectors, energies)


@dataclass(frozen=True)
class Prior:
    """The part of one person's prior that is the same in all their folds."""

    mean: Floats  # (channels, columns)
    evoked: Floats  # (channels, bins): the others' response common to both classes
    spatial: Floats  # (channels, channels): the others' scatter, times its share
    waveform: Kernels
    power: Kernels | None


def make_prior(channels: list[str], centres: Floats, pool: Pool = NOBODY) -> Prior:
    """For windows of these channels and bins."""
    pool, bins = pool.on(channels, column_names(centres)), len(centres)
    people, counts = pool.count.mean(), np.maximum(pool.count, 1)

    def mean_scatter(scatter: Floats, number: Floats) -> Floats:
        return _unit(scatter / np.sqrt(np.outer(number, number)))

    spatial = mean_scatter(pool.spatial, counts.max(axis=1)) * people / (people + 1)
    temporal = mean_scatter(pool.temporal[:bins, :bins], counts.max(axis=0)[:bins])
    share = POOL_TEMPORAL_SHARE * people / (people + 3)
    smooth = np.sum([_squared_exponential(centres, width) for width in SMOOTHNESS], axis=0)
    latencies = LATENCIES[: max(3, np.searchsorted(LATENCIES, 2 / 3 * centres[-1]))]
    envelopes = np.exp(-(np.log(np.maximum(centres, 0.01) / latencies[:, None]) ** 2))
    waveform = [(1 - share) * _unit(smooth * np.outer(e, e)) + share * temporal for e in envelopes]

    power = None
    if len(times := wavelet_times(centres)):  # mostly one band responds, or all do
        strengths = [*np.eye(len(BANDS)) + 0.05, np.ones(len(BANDS))]
        kernels = [np.kron(np.diag(s), _squared_exponential(times, STEP_S)) for s in strengths]
        power = Kernels.of(kernels, POWER_ENERGIES)
    return Prior(
        pool.total / counts,
        pool.evoked[:, :bins],
        POOL_SPATIAL_SHARE * spatial,
        Kernels.of(waveform, WAVEFORM_ENERGIES),
        power,
    )


def posterior_difference(summary: Summary, prior: Prior) -> Floats:
    """The denoised class difference (channels, columns), in whitened units."""
    (channels, bins), variance = summary.evoked.shape, summary.variance
    seen, evoked = summary.difference.astype(float), summary.evoked.astype(float)
    spanned = np.eye(channels) - summary.null_space @ summary.null_space.T
    own = (1 - EVOKED_SHARE) * np.eye(channels) + EVOKED_SHARE * _unit(evoked @ evoked.T)
    space = spanned @ ((1 - np.trace(prior.spatial) / channels) * own + prior.spatial) @ spanned
    waveform = seen[:, :bins], variance, spanned @ prior.mean[:, :bins], prior.waveform
    # A response has few sources: one step of empirical Bayes narrows the prior to them.
    first = posterior_mean(*waveform, space)
    space = (1 - OWN_SHARE) * space + OWN_SHARE * _unit(first @ first.T)
    parts = [posterior_mean(*waveform, space)]
    if prior.power:
        space = (np.eye(channels) + 1) / 2  # power changes in all channels alike, or in a few
        power = seen[:, bins:], variance, prior.mean[:, bins:], prior.power
        parts.append(posterior_mean(*power, space))
    return np.hstack(parts)


def posterior_mean(
    seen: Floats, variance: float, expected: Floats, kernels: Kernels, space: Floats
) -> Floats:
    """Of a matrix (channels, columns) that was `seen` in white noise of this variance."""
    space_values, space_vectors = np.linalg.eigh(space)
    # On the covariances' eigenvectors all entries are independent. Axes: energy, kernel, entry.
    count, shape = len(kernels.values), seen.shape
    seen, expected = (
        (space_vectors.T @ part @ kernels.vectors).reshape(count, -1) for part in (seen, expected)
    )
    spectrum = (np.maximum(space_values, 0)[:, None] * kernels.values[:, None]).reshape(count, -1)
    precision = 1 / (kernels.energies[:, None, None] * (spectrum / seen.shape[1]) + variance)

    def weighted(products: Floats) -> Floats:
        return np.asarray(np.einsum("ekd,kd->ek", precision, products))

    gain_precision = 1 + weighted(expected**2)
    gain = (1 + weighted(expected * seen)) / gain_precision
    fit = np.log(precision).sum(axis=2) - weighted(seen**2)
    evidence = softmax((fit + gain**2 * gain_precision - np.log(gain_precision)) / 2)
    shrinkage, pull = (
        variance * np.einsum("ek,ekd->kd", weights, precision)
        for weights in (evidence, evidence * gain)
    )
    mean = (evidence.sum(axis=0)[:, None] - shrinkage) * seen + pull * expected
    rotated = mean.reshape(count, *shape) @ kernels.vectors.swapaxes(1, 2)
    return np.asarray(space_vectors @ rotated.sum(axis=0))


def _squared_exponential(times: Floats, width: float) -> Floats:
    return np.asarray(np.exp(-0.5 * ((times[:, None] - times) / width) ** 2))


def _unit(matrix: Floats) -> Floats:
    """Scaled to a mean eigenvalue of one."""
    return np.asarray(matrix * len(matrix) / max(np.trace(matrix), 1e-300))
