"""A logged trajectory as a function of normalised time, without the stillness at its ends."""

import numpy as np
from scipy.interpolate import CubicSpline, make_lsq_spline

from robopref.core.arrays import Floats
from robopref.core.motion import Signal

POINTS = 201
STILL_SHARE = 0.005  # of the path's size: nearer than this to an end, the robot counts as still
SMOOTHING_SECONDS = 0.4


def moving_span(position: Signal) -> tuple[float, float]:
    """When the motion begins and ends, on the signal's own clock."""
    times = np.linspace(position.times[0], position.times[-1], max(2000, 4 * len(position.times)))
    points = np.column_stack([np.interp(times, position.times, axis) for axis in position.values.T])
    size = float(np.linalg.norm(np.ptp(points, axis=0)))
    radius = min(max(STILL_SHARE * size, 4 * _jitter(position.values)), 0.05 * size)
    step = times[1] - times[0]
    start = times[0] + step * _still_samples(points, radius)
    end = times[-1] - step * _still_samples(points[::-1], radius)
    return (start, end) if start < end else (times[0], times[-1])


def resample(signal: Signal, span: tuple[float, float], points: int = POINTS) -> Floats:
    """The cubic spline through the waypoints, at even steps over the span: (points, d)."""
    times = np.clip(np.linspace(*span, points), signal.times[0], signal.times[-1])
    spline = CubicSpline(signal.times - signal.times[0], signal.values)
    return np.asarray(spline(times - signal.times[0]))


def derivatives(signal: Signal, span: tuple[float, float]) -> Floats:
    """Velocity, acceleration and jerk at `POINTS` even steps over the span: (3, POINTS, d).

    They are those of a quintic spline fitted by least squares. Differencing the samples three
    times would return little but the sensor's noise.
    """
    duration = span[1] - span[0]
    pieces = int(np.clip(round(duration / SMOOTHING_SECONDS), 4, POINTS // 4))
    times = np.linspace(0, duration, max(POINTS, len(signal.times)))
    knots = np.pad(np.linspace(0, duration, pieces + 1), 5, mode="edge")
    spline = make_lsq_spline(times, resample(signal, span, len(times)), knots, k=5)
    margin = duration / pieces / 2  # at its very ends a fitted spline follows the noise
    inside = np.clip(np.linspace(0, duration, POINTS), margin, duration - margin)
    return np.stack([spline(inside, order) for order in (1, 2, 3)])


def _still_samples(points: Floats, radius: float) -> int:
    """How many samples stay near the first. Counting them is robust to noise; a crossing is not."""
    gaps = np.linalg.norm(points - points[0], axis=1)
    return int(np.sum(gaps[: np.argmax(gaps > 4 * radius)] < radius))


def _jitter(values: Floats) -> float:
    """The sensor's noise on one axis, from third differences, in which smooth motion vanishes."""
    if len(values) < 30:
        return 0.0
    return float(np.median(np.abs(np.diff(values, n=3, axis=0))) / (0.6745 * np.sqrt(20)))
