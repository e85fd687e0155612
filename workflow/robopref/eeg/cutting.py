"""Cutting one filtered window out of a run."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from robopref.core.arrays import Floats
from robopref.core.errors import InputError
from robopref.eeg.filtering import apply_operator, extend, window_operator
from robopref.eeg.windows import BASELINE_S, OBSERVATION_S
from robopref.study.recordings.quality import check_finite
from robopref.study.recordings.run import Run
from robopref.study.recordings.trials import STATEMENT, Trial

RATE = 100
OBSERVATION_TIMES = np.arange(round(OBSERVATION_S * RATE)) / RATE
BASELINE_TIMES = np.arange(-round(BASELINE_S * RATE), 0) / RATE
ACROSS_A_BREAK, MARKED_BAD = "across a break in the recording", "in a span that is marked bad"
ALIGNMENTS = {"start": 0.0, "centre": 0.5, "end": 1.0}


class Cutter:
    """Windows (channels, times) of one run, band-passed and at `RATE`."""

    def __init__(self, run: Run, channels: list[str], band: Sequence[float], end: float) -> None:
        self.run, self.channels, self.band, self.end = run, channels, tuple(band), end
        check_rate(run, band)

    def statement(self, onset: float) -> Floats:
        """From the start of the baseline to `end` seconds after the onset."""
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
        matrix, offset = _operator(self.run.rate, self.band, kind, self.end)
        stretches = [self._stretch(kind, onset, offset, len(matrix)) for onset in onsets]
        return list(apply_operator(stretches, matrix))

    def _stretch(self, kind: str, onset: float, offset: int, length: int) -> Floats:
        """The samples that one window depends on."""
        if why := obstacle(self.run, kind, onset, self.end):
            raise InputError(self.run.name, f"has no {kind} window at {onset:g} s", f"It is {why}.")
        sample, edges = _sample(self.run, onset), self.run.edges
        part = np.searchsorted(edges, sample, side="right")
        low, high = int(edges[part - 1]), sample if kind == "baseline" else int(edges[part])
        start, stop = sample + offset, sample + offset + length
        low, high = max(start, low), min(stop, high)
        samples = self._read(low, high)
        if not np.isfinite(samples.sum()):  # lost samples beside the window are a break
            first, last = (math.floor(at) - low for at in extent(self.run, kind, onset, self.end))
            inside = samples[:, max(first, 0) : last + 1]
            check_finite(self.run.name, inside, self.channels, f"near {onset:.1f} s")
            lost = np.flatnonzero(~np.isfinite(samples).all(axis=0))
            begin, end = (
                lost[lost < first].max(initial=-1) + 1,
                lost[lost > last].min(initial=high - low),
            )
            samples, low, high = samples[:, begin:end], low + int(begin), low + int(end)
        return extend(samples, low - start, stop - high)

    def _read(self, start: int, stop: int) -> Floats:
        """Through blocks that are kept for a while, since a comparison's windows overlap."""
        size = len(_operator(self.run.rate, self.band, "statement", self.end)[0]) // 4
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


def window_onset(trial: Trial, alignment: str) -> float:
    """When the trial's window is timed from."""
    return (
        trial.onset if trial.kind == STATEMENT else aligned(trial.onset, trial.duration, alignment)
    )


def window_times(kind: str, end: float) -> Floats:
    """Seconds from the onset. A statement's window begins with its baseline, and stops at `end`."""
    if kind == "statement":
        return np.arange(-round(BASELINE_S * RATE), round(end * RATE)) / RATE
    return BASELINE_TIMES if kind == "baseline" else OBSERVATION_TIMES


def extent(run: Run, kind: str, onset: float, end: float) -> tuple[float, float]:
    """The first and the last sample of a window."""
    first, last = _sample(run, onset) + window_times(kind, end)[[0, -1]] * run.rate
    return first, last


def obstacle(run: Run, kind: str, onset: float, end: float) -> str:
    """Why no window can be cut here, or ""."""
    if math.isnan(onset):
        return "without an onset" if kind == "statement" else "without an onset or a duration"
    first, last = extent(run, kind, onset, end)
    if first < 0 or last >= run.edges[-1]:
        return "past an end of the recording"
    if last >= run.edges[np.searchsorted(run.edges, first, side="right")]:
        return ACROSS_A_BREAK
    return MARKED_BAD if touches(run.bad_spans, first, last) else ""


def touches(spans: Sequence[tuple[float, float]], first: float, last: float) -> bool:
    """Whether a window's samples overlap any of the spans."""
    return any(first < stop and last >= start for start, stop in spans)


def _sample(run: Run, onset: float) -> int:
    # Half-way cases all go one way, whichever side of them a format's rounding has put the onset.
    return math.floor(onset * run.rate + 0.499)


@lru_cache(maxsize=12)
def _block(cutter: Cutter, start: int, stop: int) -> Floats:
    return cutter.run.read(cutter.channels, start, stop)


@cache
def _operator(rate: float, band: tuple[float, ...], kind: str, end: float) -> tuple[Floats, int]:
    return window_operator(rate, band, window_times(kind, end))
