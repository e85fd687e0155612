"""Each trial's own noise: a loose electrode, a blink or a clenched jaw weighs less in that trial.

A whitened trial Z (channels, bins) is taken to have a spatial covariance of its own, drawn from an
inverse Wishart distribution, which makes Z matrix-variate t (Gupta and Nagar 2000, chapter 4).
Its posterior mean is (1 - λ) s I + λ Z Zᵀ / bins, where s is the trial's robust variance. Each
moment then gets a Student's t weight from what that covariance leaves unexplained.
"""

import numpy as np
from scipy.special import softmax

from robopref.core.arrays import Floats
from robopref.eeg.ensemble.bins import BIN_RATE

WISHART_SAMPLES = 12.0  # the prior's pseudo-samples for each channel
MOMENT_S = 0.06  # the deviation of the Gaussian window over which a moment's energy is taken
MOMENT_PRIOR = 2.0  # the weight of the usual energy against the moment's own
MEDIAN_CHI_SQUARED = 0.455
SMALLEST_VARIANCE = 0.5  # so that no quiet or dead trial dominates


def precision_weighted(white: Floats) -> tuple[Floats, Floats]:
    """Whitened trials (n, channels, bins) times their own precision, and its mean (n,)."""
    white = white.astype(float)
    trials, channels, bins = white.shape
    share = bins / (bins + WISHART_SAMPLES * channels)
    variance = np.median(white.reshape(trials, channels * bins) ** 2, axis=1) / MEDIAN_CHI_SQUARED
    ridge = (1 - share) * np.maximum(variance, SMALLEST_VARIANCE)
    # (aI + bZZᵀ)⁻¹ Z = Z (aI + bZᵀZ)⁻¹, so only the smaller side is ever inverted.
    wide = white if channels <= bins else white.swapaxes(1, 2)
    size = wide.shape[1]
    own = share / bins * wide @ wide.swapaxes(1, 2)
    inverse = np.linalg.inv(own + ridge[:, None, None] * np.eye(size))
    weighted = inverse @ wide if channels <= bins else white @ inverse
    precision = (np.trace(inverse, axis1=1, axis2=2) + (channels - size) / ridge) / channels

    seconds = np.arange(bins) / BIN_RATE
    window = softmax(-0.5 * ((seconds[:, None] - seconds) / MOMENT_S) ** 2, axis=0)
    moments = (MOMENT_PRIOR + 1) / (MOMENT_PRIOR + np.mean(weighted * white, axis=1) @ window)
    return weighted * moments[:, None], precision * moments.mean(axis=1)
