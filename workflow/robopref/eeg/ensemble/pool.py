"""Sums over participants, aligned by channel name and by time, so that pooling's cost is linear."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from robopref.core.arrays import Floats
from robopref.eeg.ensemble.induced import BANDS, wavelet_times


@dataclass(frozen=True)
class Pool:
    """Sums of denoised class differences D (channels, columns), each in its own whitened units."""

    channels: list[str]
    columns: list[str]
    count: Floats  # (channels, columns): how many people have the entry
    total: Floats  # Σ D
    evoked: Floats  # the sum of the responses common to both classes; zero in the power's columns
    spatial: Floats  # (channels, channels): Σ D Dᵀ, of the waveform
    temporal: Floats  # (columns, columns): Σ Dᵀ D

    def on(self, channels: list[str], columns: list[str]) -> "Pool":
        """The same sums on other channels and columns; those that nobody has hold zeros."""
        if (channels, columns) == (self.channels, self.columns):
            return self
        rows, times = _selection(channels, self.channels), _selection(columns, self.columns)
        sums = (rows @ part @ times.T for part in (self.count, self.total, self.evoked))
        scatters = rows @ self.spatial @ rows.T, times @ self.temporal @ times.T
        return Pool(channels, columns, *sums, *scatters)  # type: ignore[call-arg]

    def __add__(self, other: "Pool") -> "Pool":
        channels = list(dict.fromkeys(self.channels + other.channels))
        columns = list(dict.fromkeys(self.columns + other.columns))
        a, b = self.on(channels, columns), other.on(channels, columns)
        sums = a.count + b.count, a.total + b.total, a.evoked + b.evoked
        return Pool(channels, columns, *sums, a.spatial + b.spatial, a.temporal + b.temporal)


_EMPTY = np.zeros((0, 0))
NOBODY = Pool([], [], _EMPTY, _EMPTY, _EMPTY, _EMPTY, _EMPTY)


def column_names(centres: Floats) -> list[str]:
    """Names for the columns of the features of a window with these bins."""
    power = [f"{band[0]} Hz, {time:g} s" for band in BANDS for time in wavelet_times(centres)]
    return [f"{time:g} s" for time in centres] + power


def leave_one_out(pools: Sequence[Pool]) -> list[Pool]:
    """For each, the sum of all the others. Nothing is subtracted, so not even rounding leaks."""
    before = list(accumulate(pools, initial=NOBODY))
    after = list(accumulate(reversed(pools), initial=NOBODY))[::-1]
    return [before[index] + after[index + 1] for index in range(len(pools))]


def _selection(wanted: list[str], held: list[str]) -> Floats:
    return np.asarray(np.array(wanted, dtype=str)[:, None] == np.array(held, dtype=str), float)
