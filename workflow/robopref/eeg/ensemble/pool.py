"""What participants give each other: sums by channel name, so that the cost is linear."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from robopref.core.arrays import Floats
from robopref.eeg.ensemble.noise import BINS


@dataclass(frozen=True)
class Pool:
    """Sums over people, in each person's own whitened units."""

    channels: list[str]
    count: Floats  # (channels,): how many people have the channel
    total: Floats  # (channels, BINS): their denoised class differences
    scatter: Floats  # (channels, channels): of those differences
    evoked: Floats  # (channels, BINS): the response common to both classes

    def on(self, channels: list[str]) -> "Pool":
        """The same sums on other channels; one that nobody has holds zeros."""
        pick = 1.0 * (np.array(channels, dtype=str)[:, None] == np.array(self.channels, dtype=str))
        scatter = pick @ self.scatter @ pick.T
        return Pool(channels, pick @ self.count, pick @ self.total, scatter, pick @ self.evoked)

    def __add__(self, other: "Pool") -> "Pool":
        channels = sorted({*self.channels, *other.channels})
        a, b = self.on(channels), other.on(channels)
        sums = a.count + b.count, a.total + b.total, a.scatter + b.scatter, a.evoked + b.evoked
        return Pool(channels, *sums)


NOBODY = Pool([], np.zeros(0), np.zeros((0, BINS)), np.zeros((0, 0)), np.zeros((0, BINS)))


def leave_one_out(people: Sequence[Pool]) -> list[Pool]:
    """For each person, everyone else's sum. Nothing is subtracted, so not even rounding leaks.

    One recording under two names counts once, and is in the pool of neither.
    """
    distinct = {pool.total.tobytes(): pool for pool in people}
    before = list(accumulate(distinct.values(), initial=NOBODY))
    after = list(accumulate(reversed(distinct.values()), initial=NOBODY))[::-1]
    others = {key: before[index] + after[index + 1] for index, key in enumerate(distinct)}
    return [others[pool.total.tobytes()] for pool in people]
