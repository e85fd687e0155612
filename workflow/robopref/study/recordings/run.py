"""One continuous recording, whatever format it came in."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from robopref.core.arrays import Floats, Ints
from robopref.core.errors import unreadable_as

RECOPY = "Copy the recording in again, with all its files."


@dataclass
class Run:
    """An MNE recording that is read piece by piece, and what is known about it."""

    name: str
    raw: Any
    markers: list[tuple[float, str]]  # seconds from the first sample, and the code as written
    breaks: list[int] = field(default_factory=list)  # samples at which recording was resumed
    channels: dict[str, int] = field(default_factory=dict)  # EEG and eyes: standard name, index
    unused: dict[str, str] = field(default_factory=dict)  # all but the usable EEG, and why
    scale: float = 1.0

    @property
    def rate(self) -> float:
        """Samples a second."""
        return float(self.raw.info["sfreq"])

    @cached_property
    def edges(self) -> Ints:
        """Where unbroken stretches begin, and lastly where the recording ends, in samples."""
        return np.unique(np.clip([0, *self.breaks, self.raw.n_times], 0, self.raw.n_times))

    def read(self, channels: list[str], start: int, stop: int) -> Floats:
        """Microvolts (channels, stop - start)."""
        picks = np.array([self.channels[name] for name in channels])
        with unreadable_as(self.name, RECOPY):
            samples: Floats = self.raw.get_data(picks, start, stop, verbose="error")
        return samples * (1e6 * self.scale)
