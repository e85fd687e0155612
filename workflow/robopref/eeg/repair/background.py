"""The covariance of a person's EEG between its artifacts, and what follows from it."""

import numpy as np

from robopref.core.arrays import Bools, Floats

SEGMENT_S = 0.2
QUIET_SHARE = 0.4  # of the segments
RANK_TOLERANCE = 1e-8  # of the largest variance


def centred(windows: Floats) -> Floats:
    """Windows (..., times) less their means."""
    return np.asarray(windows - windows.mean(axis=-1, keepdims=True))


def usual_level(windows: Floats) -> Floats:
    """The channels' means (channels,), over the more typical half of the windows."""
    means = windows.mean(axis=-1, dtype=float)
    distances = np.linalg.norm(means - np.median(means, axis=0), axis=1)
    return np.asarray(means[distances <= np.median(distances)].mean(axis=0))


def quiet_covariance(windows: Floats, rate: float, view: Floats) -> Floats:
    """Of windows (n, channels, times), over the segments in which no channel stands out.

    Each is held against its own usual size, after the matrix `view` (channels, channels) has taken
    away the steady noise that would hide a blink.
    """
    length = min(round(SEGMENT_S * rate), windows.shape[-1])
    usable = centred(windows)[..., : windows.shape[-1] // length * length]
    segments = usable.reshape(*usable.shape[:2], -1, length).swapaxes(1, 2)
    segments = segments.reshape(-1, windows.shape[1], length)
    power = np.mean((view.astype(segments.dtype) @ segments) ** 2, axis=-1)
    usual = np.quantile(power, QUIET_SHARE, axis=0)
    excess = np.max(power / np.maximum(usual, 1e-12), axis=1)
    quiet = segments[excess <= np.quantile(excess, QUIET_SHARE)]
    samples = quiet.swapaxes(0, 1).reshape(windows.shape[1], -1).astype(float)
    return np.asarray(samples @ samples.T / samples.shape[1])


def whitening(covariance: Floats) -> tuple[Floats, Floats]:
    """To unit variance (rank, channels) and back (channels, rank), within the data's own rank."""
    variances, axes = np.linalg.eigh(covariance)
    spanned = variances > RANK_TOLERANCE * variances[-1]
    axes, sizes = axes[:, spanned], np.sqrt(variances[spanned])
    return (axes / sizes).T, axes * sizes


def rebuilt(window: Floats, dead: Bools, covariance: Floats) -> Floats:
    """A window (channels, times) with its dead channels as the live ones predict them."""
    among_live = np.linalg.pinv(covariance[np.ix_(~dead, ~dead)], RANK_TOLERANCE, hermitian=True)
    mended = window.copy()
    mended[dead] = covariance[np.ix_(dead, ~dead)] @ among_live @ window[~dead]
    return mended
