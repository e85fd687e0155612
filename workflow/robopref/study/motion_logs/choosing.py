"""Which of a log's poses are the robots', and where they are in the outermost frame."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import scipy  # which loads each of its modules on first use

from robopref.core.arrays import Floats
from robopref.core.errors import InputError, suggest, truncated_list
from robopref.core.ids import natural
from robopref.core.motion import Signal
from robopref.study.motion_logs.headings import bare
from robopref.study.motion_logs.log import Pose, signal_of

Wanted = Mapping[str, str | Sequence[str] | None]  # the settings `topic` and `frame`
PART_OF_A_ROBOT = re.compile("link|joint|finger|wheel|marker|leg|foot|camera")


def choose_poses(poses: Sequence[Pose], wanted: Wanted) -> list[Pose]:
    """One pose, or one for each robot. Where the log leaves that open, the settings must say."""
    file, several = poses[0].file, 1
    for key in ("topic", "frame"):
        names = [given] if isinstance(given := wanted.get(key), str) else list(given or ())
        if names and any(getattr(pose, key) for pose in poses):
            poses = [pose for name in dict.fromkeys(names) for pose in _named(poses, key, name)]
            several = max(several, len(set(names)))
    if len(poses) > several:
        poses = [pose for pose in poses if pose.robot or np.ptp(pose.times)] or poses
        poses = [pose for pose in poses if not pose.spare] or poses
    if len(poses) == several or all(pose.robot for pose in poses) or _numbered(poses):
        return sorted(poses, key=lambda pose: natural(pose.name))
    liveliest = sorted(poses, key=lambda pose: (-np.ptp(pose.positions, axis=0).sum(), pose.name))
    for key in ("topic", "frame"):
        names = list(dict.fromkeys(filter(None, (getattr(pose, key) for pose in liveliest))))
        if len(names) > several:
            hint = (
                f"Name the robot's with trajectories.{key} in study.yaml, as in "
                f"`trajectories: {{{key}: {names[0]}}}`, or export that one alone. For several "
                "robots, give a list."
            )
            what = f"has several {key}s ({truncated_list(names, 20)})"
            raise InputError(file, what, hint)
    places = truncated_list(f"{pose.name} in {pose.parent or pose.file}" for pose in poses)
    raise InputError(file, f"gives one position twice ({places})", "Keep one of the two.")


def in_outermost_frame(pose: Pose, others: Sequence[Pose]) -> Pose:
    """tf gives each frame within its parent, so a gripper seems still without the whole chain."""
    topic = pose.topic.removesuffix("_static")
    links = {o.frame: o for o in others if o.frame and o.topic.removesuffix("_static") == topic}
    links.pop(pose.frame, None)
    while (link := links.pop(pose.parent, None)) and link.parent and link.quaternions is not None:
        times = max(pose.times, link.times, key=len)
        turn = _rotations(link, times)
        positions = turn.apply(_positions(pose, times)) + _positions(link, times)
        turns = pose.quaternions
        if turns is not None:
            turns = (turn * _rotations(pose, times)).as_quat(scalar_first=True)
        pose = replace(
            pose, times=times, positions=positions, quaternions=turns, parent=link.parent
        )
    return pose


def _named(poses: Sequence[Pose], key: str, name: str) -> list[Pose]:
    found = [pose for pose in poses if _plain(getattr(pose, key)) == _plain(name)]
    if not found:
        known = sorted({getattr(pose, key) for pose in poses} - {""})
        hint = (
            f"{suggest(name, known)}Set trajectories.{key} to one of {truncated_list(known, 20)}."
        )
        raise InputError(poses[0].file, f"has no {key} '{name}'", hint)
    return [pose for pose in found if getattr(pose, key) == name] or found


def _plain(name: str) -> str:
    return bare(name).strip("/")


def _numbered(poses: Sequence[Pose]) -> bool:
    """Whether they differ only by a number, as x1 and x2 or /tb3_0/odom and /tb3_1/odom do."""
    names = [pose.topic or pose.frame for pose in poses]
    (stem, *others) = {re.sub(r"\d+", "#", name) for name in names}
    in_tf = any(pose.parent and not pose.topic for pose in poses)
    return len(set(names)) == len(names) and not (others or in_tf or PART_OF_A_ROBOT.search(stem))


def _positions(pose: Pose, times: Floats) -> Floats:
    return _between(signal_of(pose.file, pose.times, pose.positions), times)


def _rotations(pose: Pose, times: Floats) -> "scipy.spatial.transform.Rotation":
    assert pose.quaternions is not None
    turns = signal_of(pose.file, pose.times, pose.quaternions, quaternions=True)
    return scipy.spatial.transform.Rotation.from_quat(_between(turns, times), scalar_first=True)


def _between(signal: Signal, times: Floats) -> Floats:
    """By linear interpolation, as tf does."""
    return np.column_stack([np.interp(times, signal.times, axis) for axis in signal.values.T])
