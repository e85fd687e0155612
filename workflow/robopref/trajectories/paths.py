"""A logged trajectory as a function of normalised time, without the stillness at its ends."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import scipy  # which loads each of its modules on first use

from robopref.core.arrays import Floats
from robopref.core.motion import Signal

POINTS = 201
STILL_SHARE = 0.005  # of the path's size: nearer than this to an end, the robot counts as still
SMOOTHING_SECONDS = 0.4
DEGREE, STEPS_A_PIECE = 5, 4
# From rest, distance grows at most as t³, so the first r take at most this many times the next 3r.
GENTLEST_START = 1 / (4 ** (1 / 3) - 1)

Span = tuple[float, float]


@dataclass(frozen=True)
class Timing:
    """When the motion begins and ends on the log's clock, and the seconds of waiting round it.

    The waits are shorter than what the span leaves out, by the time that a gentle start takes.
    """

    span: Span
    wait_before: float
    wait_after: float
    jitter: float  # the length of the sensor's noise


def timing_of(position: Signal) -> Timing:
    """Find the motion in a log."""
    times, points = position.times, position.values
    size = float(np.linalg.norm(np.ptp(points, axis=0)))
    jitter = _jitter(points)
    radius = min(max(STILL_SHARE * size, 2.3 * jitter), 0.05 * size)
    before, wait_before = _stillness(np.diff(times), points, radius)
    after, wait_after = _stillness(np.diff(times)[::-1], points[::-1], radius)
    if times[0] + before >= times[-1] - after:
        return Timing((times[0], times[-1]), 0, 0, jitter)
    return Timing((times[0] + before, times[-1] - after), wait_before, wait_after, jitter)


def moving_span(position: Signal) -> Span:
    """When the motion begins and ends, on the signal's own clock."""
    return timing_of(position).span


def resample(signal: Signal, span: Span, points: int = POINTS) -> Floats:
    """The cubic spline through the waypoints, at even steps over the span: (points, d)."""
    times = signal.times - signal.times[0]
    wanted = np.linspace(span[0] - signal.times[0], span[1] - signal.times[0], points)
    return np.asarray(
        scipy.interpolate.CubicSpline(times, signal.values)(wanted.clip(0, times[-1]))
    )


def derivatives(signal: Signal, span: Span) -> Floats:
    """The smoothed values and their first three derivatives at even steps: (4, steps, d).

    They are those of a quintic spline fitted by least squares. Differencing the samples three
    times would return little but the sensor's noise. `steps` is a multiple of `POINTS`.
    """
    duration = span[1] - span[0]
    pieces = max(4, round(duration / SMOOTHING_SECONDS))
    steps = POINTS * -(-pieces * STEPS_A_PIECE // POINTS)
    logged = int(np.ptp(np.searchsorted(signal.times, span)))
    samples = max(steps, POINTS * -(-logged // POINTS))
    knots, design, factor = _least_squares(pieces, samples)
    weights = scipy.linalg.cho_solve_banded(
        (factor, False), design @ resample(signal, span, samples)
    )
    spline = scipy.interpolate.BSpline.construct_fast(knots, np.ascontiguousarray(weights), DEGREE)
    phase = np.linspace(0, 1, steps)
    inside = phase.clip(0.5 / pieces, 1 - 0.5 / pieces)  # at its very ends it follows the noise
    return np.stack([spline(phase), *(spline(inside, n) / duration**n for n in (1, 2, 3))])


def lengths(vectors: Floats) -> Floats:
    """The length of each vector (..., d)."""
    return np.asarray(np.sqrt(np.einsum("...i,...i", vectors, vectors)))


@lru_cache(maxsize=64)
def _least_squares(pieces: int, samples: int) -> tuple[Floats, Any, Floats]:
    """Knots on [0, 1], the basis B (splines, samples), and the banded Cholesky factor of BBᵀ."""
    knots = np.pad(np.linspace(0, 1, pieces + 1), DEGREE, mode="edge")
    design = scipy.interpolate.BSpline.design_matrix(
        np.linspace(0, 1, samples), knots, DEGREE
    ).T.tocsr()
    normal = design @ design.T
    bands = [np.pad(normal.diagonal(k), (k, 0)) for k in range(DEGREE, -1, -1)]
    return knots, design, scipy.linalg.cholesky_banded(bands)


def _stillness(intervals: Floats, points: Floats, radius: float) -> tuple[float, float]:
    """The seconds spent within `radius` of the first point, and how many of them were a wait.

    Adding up the time inside is robust to noise; the first crossing is not.
    """
    gaps = lengths(points - points[0])
    gone = int(np.argmax(gaps > 4 * radius))
    low = np.minimum(gaps[:gone], gaps[1 : gone + 1])
    rise = np.abs(np.diff(gaps[: gone + 1])) + 1e-12
    near, far = ((np.array([[radius], [4 * radius]]) - low) / rise).clip(0, 1) @ intervals[:gone]
    return near, max(0.0, near - GENTLEST_START * (far - near))


def _jitter(values: Floats) -> float:
    """The length of the sensor's noise, from third differences, in which smooth motion vanishes."""
    if len(values) < 30:
        return 0.0
    typical = np.median(np.abs(np.diff(values, n=3, axis=0)), axis=0)
    return float(np.linalg.norm(typical) / (0.6745 * np.sqrt(20)))
