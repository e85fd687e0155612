"""How one robot moves, wherever it is: its speed, braking, stops and turns."""

import numpy as np

from robopref.core.arrays import Floats
from robopref.trajectories.paths import POINTS, lengths

# Shares of the peak speed. Between the two nothing changes, so noise cannot count a stop twice.
STOPPED, UNDER_WAY = 0.1, 0.25
WINDOW_SECONDS = 1.0
CHORDS = 16  # for each `POINTS` steps


def kinematic_features(motion: Floats, duration: float) -> dict[str, float]:
    """From position, velocity, acceleration and jerk (4, steps, 3) at even steps of `duration`."""
    path, velocity, acceleration, _ = motion
    speed, push, jerk = lengths(motion[1:])
    heading = velocity / (speed[:, None] + 1e-12)
    sideways = lengths(acceleration - (acceleration * heading).sum(axis=1)[:, None] * heading)
    along = _sustained_acceleration(speed, duration)
    stops, stopped = _stops(speed)
    return {
        "number of stops": stops,
        "time stopped on the way": stopped * duration,
        "mean speed": speed.mean(),
        "peak speed": speed.max(),
        "starting speed": speed[0],
        "final speed": speed[-1],
        "unevenness of speed": speed.std(),
        "peak acceleration": max(along.max(), 0),
        "peak braking": max(-along.min(), 0),
        "peak sideways acceleration": sideways[speed >= STOPPED * speed.max()].max(),
        "mean squared velocity": speed @ speed / len(speed),
        "mean squared acceleration": push @ push / len(push),
        "mean squared jerk": jerk @ jerk / len(jerk),
        "peak squared jerk": jerk.max() ** 2,
        **_shape(path),
    }


def _sustained_acceleration(speed: Floats, duration: float) -> Floats:
    """The change of mean speed from one window to the next, since a momentary peak is noise."""
    step = duration / (len(speed) - 1)
    window = max(1, round(min(WINDOW_SECONDS, duration / 8) / step))
    means = np.convolve(speed, np.full(window, 1 / window), "valid")
    return np.asarray((means[window:] - means[:-window]) / (window * step))


def _stops(speed: Floats) -> tuple[int, float]:
    """The stops between setting out and arriving, and the share of the steps that they take."""
    peak = speed.max()
    going = np.flatnonzero(speed >= UNDER_WAY * peak)
    stopped = np.cumsum(speed < STOPPED * peak)[going]
    return int(np.count_nonzero(np.diff(stopped))), (stopped[-1] - stopped[0]) / len(speed)


def _shape(path: Floats) -> dict[str, float]:
    """From chords of equal length: |v × a| / |v|³ would be noise wherever the robot is slow."""
    travelled = np.concatenate([[0], np.cumsum(lengths(np.diff(path, axis=0)))])
    length = travelled[-1]
    marks = np.linspace(0, length, CHORDS * len(path) // POINTS + 1)
    chords = np.diff([np.interp(marks, travelled, axis) for axis in path.T]).T
    ways = chords / (lengths(chords)[:, None] + 1e-12)
    turns = 2 * np.arctan2(lengths(ways[1:] - ways[:-1]), lengths(ways[1:] + ways[:-1]))
    curvature = turns / marks[1] if length > 1e-6 else np.zeros(1)
    return {
        "path length": length,
        "detour": length - lengths(path[-1] - path[0]),
        "total turning": curvature.mean() * length,
        "mean curvature": curvature.mean(),
        "peak curvature": curvature.max(),
    }
