"""Named features of a trajectory in its scene (EEG paper, III-B); see docs/trajectories.md."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import SupportsFloat

import numpy as np
import scipy  # which loads each of its modules on first use

from robopref.core.arrays import Floats
from robopref.core.motion import Obstacle, Scene, Trajectory
from robopref.trajectories.formation import formation_features
from robopref.trajectories.kinematics import kinematic_features
from robopref.trajectories.paths import Timing, derivatives, lengths, timing_of

THIRDS = ("first third", "middle third", "last third")
UP = np.array([0.0, 0.0, 1.0])
SUMMARIES: dict[str, Callable[..., Floats]] = {"mean": np.mean, "least": np.min, "peak": np.max}
GROUND = 0.001  # metres: a robot whose z stays this near zero drives, and has no reach
DECIMALS = 7  # a straight path's curvature is 0, not a rounding error that z-scoring would magnify

Features = dict[str, float]
Courses = Iterator[tuple[str, str, Floats]]  # a summary, a quantity, and its course (steps, ...)


@dataclass(frozen=True)
class Motion:
    """A trajectory from setting out to arriving, smoothed."""

    trajectory: Trajectory
    timing: Timing
    states: Floats  # (4, steps, robots, 3): position, velocity, acceleration and jerk

    @classmethod
    def of(cls, trajectory: Trajectory) -> "Motion":
        """Trim and smooth."""
        timing = timing_of(trajectory.position)
        states = derivatives(trajectory.position, timing.span)
        states = states.reshape(*states.shape[:2], -1, 3)
        # The sensor's noise round a parked robot is no path, with turns and stops.
        noise = timing.jitter / np.sqrt(states.shape[2])
        if (parked := lengths(np.ptp(states[0], axis=0)) < 4 * noise + 1e-9).any():
            states[0, :, parked] = states[0, :, parked].mean(axis=1, keepdims=True)
            states[1:, :, parked] = 0
        return cls(trajectory, timing, states)

    def own_features(self) -> Features:
        """The features that need no scene. Of several robots' own, it is the mean."""
        (start, end), robots = self.timing.span, self.states.shape[2]
        each = [kinematic_features(self.states[:, :, n], end - start) for n in range(robots)]
        features: dict[str, SupportsFloat] = {
            "duration": end - start,
            "waiting before the motion": self.timing.wait_before,
            "waiting after the motion": self.timing.wait_after,
            **{name: sum(own[name] for own in each) / robots for name in each[0]},
        }
        if robots > 1:
            features |= formation_features(*self.states[:2])
        if joints := self.trajectory.joints:
            angles, speeds = derivatives(joints, self.timing.span)[:2]
            features["mean joint speed"] = np.abs(speeds).mean()
            features["peak joint speed"] = np.abs(speeds).max()
            features |= _summarised(self._arm(angles), whole=False)
        if orientation := self.trajectory.orientation:
            quaternions = derivatives(orientation, self.timing.span)
            features |= _summarised(_attitude(*quaternions[:2]))
        return _rounded(features | _summarised(self._progress(), whole=False))

    def scene_features(self, scene: Scene) -> Features:
        """The features that the scene adds."""
        positions = self.states[0]
        features = _summarised(_surroundings(positions, scene))
        if scene.goal is not None:
            left = _distance(positions[-1] - scene.goal)
            features["final distance to the goal"] = float(left.mean())
        return _rounded(features)

    def _progress(self) -> Courses:
        yield "mean", "speed", lengths(self.states[1])
        for number, axis in enumerate("xyz"):
            yield "mean", axis, self.states[0, ..., number]

    def _arm(self, angles: Floats) -> Courses:
        names = self.trajectory.joint_names or range(1, angles.shape[1] + 1)
        for name, course in zip(names, angles.T, strict=True):
            yield "mean", f"angle of joint {name}", course
        if np.abs(self.states[0, ..., 2]).max() > GROUND:
            yield "peak", "reach", lengths(self.states[0, ..., :2])


def path_features(trajectory: Trajectory, scenes: Mapping[str, Scene]) -> dict[str, Features]:
    """For each scene, the features that it and the logged signals allow."""
    own = (motion := Motion.of(trajectory)).own_features()
    return {name: own | motion.scene_features(scene) for name, scene in scenes.items()}


def clearance(path: Floats, obstacle: Obstacle) -> Floats:
    """The distance from each point (..., 3) to the obstacle's surface; zero inside it."""
    outside = np.maximum(np.abs(path - obstacle.position) - obstacle.size / 2, 0)
    return np.asarray(np.maximum(_distance(outside) - obstacle.radius, 0))


def tilt(quaternions: Floats) -> Floats:
    """How far a carried object leans, in radians, taking it to be upright at the start."""
    turns = scipy.spatial.transform.Rotation.from_quat(quaternions, scalar_first=True).as_matrix()
    up = turns @ (UP @ turns[0])
    return np.asarray(np.arctan2(lengths(up[:, :2]), up[:, 2]))


def _distance(offsets: Floats) -> Floats:
    """Lengths of offsets (..., 3). What a floor plan gives no z for stands at every height."""
    return lengths(np.where(np.isnan(offsets), 0, offsets))


def _attitude(quaternions: Floats, rates: Floats) -> Courses:
    for name, course in (("tilt", tilt(quaternions)), ("rate of rotation", 2 * lengths(rates))):
        yield "mean", name, course
        yield "peak", name, course


def _surroundings(positions: Floats, scene: Scene) -> Courses:
    if scene.table is not None:
        yield "least", "height above the table", np.subtract(positions[..., 2], scene.table)
    if scene.goal is not None:
        yield "mean", "distance to the goal", _distance(positions - scene.goal)
    gaps = {name: clearance(positions, obstacle) for name, obstacle in scene.objects.items()}
    for name, course in gaps.items():
        yield "least", f"distance to {name}", course
    if gaps:
        yield "least", "distance to any object", np.minimum.reduce(list(gaps.values()))


def _summarised(courses: Courses, whole: bool = True) -> Features:
    """Each course over each third of the motion and, with `whole`, over all of it."""
    features = {}
    for summary, name, course in courses:
        thirds = SUMMARIES[summary](course.reshape(3, -1), axis=1)
        if whole:
            features[f"{summary} {name}"] = float(SUMMARIES[summary](thirds))
        for third, value in zip(THIRDS, thirds.tolist(), strict=True):
            features[f"{summary} {name}, {third}"] = value
    return features


def _rounded(features: Mapping[str, SupportsFloat]) -> Features:
    values = np.fromiter(features.values(), float).round(DECIMALS) + 0.0
    return dict(zip(features, values.tolist(), strict=True))
