"""A model of the background EEG, and the class difference seen against it."""

from dataclasses import dataclass

import numpy as np
from scipy.fft import dct
from scipy.special import softmax

from robopref.core.arrays import Floats
from robopref.eeg.windows import span_of

BINS = 32  # over the window, whatever the sampling rate
SPATIAL_RIDGE = 0.03  # pseudo-samples for each channel
BAND_WIDTH = 0.5  # neighbouring frequencies share a covariance: a deviation in asinh(Hz)
BAND_RIDGE = 2.0  # pseudo-trials for each channel, which pull a band toward the broadband
RANK_TOLERANCE = 1e-8  # of the largest variance; real EEG's smallest is about 1e-5
UNKNOWN = 1e9  # the variance of a class difference that was never observed
COSINES = dct(np.eye(BINS), norm="ortho", axis=0)


@dataclass(frozen=True)
class Summary:
    """What one training set says. Arrays of shape (rank, BINS) are in whitened units."""

    channels: list[str]
    basis: Floats  # (channels, rank), orthonormal: takes whitened data back to named channels
    temporal: Floats  # (BINS, BINS)
    spatial: Floats  # (BINS, rank, channels)
    mean: Floats  # (channels, BINS), over both classes
    evoked: Floats  # `mean`, whitened
    share: float  # of class 1 in `mean`
    difference: Floats  # class 1 less class 0
    variance: float  # of each entry of `difference`
    residuals: Floats  # (trials, rank, BINS), weighted


def binned(windows: Floats, times: Floats, span: tuple[float, float] | None = None) -> Floats:
    """Windows (..., times) averaged into BINS equal parts of the span; zero past their end."""
    edges = np.linspace(*(span or span_of(times)), BINS + 1)
    starts, step = times[:, None], times[1] - times[0]
    overlap = np.maximum(np.minimum(starts + step, edges[1:]) - np.maximum(starts, edges[:-1]), 0)
    return np.asarray(windows @ (overlap / np.diff(edges)))


def summarise(features: Floats, labels: Floats | None, channels: list[str]) -> Summary:
    """Fit binned windows (trials, channels, BINS). Without labels the difference stays unknown."""
    trials = len(features)
    groups = np.zeros(trials, int) if labels is None else labels.astype(int)
    member = np.eye(groups.max() + 1)[groups]
    # Weights come before any covariance, which a single transient could swamp.
    weights = _trial_weights(features - np.median(features, axis=0))
    centred = features - np.average(features, axis=0, weights=weights)
    centred *= np.sqrt(weights)[:, None, None]
    variances, axes = np.linalg.eigh(_covariance(centred.swapaxes(1, 2), 0))
    basis = axes[:, variances >= RANK_TOLERANCE * variances[-1]]
    reduced, rank = basis.T @ features, basis.shape[1]

    # A space × time Kronecker covariance, fitted in turn with the trials' weights.
    temporal: Floats = np.eye(BINS)
    for _ in range(2):
        mass = weights @ member
        means = np.tensordot((member * weights[:, None] / mass).T, reduced, 1)
        deviations = reduced - means[groups]
        residuals = deviations * np.sqrt(weights * trials / (trials - len(mass)))[:, None, None]
        broadband = _inverse_root(_covariance((residuals @ temporal).swapaxes(1, 2), SPATIAL_RIDGE))
        temporal = _inverse_root(_covariance(broadband @ residuals, 1.0))
        weights = _trial_weights(broadband @ deviations @ temporal)

    # Drift, alpha and muscle come from different places: one spatial covariance a frequency.
    temporal = temporal @ COSINES.T
    spectra = _by_frequency(broadband @ residuals @ temporal)
    position = np.arcsinh(np.arange(BINS) / 2)
    kernel = softmax(-0.5 * ((position[:, None] - position) / BAND_WIDTH) ** 2, axis=1)
    bands = np.tensordot(kernel, spectra @ spectra.swapaxes(1, 2) / trials, 1)
    ridge = (BAND_RIDGE * rank / trials * np.sum(kernel**2, axis=1))[:, None, None]
    spatial = _inverse_root((bands + ridge * np.eye(rank)) / (1 + ridge)) @ broadband

    mean = np.tensordot(mass / trials, means, 1)
    return Summary(
        channels,
        basis,
        temporal,
        spatial @ basis.T,
        basis @ mean,
        evoked=whiten(mean[None], temporal, spatial)[0],
        share=0.5 if labels is None else float(mass[1] / trials),
        difference=whiten(means[-1:] - means[:1], temporal, spatial)[0],
        variance=UNKNOWN if labels is None else float(np.sum(1 / mass)),
        residuals=whiten(residuals, temporal, spatial).astype(np.float32),
    )


def whiten(features: Floats, temporal: Floats, spatial: Floats) -> Floats:
    """To frequencies, through each frequency's own spatial filter, and back to time."""
    return np.asarray(_by_frequency(spatial @ _by_frequency(features @ temporal)) @ COSINES)


def _by_frequency(array: Floats) -> Floats:
    return np.ascontiguousarray(array.transpose(2, 1, 0))


def _inverse_root(matrices: Floats) -> Floats:
    values, vectors = np.linalg.eigh(matrices)
    scaled = vectors / np.sqrt(np.maximum(values, 1e-12))[..., None, :]
    return np.asarray(scaled @ vectors.swapaxes(-1, -2))


def _covariance(rows: Floats, ridge: float) -> Floats:
    """Along the last axis, with `ridge` spherical pseudo-samples for each dimension."""
    rows = rows.reshape(-1, rows.shape[-1])
    number, size = rows.shape
    scatter = rows.T @ rows
    spherical = ridge * np.trace(scatter) / number * np.eye(size)
    return np.asarray((scatter + spherical) / (number + ridge * size))


def _trial_weights(residuals: Floats) -> Floats:
    """Inverse noise energy, as under Student's t, capped so that no quiet trial dominates."""
    energy = np.mean(residuals**2, axis=(1, 2))
    weights = 1 / np.maximum(energy, np.median(energy[energy > 0]) / 2 if energy.any() else 1)
    return np.asarray(weights / weights.mean())
