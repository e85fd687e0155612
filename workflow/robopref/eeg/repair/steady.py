"""Noise that lasts: in single channels, or common to all because the reference picks it up.

Noise with the scalp pattern a is best estimated as u = aᵀC⁻¹x / aᵀC⁻¹a, the part of x that nothing
else predicts. It is turned down to an ordinary size. Removing it outright would also remove the
brain signal that it hides, which a cap of few channels cannot spare.
"""

import numpy as np

from robopref.core.arrays import Floats
from robopref.eeg.repair.background import whitening

NOISY_UV, NOISY_RATIO = 15.0, 4.0  # a channel's own part exceeds both; the ratio is to the median
COMMON_UV = 12.0
WHOLE_HEAD, WHOLE_HEAD_UV = 16, 8.0  # from so many channels on, a smaller common signal counts
ORDINARY_UV = 2.0  # what is left of a common signal


def steady_repair(covariance: Floats, mend_reference: bool) -> tuple[Floats, list[int], bool]:
    """The matrix (channels, channels) that repairs windows, the noisy channels, and whether a
    common signal was turned down.
    """
    identity = np.eye(len(covariance))
    matrix, noisy = identity, []
    for _ in range(len(covariance) // 2):
        current = matrix @ covariance @ matrix.T
        own = 1 / np.maximum(np.linalg.norm(whitening(current)[0], axis=0), 1e-9)
        typical, worst = np.quantile(own, 0.5, method="lower"), int(own.argmax())
        if own[worst] < max(NOISY_UV, NOISY_RATIO * typical):
            break
        matrix = _turned_down(current, identity[worst], typical) @ matrix
        noisy.append(worst)
    current = matrix @ covariance @ matrix.T
    if common := mend_reference and _has_common_noise(current):
        matrix = matrix - (1 - ORDINARY_UV / np.sqrt(current.mean())) * matrix.mean(axis=0)
    return matrix, sorted(set(noisy)), common


def _has_common_noise(covariance: Floats) -> bool:
    """Over a whole head, the brain's signals cancel in the mean of the channels. Over a few
    electrodes they do not, and only what the channels' differences cannot predict is noise.
    """
    common = covariance.mean()  # the variance of the channels' mean
    if len(covariance) >= WHOLE_HEAD:
        return bool(common > WHOLE_HEAD_UV**2 and 2 * common > np.diag(covariance).mean())
    if len(covariance) < 2 or common < COMMON_UV**2:
        return False
    return bool(1 / np.linalg.norm(whitening(covariance)[0].sum(axis=1)) > COMMON_UV)


def _turned_down(covariance: Floats, pattern: Floats, microvolts: float) -> Floats:
    """The matrix that leaves the pattern's own part with this standard deviation."""
    whiten, colour = whitening(covariance)
    direction = whiten @ pattern
    length = np.linalg.norm(direction)
    own_part = np.outer(colour @ direction, direction @ whiten) / length**2
    return np.asarray(np.eye(len(pattern)) - (1 - microvolts * length) * own_part)
