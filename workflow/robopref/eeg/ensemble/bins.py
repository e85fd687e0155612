"""Time bins on one grid from the statement's onset, whatever the sampling rate and the window."""

import numpy as np

from robopref.core.arrays import Floats

BIN_RATE = 40  # Hz


def bin_edges(times: Floats) -> Floats:
    """The edges (bins + 1,) in seconds of the bins that a window with these sample times fills."""
    first, last = round(times[0] * BIN_RATE), round((2 * times[-1] - times[-2]) * BIN_RATE)
    return np.arange(first, max(last, first + 1) + 1) / BIN_RATE


def bin_centres(times: Floats) -> Floats:
    """In seconds (bins,)."""
    return np.asarray((bin_edges(times)[:-1] + 0.5 / BIN_RATE).round(6))


def averaging_matrix(times: Floats, edges: Floats) -> Floats:
    """(times, bins): the share of each bin that each sample covers."""
    starts, step = times[:, None], times[1] - times[0]
    overlap = np.minimum(starts + step, edges[1:]) - np.maximum(starts, edges[:-1])
    return np.asarray(np.maximum(overlap, 0) / np.diff(edges))


def binned(windows: Floats, times: Floats) -> Floats:
    """Windows (..., times) averaged into (..., bins)."""
    return np.asarray(windows @ averaging_matrix(times, bin_edges(times)), np.float32)
