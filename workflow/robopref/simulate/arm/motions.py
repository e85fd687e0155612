"""From RRT-Connect's waypoints to smooth, timed motions: clear ones, and ones that graze."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.interpolate import BSpline, make_interp_spline

from robopref.core.arrays import Floats
from robopref.core.motion import Signal
from robopref.simulate.arm.rrt import rrt_connect
from robopref.simulate.arm.world import JOINTS, World
from robopref.trajectories.paths import moving_span, resample

RATE = 50
SHORTEST_S, LONGEST_S = 3.0, 7.0
FASTEST_JOINT = 1.7  # radians a second
STEP, RESOLUTION = 1.5, 0.06  # radians; long steps make paths that differ widely
PLANNED_GAP, SMOOTHED_GAP, GRAZE = 0.025, 0.01, -0.004  # metres
POINTS = 120
COLUMNS = ["t", "x", "y", "z", "qw", "qx", "qy", "qz", *(f"q{joint + 1}" for joint in JOINTS)]


@dataclass(frozen=True)
class Motion:
    """A trajectory file's table, and the least gap to any thing on the way; negative if touched."""

    table: pd.DataFrame
    clearance: float

    @property
    def seconds(self) -> float:
        """How long it takes."""
        return float(self.table["t"].iloc[-1])

    @property
    def angles(self) -> Floats:
        """(samples, joints)."""
        return np.asarray(self.table[COLUMNS[-len(JOINTS) :]])

    @property
    def path(self) -> Floats:
        """The flange's positions in normalised time, as distances are measured between paths."""
        position = Signal(self.table["t"].to_numpy(), self.table[["x", "y", "z"]].to_numpy())
        return resample(position, moving_span(position))


def clear_motion(rng: np.random.Generator, world: World, ends: Floats) -> Motion:
    """A motion that touches nothing. Plans are drawn until one survives smoothing and timing."""
    while True:
        curve = _planned(rng, world, ends)
        clear = all(min(world.gaps(angles)) > SMOOTHED_GAP for angles in curve)
        if clear and (motion := _timed(rng, world, curve)):
            return motion


def grazing_motion(rng: np.random.Generator, world: World, ends: Floats) -> Motion:
    """A clear motion, drawn toward the blocked straight line until it just touches a thing."""
    while True:
        clear = _evenly(clear_motion(rng, world, ends).angles, POINTS)
        pull, low, high = np.linspace(ends[0], ends[1], POINTS) - clear, 0.0, 1.0
        for _ in range(9):
            middle = (low + high) / 2
            touches = any(world.gaps(angles)[0] < GRAZE for angles in clear + middle * pull)
            low, high = (low, middle) if touches else (middle, high)
        curve = clear + high * pull
        things, rest = np.min([world.gaps(angles) for angles in curve], axis=0)
        if things > 2 * GRAZE and rest > SMOOTHED_GAP and (motion := _timed(rng, world, curve)):
            return motion


def _planned(rng: np.random.Generator, world: World, ends: Floats) -> Floats:
    """The cubic B-spline whose control points lie along RRT-Connect's path: (POINTS, joints)."""
    waypoints = rrt_connect(
        rng, ends, world.limits, lambda at: min(world.gaps(at)) > PLANNED_GAP, STEP, RESOLUTION
    )
    control = _evenly(waypoints, 7)
    knots = np.pad(np.linspace(0, 1, len(control) - 2), 3, mode="edge")
    return _evenly(BSpline(knots, control, 3)(np.linspace(0, 1, 10 * POINTS)), POINTS)


def _evenly(points: Floats, number: int) -> Floats:
    """Points at equal steps along the broken line through `points`."""
    lengths = np.r_[0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))]
    steps = np.linspace(0, lengths[-1], number)
    return np.column_stack([np.interp(steps, lengths, axis) for axis in points.T])


def _timed(rng: np.random.Generator, world: World, curve: Floats) -> Motion | None:
    """The curve with minimum-jerk timing; None if it is too long for the joints' speed."""
    samples = 5 * round(rng.uniform(SHORTEST_S, LONGEST_S) * RATE / 5)
    phase = np.linspace(0, 1, samples + 1)
    progress = 10 * phase**3 - 15 * phase**4 + 6 * phase**5
    angles = make_interp_spline(np.linspace(0, 1, len(curve)), curve)(progress)
    if np.abs(np.diff(angles, axis=0)).max() * RATE > FASTEST_JOINT:
        return None
    poses = [world.pose(posture) for posture in angles]
    table = pd.DataFrame(np.column_stack([phase * samples / RATE, poses, angles]), columns=COLUMNS)
    return Motion(table.round(6), min(world.gaps(posture)[0] for posture in curve))
