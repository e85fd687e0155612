"""The covariance of the background EEG, and the whitening that follows from it.

It is a Kronecker product of a spatial and a temporal covariance (de Munck et al. 2002), refined by
a spatial covariance for each frequency: drift, alpha and muscle come from different places.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import softmax

from robopref.core.arrays import Floats, Ints
from robopref.eeg.covariance import RANK_TOLERANCE, matrix_function
from robopref.eeg.ensemble.bins import BIN_RATE

SPATIAL_RIDGE = 0.03  # spherical pseudo-samples for each channel
TEMPORAL_RIDGE = 0.1  # and for each bin
STATIONARY_SAMPLES = 20.0  # pseudo-samples for each bin, from a stationary process
BAND_WIDTH = 0.5  # of the Gaussian kernel over asinh(Hz) that smooths covariances across frequency
BAND_RIDGE = 2.0  # pseudo-trials for each channel, which pull a band toward the broadband
FREQUENCY_RIDGE = 10.0  # pseudo-trials for each channel, which pull a frequency toward its band


@dataclass(frozen=True)
class Whitening:
    """A linear map that gives noise (channels, bins) unit variance, and keeps the axes' meaning."""

    mean: Floats  # (channels, bins)
    temporal: Floats  # (bins, frequencies): whitens in time, then takes the cosine transform
    spatial: Floats  # (frequencies, channels, channels)

    def __call__(self, features: Floats) -> Floats:
        """Centred and whitened trials (n, channels, bins)."""
        return self.linear(features - self.mean)

    def linear(self, features: Floats) -> Floats:
        """The map without the centring."""
        spectra = _by_frequency(self.spatial @ _by_frequency(features @ self.temporal))
        return np.asarray(spectra @ cosines(len(self.temporal)))

    def transpose(self, weights: Floats) -> Floats:
        """Weights (channels, bins) on whitened trials, as weights on the trials themselves."""
        spectra = (weights @ cosines(len(self.temporal)).T).T[:, None] @ self.spatial
        return np.asarray(spectra[:, 0].T @ self.temporal.T)

    def inverse(self, white: Floats) -> Floats:
        """A whitened response (channels, bins) in microvolts."""
        spectra = (white @ cosines(len(self.temporal)).T).T[..., None]
        unmixed = np.linalg.pinv(self.spatial, rtol=1e-5) @ spectra
        return np.asarray(unmixed[..., 0].T @ np.linalg.inv(self.temporal))


def fit_whitening(features: Floats, classes: Ints) -> tuple[Whitening, Floats, Floats]:
    """Fit to the deviations of trials (n, channels, bins) from their class means.

    Returns:
        The whitening; the trials' weights (n,); and the directions (channels, k) in which the
        data does not vary, as after an average reference, which the whitening maps to zero.
    """
    trials, _, bins = features.shape
    member, features = np.eye(classes.max() + 1)[classes], features.astype(float)
    # Weights come before any covariance, which a single transient could swamp.
    weights = _trial_weights(features - np.median(features, axis=0))
    centred = features - np.average(features, axis=0, weights=weights)
    centred *= np.sqrt(weights)[:, None, None]
    variances, axes = np.linalg.eigh(shrunk_covariance(centred.swapaxes(1, 2), 0))
    spanned = variances >= RANK_TOLERANCE * variances[-1]
    basis = axes[:, spanned]
    reduced, rank = basis.T @ features, basis.shape[1]

    temporal: Floats = np.eye(bins)
    pull = STATIONARY_SAMPLES * bins / (STATIONARY_SAMPLES * bins + trials * rank)
    for _ in range(2):  # the flip-flop algorithm (Dutilleul 1999), with the weights as a third step
        means = np.tensordot((member * weights[:, None] / (weights @ member)).T, reduced, 1)
        deviations = reduced - means[classes]
        scale = np.sqrt(weights * trials / (trials - len(means)))[:, None, None]
        rows = (scale * deviations @ temporal).swapaxes(1, 2)
        broadband = inverse_root(shrunk_covariance(rows, SPATIAL_RIDGE))
        deviations = broadband @ deviations
        covariance = shrunk_covariance(scale * deviations, TEMPORAL_RIDGE)
        temporal = inverse_root((1 - pull) * covariance + pull * _stationary(covariance))
        weights = _trial_weights(deviations @ temporal)

    temporal = temporal @ cosines(bins).T
    by_frequency = inverse_root(_frequency_covariances(scale * deviations @ temporal))
    spatial = basis @ by_frequency @ (broadband @ basis.T)
    parts = np.average(features, axis=0, weights=weights), temporal, spatial
    return Whitening(*(part.astype(np.float32) for part in parts)), weights, axes[:, ~spanned]


