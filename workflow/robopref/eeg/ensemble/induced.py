"""Induced theta and alpha power: the part of a response that is not phase-locked to the onset.

Negative feedback raises frontal theta (Cavanagh and Frank 2014), and a salient event lowers alpha.
Averaging cancels both, so a discriminant on the waveform cannot see them.
"""

from dataclasses import dataclass

import numpy as np

from robopref.core.arrays import Floats
from robopref.eeg.ensemble.noise import inverse_root, shrunk_covariance

BANDS = ((4, 5.5, 7), (9, 10.5, 12))  # the wavelets of theta and of alpha, in Hz
STEP_S = 0.2  # between wavelets
WIDTH_S = 0.13  # the deviation of their Gaussian envelope
CLIP = 2.5  # in standard deviations
RIDGE = 2.0  # spherical pseudo-samples for each dimension
FLOOR = 0.01  # of the background's power, which keeps the logarithm of a dead window finite


@dataclass(frozen=True)
class PowerWhitening:
    """Clips log power (channels, columns) to its usual range, then centres and whitens it."""

    low: Floats
    high: Floats
    mean: Floats
    spatial: Floats  # (channels, channels)
    temporal: Floats  # (columns, columns)

    def __call__(self, power: Floats) -> Floats:
        """Of trials (n, channels, columns)."""
        centred = np.clip(power, self.low, self.high) - self.mean
        return np.asarray(self.spatial @ centred @ self.temporal)


def wavelet_times(centres: Floats) -> Floats:
    """The multiples of `STEP_S` well inside a window of these bins. A short window has none."""
    first, last = (centres[[0, -1]] + [WIDTH_S, -WIDTH_S]) / STEP_S
    return np.asarray((np.arange(np.ceil(first), np.floor(last) + 1) * STEP_S).round(6))


def log_power(white: Floats, centres: Floats) -> Floats:
    """Of whitened trials less their mean (n, channels, bins): (n, channels, bands × times)."""
    envelopes = np.exp(-0.5 * ((centres[:, None] - wavelet_times(centres)) / WIDTH_S) ** 2)
    envelopes /= np.linalg.norm(envelopes, axis=0)
    waves = np.exp(2j * np.pi * np.multiply.outer(centres, BANDS))
    wavelets = waves[:, :, None] * envelopes[:, None, :, None]  # bins, bands, times, frequencies
    parts = np.stack([wavelets.real, wavelets.imag], axis=-1).astype(np.float32)
    squares = np.tensordot(white, parts.reshape(len(centres), -1, 2 * len(BANDS[0])), 1) ** 2
    return np.asarray(np.log(2 * squares.mean(axis=-1) + FLOOR))


def fit_power_whitening(power: Floats) -> PowerWhitening:
    """Fit a Kronecker covariance to log power (n, channels, columns), without labels."""
    middle, reach = np.median(power, axis=0), CLIP * power.std(axis=0)
    clipped = np.clip(power, middle - reach, middle + reach).astype(float)
    mean = clipped.mean(axis=0)
    spatial = inverse_root(shrunk_covariance((clipped - mean).swapaxes(1, 2), RIDGE))
    temporal = inverse_root(shrunk_covariance(spatial @ (clipped - mean), RIDGE))
    return PowerWhitening(middle - reach, middle + reach, mean, spatial, temporal)
