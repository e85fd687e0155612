"""One continuous recording, whatever format it came in."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import mne
import numpy as np

from robopref.core.arrays import Bools, Floats, Ints
from robopref.core.errors import unreadable_as

RECOPY = "Copy the recording in again, with all its files."
CUT_SHORT = "is cut short: its size does not fit its header"
BREAK = re.compile(r"(?i)new segment.*|(.*/)?((bad|edge) )?boundary|(.*/)?bad_acq_skip")
BAD_SPAN = re.compile(r"(?i)(comment/)?bad(\b|_).*")  # MNE's BAD_ and BrainVision's Bad Interval

Marker = tuple[float, str]  # seconds from the first sample, and the code as written


@dataclass(frozen=True)
class TriggerLine:
    """A channel of marker codes, at its own rate."""

    name: str
    levels: Floats
    rate: float


@dataclass
class Run:
    """An MNE recording that is read piece by piece, and what is known about it."""

    name: str
    raw: Any
    markers: list[Marker]
    breaks: list[int] = field(default_factory=list)  # samples at which recording was resumed
    bad_spans: list[tuple[float, float]] = field(default_factory=list)  # the lab's, in samples
    channels: dict[str, int] = field(default_factory=dict)  # EEG and eyes: standard name, index
    unused: dict[str, str] = field(default_factory=dict)  # all but the usable EEG, and why
    lines: list[TriggerLine] = field(default_factory=list)  # read already, each at its own rate
    notes: list[str] = field(default_factory=list)  # on what the file holds and is not used
    scale: float = 1.0
    projection: Floats | None = None  # (all channels, all channels): the lab's pending projectors
    silent: Bools | None = None  # which of the channels that are read count as flat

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
        picks = wanted = np.array([self.channels[name] for name in channels])
        if self.projection is not None:
            picks = np.flatnonzero(self.projection[wanted].any(axis=0))
        with unreadable_as(self.name, RECOPY):
            samples: Floats = self.raw.get_data(picks, start, stop, verbose="error")
        if self.projection is not None:
            samples = self.projection[np.ix_(wanted, picks)] @ samples
        if self.silent is not None:
            samples[self.silent] = 0
        return samples * (1e6 * self.scale)


def as_run(name: str, raw: Any, annotations: Any) -> Run:
    """An MNE recording as a run, its annotations parted into markers, breaks and bad spans."""
    run = Run(name, raw, [])
    for note in annotations:
        onset, text = note["onset"] - raw.first_time, str(note["description"])
        start, stop = onset * run.rate, (onset + note["duration"]) * run.rate
        if BREAK.fullmatch(text):
            # An EEGLAB boundary's duration is that of the data cut out; a skip is still there.
            skipped = "skip" in text.casefold()
            run.breaks += [round(start + 0.25), round((stop if skipped else start) + 0.25)]
            run.bad_spans += [(start, stop)] * skipped
        elif BAD_SPAN.fullmatch(text) and (stop > start + 1.5 or "bad_" in text.casefold()):
            run.bad_spans.append((start, max(stop, start + 1)))
        else:
            run.markers.append((onset, text))
    return run


def projection(info: Any) -> Floats | None:
    """The matrix of the projectors that are not applied yet, as MNE would apply them."""
    if all(projector["active"] for projector in info["projs"]):
        return None
    identity = mne.EvokedArray(np.eye(info["nchan"]), info, verbose="error")
    return np.asarray(identity.apply_proj(verbose="error").data)
