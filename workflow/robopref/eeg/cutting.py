"""Cutting one filtered window out of a run."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from robopref.core.arrays import Floats
from robopref.core.errors import InputError
from robopref.eeg.filtering import apply_operator, extend, window_operator
from robopref.eeg.windows import BASELINE_S, OBSERVATION_S, STATEMENT_S
from robopref.study.recordings.quality import check_finite
from robopref.study.recordings.run import Run

RATE = 100
STATEMENT_TIMES = np.arange(-round(BASELINE_S * RATE), round(STATEMENT_S * RATE)) / RATE
OBSERVATION_TIMES = np.arange(round(OBSERVATION_S * RATE)) / RATE
BASELINE_TIMES = STATEMENT_TIMES[STATEMENT_TIMES < 0]
TIMES = {"statement": STATEMENT_TIMES, "observation": OBSERVATION_TIMES, "baseline": BASELINE_TIMES}
ALIGNMENTS = {"start": 0.0, "centre": 0.5, "end": 1.0}


class Cutter:
    """Windows (channels, times) of one run, band-passed and at `RATE`."""

    def __init__(self, run: Run, channels: list[str], band: Sequence[float]) -> None:
        self.run, self.channels, self.band = run, channels, tuple(band)
        check_rate(run, band)

    def statement(self, onset: float) -> Floats:
        """The baseline and the second after the onset."""
        return self._cut("statement", [onset])[0]

    def baseline(self, onset: float) -> Floats:
        """The baseline as if recording had stopped at the onset.

        A zero-phase filter would otherwise smear the response back into it.
        """
        return self._cut("baseline", [onset])[0]

    def observations(
        self, onset: float, duration: float, alignments: Sequence[str]
    ) -> list[Floats]:
        """Two seconds of a video for each alignment: its start, its centre or its end."""
        return self._cut(
            "observation", [aligned(onset, duration, alignment) for alignment in alignments]
        )

    def _cut(self, kind: str, onsets: Sequence[float]) -> list[Floats]:
        matrix, offset = _operator(self.run.rate, self.band, kind)
        stretches = [self._stretch(kind, onset, offset, len(matrix)) for onset in onsets]
        windows = list(apply_operator(stretches, matrix))
        for onset, window in zip(onsets, windows, strict=True):
            check_finite(self.run.name, window, self.channels, f"near {onset:.1f} s")
        return windows

    def _stretch(self, kind: str, onset: float, offset: int, length: int) -> Floats:
        """The samples that one window depends on."""
        if why := obstacle(self.run, kind, onset):
            raise InputError(self.run.name, f"has no {kind} window at {onset:g} s", f"It is {why}.")
        sample, edges = _sample(self.run, onset), self.run.edges
        part = np.searchsorted(edges, sample, side="right")
        low, high = int(edges[part - 1]), sample if kind == "baseline" else int(edges[part])
        start, stop = sample + offset, sample + offset + length
        samples = self._read(max(start, low), min(stop, high))
        return extend(samples, max(low - start, 0), max(stop - high, 0))

    def _read(self, start: int, stop: int) -> Floats:
        """Through blocks that are kept for a while, since a comparison's windows overlap."""
        size = len(_operator(self.run.rate, self.band, "statement")[0]) // 4
        blocks = (
            _block(self, at, at + size)[:, max(start - at, 0) : stop - at]
            for at in range(start - start % size, stop, size)
        )
        return np.hstack(list(blocks))


def check_rate(run: Run, band: Sequence[float]) -> None:
    """Refuse a sampling rate that leaves the filter no room above the band."""
    if run.rate < 2.25 * band[1]:
        what = f"at {run.rate:g} Hz it cannot hold the band up to {band[1]:g} Hz"
        raise InputError(run.name, what, "Lower the upper edge of eeg.band_hz.")


def aligned(onset: float, duration: float, alignment: str) -> float:
    """When a video's window begins; NaN if that needs a duration and there is none."""
    if alignment == "start":
        return onset
    return onset + ALIGNMENTS[alignment] * (duration - OBSERVATION_S) if duration > 0 else math.nan


def obstacle(run: Run, kind: str, onset: float) -> str:
    """Why no window can be cut here, or ""."""
    if math.isnan(onset):
        return "without an onset" if kind == "statement" else "without an onset or a duration"
    first, last = _sample(run, onset) + TIMES[kind][[0, -1]] * run.rate
    if first < 0 or last >= run.edges[-1]:
        return "past an end of the recording"
    across = last >= run.edges[np.searchsorted(run.edges, first, side="right")]
    return "across a break in the recording" if across else ""


def split_baseline(samples: Floats, times: Floats) -> tuple[Floats, Floats, Floats]:
    """The statement window less the mean of any baseline, that baseline, and the window's times."""
    nudged = times + 1e-6
    before = samples[..., (nudged >= -BASELINE_S) & (nudged < 0)]
    inside = (nudged >= 0) & (nudged < STATEMENT_S)
    level = before.mean(axis=-1, keepdims=True) if before.size else 0
    return (
        np.asarray(samples[..., inside] - level, np.float32),
        before.astype(np.float32),
        times[inside],
    )


def _sample(run: Run, onset: float) -> int:
    # Half-way cases all go one way, whichever side of them a format's rounding has put the onset.
    return math.floor(onset * run.rate + 0.499)


@lru_cache(maxsize=12)
def _block(cutter: Cutter, start: int, stop: int) -> Floats:
    return cutter.run.read(cutter.channels, start, stop)


@cache
def _operator(rate: float, band: tuple[float, ...], kind: str) -> tuple[Floats, int]:
    return window_operator(rate, band, TIMES[kind])
