"""Observation feedback: how the power of the main rhythms differs between two videos.

Comparing the two windows of one comparison cancels the slow drift of band power. The eyes are
kept out twice: their directions are projected away, and nothing below 4 Hz is used.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from robopref.core.arrays import Floats

BANDS = ((4, 8), (8, 13), (13, 30))  # Hz
EYE_BAND = (0.5, 4)
COMPONENTS = 6  # the strongest sources in each band
SHRINKAGE = 0.05
MATTERS = {True: 0.1, False: 0.02}  # the prior chance that a power, or a coupling, carries signal
EFFECT = 0.05  # the prior variance of such a feature's correlation with the outcome


@dataclass(frozen=True)
class BandPower:
    """Spatial filters (bands, components, channels), and a weight for each feature."""

    filters: Floats
    weights: Floats

    def score(self, covariances: Floats) -> Floats:
        """The evidence that the first item is the better, from `band_covariances` of pairs."""
        return np.asarray(_contrasts(self.filters, covariances) @ self.weights)


def band_covariances(pairs: Floats, rate: float) -> Floats:
    """Of windows (n, 2, channels, times): (n, 2, bands, channels, channels)."""
    return np.stack([cross_covariance(pairs, pairs, rate, band) for band in BANDS], axis=2)


def cross_covariance(
    first: Floats, second: Floats, rate: float, band: tuple[float, float]
) -> Floats:
    """Between the rows of two sets of windows, within one band: (..., rows, rows)."""
    hertz = np.fft.rfftfreq(first.shape[-1], 1 / rate)
    taper, inside = np.sqrt(np.hanning(first.shape[-1])), (hertz >= band[0]) & (hertz < band[1])
    spectra, other = (np.fft.rfft(windows * taper)[..., inside] for windows in (first, second))
    return np.asarray((spectra @ other.conj().swapaxes(-1, -2)).real)


def fit_band_power(covariances: Floats, ocular: Floats, outcomes: Floats) -> BandPower:
    """Fit to training pairs. An outcome is positive as far as the first item is the better.

    `ocular` (channels, eye channels) is the EEG's covariance with the eye channels in `EYE_BAND`.
    """
    channels = covariances.shape[-1]
    eyes = np.linalg.svd(ocular, full_matrices=False)[0][:, : min(2, (channels - 1) // 3)]
    away = np.eye(channels) - eyes @ eyes.T
    cleaned = away @ covariances @ away
    power = np.trace(cleaned, axis1=-2, axis2=-1)[..., None, None]
    typical = np.median(power, axis=(0, 1))  # a noisy window counts no more than a typical one
    variances, axes = np.linalg.eigh(
        np.mean(cleaned * typical / np.maximum(power, typical), (0, 1))
    )
    kept = min(COMPONENTS, int(np.sum(variances > 1e-6 * variances[:, -1:], axis=1).min()))
    filters = (axes[..., -kept:] / np.sqrt(variances[:, None, -kept:])).swapaxes(1, 2)

    contrasts = _contrasts(filters, covariances)
    sizes = np.sqrt(np.mean(contrasts**2, axis=0)) + 1e-12
    z = outcomes @ (contrasts / sizes) / np.linalg.norm(outcomes)
    # Each feature's posterior mean, under a prior that most carry nothing.
    rows, columns = np.triu_indices(kept)
    chance = np.tile(np.where(rows == columns, MATTERS[True], MATTERS[False]), len(BANDS))
    slab = EFFECT * len(outcomes)
    matters = expit(logit(chance) + (z**2 * slab / (1 + slab) - np.log1p(slab)) / 2)
    weights = z * matters
    return BandPower(filters, weights / sizes / max(np.linalg.norm(weights), 1e-12))


def _contrasts(filters: Floats, covariances: Floats) -> Floats:
    """The first window's log-covariances less the second's: (n, features)."""
    size = filters.shape[1]
    values, vectors = np.linalg.eigh(filters @ covariances @ filters.swapaxes(1, 2))
    logarithms = (vectors * np.log(np.abs(values) + SHRINKAGE)[..., None, :]) @ vectors.swapaxes(
        -1, -2
    )
    upper = logarithms[..., *np.triu_indices(size)]
    return np.asarray((upper[:, 0] - upper[:, 1]).reshape(len(upper), -1))
