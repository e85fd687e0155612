"""The last seconds of an EEG stream, with their time stamps."""

import threading
from dataclasses import dataclass

import numpy as np

from robopref.core.arrays import Floats
from robopref.core.errors import InputError
from robopref.study.recordings.clock import read_clock

KEPT_S = 20


@dataclass(frozen=True)
class Stretch:
    """Samples (channels, times) that were recorded without a break, and when."""

    volts: Floats
    times: Floats


class Buffer:
    """One thread adds to it, and others read."""

    def __init__(self, channels: list[str], rate: float) -> None:
        self.channels, self.rate = channels, rate
        self._chunks: list[tuple[Floats, Floats]] = []
        self._arrival = threading.Condition()

    @property
    def newest(self) -> float:
        """The time of the last sample."""
        with self._arrival:
            return float(self._chunks[-1][1][-1]) if self._chunks else -np.inf

    def add(self, volts: Floats, stamps: Floats) -> None:
        """Take samples (channels, times)."""
        with self._arrival:
            kept = [chunk for chunk in self._chunks if chunk[1][-1] > stamps[-1] - KEPT_S]
            self._chunks = [*kept, (volts, stamps)]
            self._arrival.notify_all()

    def wait_for(self, time: float, seconds: float) -> None:
        """Return when the samples up to `time` are in, or after so many seconds."""
        with self._arrival:
            self._arrival.wait_for(lambda: self.newest >= time, seconds)

    def stretch(self, until: float) -> Stretch | None:
        """The last unbroken stretch up to a time, if the stream has kept its rate.

        Jitter and lost samples are treated as when a recording is read.
        """
        with self._arrival:
            chunks = self._chunks
        stamps = np.concatenate([[], *(own for _, own in chunks)])
        if (last := int(np.sum(stamps <= until))) < self.rate:
            return None
        try:
            clock = read_clock("The EEG stream", stamps[:last], self.rate)
        except InputError:
            return None
        grid = np.arange(max(clock.breaks, default=0), clock.places[-1] + 1)
        received = np.hstack([own for own, _ in chunks])[:, :last]
        volts = np.array([np.interp(grid, clock.places, channel) for channel in received])
        stretch = Stretch(volts, np.interp(grid, clock.places, clock.times))
        return stretch if len(grid) >= self.rate else None
