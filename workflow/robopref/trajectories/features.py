"""Named features of a trajectory in its scene (EEG paper, III-B). docs/methods.md lists them."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np
from scipy.spatial.transform import Rotation

from robopref.core.arrays import Floats
from robopref.core.motion import Obstacle, Scene, Trajectory
from robopref.trajectories.paths import derivatives, resample

THIRDS = ("first third", "middle third", "last third")
UP = np.array([0.0, 0.0, 1.0])
SUMMARIES: dict[str, Callable[[Floats], float]] = {"mean": np.mean, "least": np.min, "peak": np.max}

Courses = Iterator[tuple[str, str, Floats]]  # a summary, a quantity, and its course along the path


def path_features(
    trajectory: Trajectory, span: tuple[float, float], scenes: Mapping[str, Scene]
) -> dict[str, dict[str, float]]:
    """For each scene, the features that it and the logged signals allow."""
    path = resample(trajectory.position, span)
    velocity, acceleration, jerk = (derivatives(trajectory.position, span) ** 2).sum(axis=-1)
    own = {
        "mean squared velocity": float(velocity.mean()),
        "mean squared acceleration": float(acceleration.mean()),
        "mean squared jerk": float(jerk.mean()),
        "peak squared jerk": float(jerk.max()),
    }
    if trajectory.joints:
        speeds = np.abs(derivatives(trajectory.joints, span)[0])
        own |= {"mean joint speed": float(speeds.mean()), "peak joint speed": float(speeds.max())}
    own |= _by_thirds(_posture(trajectory, span, path))
    return {name: own | _by_thirds(_surroundings(path, scene)) for name, scene in scenes.items()}


def clearance(path: Floats, obstacle: Obstacle) -> Floats:
    """The distance from each point (..., 3) to the obstacle's surface; zero inside it."""
    outside = np.maximum(np.abs(path - obstacle.position) - obstacle.size / 2, 0)
    return np.asarray(np.maximum(np.linalg.norm(outside, axis=-1) - obstacle.radius, 0))


def tilt(quaternions: Floats) -> Floats:
    """How far a carried object leans, in radians, taking it to be upright at the start."""
    turns = Rotation.from_quat(quaternions, scalar_first=True)
    return np.asarray(np.arccos(np.clip((turns * turns[0].inv()).apply(UP) @ UP, -1, 1)))


def _by_thirds(courses: Courses) -> dict[str, float]:
    return {
        f"{summary} {name}, {third}": float(SUMMARIES[summary](part))
        for summary, name, course in courses
        for third, part in zip(THIRDS, np.split(course, 3), strict=True)
    }


def _posture(trajectory: Trajectory, span: tuple[float, float], path: Floats) -> Courses:
    for axis, course in zip("xyz", path.T, strict=True):
        yield "mean", axis, course
    yield "peak", "reach", np.linalg.norm(path[:, :2], axis=1)
    if trajectory.joints:
        for number, angles in enumerate(resample(trajectory.joints, span).T, start=1):
            yield "mean", f"angle of joint {number}", angles
    if trajectory.orientation:
        leaning = tilt(resample(trajectory.orientation, span))
        yield "mean", "tilt", leaning
        yield "peak", "tilt", leaning


def _surroundings(path: Floats, scene: Scene) -> Courses:
    if scene.table is not None:
        yield "least", "height above the table", np.subtract(path[:, 2], scene.table)
    if scene.goal is not None:
        yield "mean", "distance to the goal", np.linalg.norm(path - scene.goal, axis=1)
    gaps = {name: clearance(path, obstacle) for name, obstacle in scene.objects.items()}
    for name, course in gaps.items():
        yield "least", f"distance to {name}", course
    if len(gaps) > 1:
        yield "least", "distance to any object", np.stack(list(gaps.values())).min(axis=0)