def shrunk_covariance(rows: Floats, ridge: float) -> Floats:
    """Along the last axis, with `ridge` spherical pseudo-samples for each dimension."""
    rows = rows.reshape(-1, rows.shape[-1])
    number, size = rows.shape
    scatter = rows.T @ rows
    spherical = ridge * np.trace(scatter) / number * np.eye(size)
    return np.asarray((scatter + spherical) / (number + ridge * size))


def inverse_root(covariances: Floats) -> Floats:
    """The symmetric whitening matrix C^-½ of each of (..., rows, rows)."""
    return matrix_function(covariances, lambda values: np.maximum(values, 1e-12) ** -0.5)


@cache
def cosines(bins: int) -> Floats:
    """The orthonormal DCT-II matrix (frequencies, bins)."""
    waves = np.cos(np.pi * np.outer(np.arange(bins), np.arange(bins) + 0.5) / bins)
    return np.asarray(waves / np.linalg.norm(waves, axis=1, keepdims=True), np.float32)


def _stationary(covariance: Floats) -> Floats:
    """A temporal covariance with its variogram averaged over equal lags.

    That is the Toeplitz structure of Sosulski and Tangermann (2022), for the window less its mean.
    The mean's own covariances stay, since subtracting a baseline makes them depend on time.
    """
    steps, variances = np.arange(len(covariance)), np.diag(covariance)
    lags, variogram = (
        np.abs(steps[:, None] - steps),
        variances[:, None] + variances - 2 * covariance,
    )
    by_lag = np.bincount(lags.ravel(), variogram.ravel()) / np.bincount(lags.ravel())
    centring = np.eye(len(steps)) - 1 / len(steps)
    averaged = covariance + centring @ (variogram - by_lag[lags]) @ centring / 2
    return matrix_function(averaged, lambda values: np.maximum(values, 0))


def _frequency_covariances(spectra: Floats) -> Floats:
    """Of whitened spectra (n, rank, frequencies), each shrunk toward its neighbours' mean."""
    trials, rank, bins = spectra.shape
    spectra = _by_frequency(spectra)
    scatters = spectra @ spectra.swapaxes(1, 2)
    position = np.arcsinh(np.arange(bins) * BIN_RATE / (2 * bins))
    kernel = softmax(-0.5 * ((position[:, None] - position) / BAND_WIDTH) ** 2, axis=1)
    ridge = (BAND_RIDGE * rank / trials * np.sum(kernel**2, axis=1))[:, None, None]
    bands = (np.tensordot(kernel / trials, scatters, 1) + ridge * np.eye(rank)) / (1 + ridge)
    return np.asarray(
        (scatters + FREQUENCY_RIDGE * rank * bands) / (trials + FREQUENCY_RIDGE * rank)
    )


def _by_frequency(array: Floats) -> Floats:
    return np.ascontiguousarray(array.transpose(2, 1, 0))


def _trial_weights(residuals: Floats) -> Floats:
    """Inverse noise energy, as under Student's t, capped so that no quiet trial dominates."""
    energy = np.mean(residuals**2, axis=(1, 2))
    weights = 1 / np.maximum(energy, np.median(energy[energy > 0]) / 2 if energy.any() else 1)
    return np.asarray(weights / weights.mean())
