"""One item's logs as a trajectory, with an account of what was used."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy  # which loads each of its modules on first use

from robopref.core.errors import InputError, count, truncated_list
from robopref.core.ids import natural
from robopref.core.motion import Signal, Trajectory
from robopref.study import limits
from robopref.study.motion_logs.choosing import Wanted, choose_poses, in_outermost_frame
from robopref.study.motion_logs.log import Joint, Log, Pose, signal_of

MOST_INTERLEAVED = 64


@dataclass(frozen=True)
class Reading:
    """A trajectory, its first file, the frame that it is measured in, and how it was read."""

    trajectory: Trajectory
    file: str
    origin: str
    account: str


def assemble(file: str, logs: Sequence[Log], wanted: Wanted) -> Reading:
    """`file` is what messages call the logs."""
    poses = [pose for log in logs for pose in log.poses]
    joints = [joint for log in logs for joint in log.joints]
    unused = [name for log in logs for name in log.unused]
    if not poses:
        hint = "Log a pose, as columns x, y and z, or name two files <item>_pose and <item>_joints."
        has = f" (only {truncated_list(unused)})" if unused else ""
        raise InputError(file, f"has no positions{has}", hint)
    chosen = choose_poses(poses, wanted)
    limits.enforce(file, len(chosen), limits.ROBOTS, "robots", "Keep those that people saw.")
    placed = [in_outermost_frame(pose, poses) for pose in chosen]
    positions = [_position(pose, doubtful=bool(unused)) for pose in placed]
    left_out = [pose.name for pose in poses if not any(pose is own for own in chosen)] + unused
    used = truncated_list(dict.fromkeys(pose.source for pose in chosen), 3, "; ")
    origin = truncated_list(sorted({pose.parent for pose in placed} - {""}))
    if len(placed) > 1:
        by_topic = len({pose.topic for pose in placed}) == len(placed)
        robots = tuple(pose.topic if by_topic else pose.frame or pose.topic for pose in placed)
        trajectory = Trajectory(_side_by_side(file, positions), robots=robots)
        what = f"{count(len(robots), 'robot')} ({truncated_list(robots)})"
        left_out += ["the joints"] * bool(joints)
        left_out += ["the orientations"] * (placed[0].quaternions is not None)
    else:
        trajectory = _one_robot(placed[0], positions[0], joints)
        what = f"the frame {placed[0].frame}" if placed[0].frame else "one path"
        used += f", with the joints {truncated_list(trajectory.joint_names)}" * bool(joints)
    account = f"{what}{f' within {origin}' * bool(origin)}, from {used}"
    account += f"; left out {truncated_list(dict.fromkeys(left_out))}" * bool(left_out)
    return Reading(trajectory, file, origin, account)


def _one_robot(pose: Pose, position: Signal, joints: Sequence[Joint]) -> Trajectory:
    turns = pose.quaternions
    orientation = None if turns is None else signal_of(pose.file, pose.times, turns, True)
    by_name: dict[str, Joint] = {}
    for joint in joints:
        name = re.sub(r"^joint[\W_]*(?=\d)", "", joint.name.casefold())
        if (first := by_name.setdefault(name, joint)) is not joint:
            what = f"gives the joint {name}, which {first.file} already gives"
            raise InputError(joint.file, what, "Keep one of the two.")
    if not (names := tuple(sorted(by_name, key=natural))):
        return Trajectory(position, orientation)
    angles = [
        signal_of(j.file, j.times, j.angles[:, None]) for j in map(by_name.__getitem__, names)
    ]
    together = _side_by_side(joints[0].file, angles)
    if together.times[0] >= position.times[-1] or position.times[0] >= together.times[-1]:
        what = f"has joints that do not overlap in time with the positions of {pose.file}"
        raise InputError(joints[0].file, what, "Export both with the same clock.")
    return Trajectory(position, orientation, together, names)


def _position(pose: Pose, doubtful: bool) -> Signal:
    """`doubtful` says that a column which was not understood might tell several bodies apart."""
    signal = signal_of(pose.file, pose.times, pose.positions)
    if len(signal.times) < 2:
        what = "has fewer than two different times" + f" for '{pose.frame}'" * bool(pose.frame)
        raise InputError(pose.file, what, "Log the whole motion, under one name.")
    if (doubtful or (np.diff(pose.times) <= 0).any()) and _hops(pose):
        hint = "Keep one run in each file. For several robots, name each row's in a column `robot`."
        raise InputError(pose.file, "hops to and fro between several paths", hint)
    return signal


def _hops(pose: Pose) -> bool:
    """Whether a row lies much nearer to the one k rows on than to the next, as no one path does."""
    points = pose.positions[np.argsort(pose.times, kind="stable")][:4096]
    lags = range(1, min(MOST_INTERLEAVED, len(points) // 4) + 1)
    gaps = [np.median(np.linalg.norm(points[lag:] - points[:-lag], axis=1)) for lag in lags]
    return len(gaps) > 1 and bool(min(gaps) < gaps[0] / 3 and gaps[0] > 0.005)


def _side_by_side(file: str, signals: Sequence[Signal]) -> Signal:
    """On one clock. Before its first sample and after its last, each keeps its place."""
    longest = max(signals, key=lambda signal: len(signal.times)).times
    if len(longest) < 2:
        raise InputError(file, "has fewer than two different times", "Log the whole motion.")
    if all(np.array_equal(signal.times, longest) for signal in signals):
        return Signal(longest, np.hstack([signal.values for signal in signals]))
    starts, ends = np.array([s.times[[0, -1]] for s in signals if len(s.times) > 1]).T
    if starts.max() >= ends.min():
        what = "has robots or joints that do not overlap in time"
        raise InputError(file, what, "Export all with the same clock.")
    # Those that are merely logged in turn must not seem to stand still for a moment.
    turn = 2 * np.median(np.diff(longest))
    start, end = starts[starts <= starts.min() + turn].max(), ends[ends >= ends.max() - turn].min()
    times, columns = np.linspace(start, end, len(longest)), []
    for signal in signals:
        own = signal.times - times[0]
        if len(own) == 1:
            columns.append(signal.values.repeat(len(times), axis=0))
        else:
            columns.append(
                scipy.interpolate.CubicSpline(own, signal.values)(
                    (times - times[0]).clip(own[0], own[-1])
                )
            )
    return Signal(times, np.hstack(columns))
