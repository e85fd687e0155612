"""The poses and joints in a ROS 1 or ROS 2 bag."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from robopref.core.arrays import Floats
from robopref.core.errors import unreadable_as
from robopref.study.files import File, staged
from robopref.study.motion_logs.log import Joint, Log, Pose

LISTS = ("TFMessage", "tfMessage", "ModelStates", "PoseArray")  # of whatever there is to be seen
POSES = ("Odometry", "Point", "PointStamped", "Pose", "Pose2D", "PoseStamped", "TransformStamped")
READ = (*LISTS, *POSES, "PoseWithCovarianceStamped", "JointState")
LONGEST_SIMULATION = 1e8  # seconds; a later stamp is a date, beside which zero is no stamp
CURE = "Copy the whole bag in again, or mend it with `rosbag reindex` or `ros2 bag reindex`."

Key = tuple[str, str, str, str]  # topic, type, the frame or joint, and the frame's parent


def bag_log(files: Sequence[File]) -> Log:
    """From a bag's one file, or from all files of its folder."""
    in_folder = any(file.suffix == ".yaml" for file in files)
    name = str(PurePosixPath(files[0].name).parent) if in_folder else files[0].name
    with staged(files) as links, unreadable_as(name, CURE):
        paths = [Path(link.path) for link in links]
        rows, unused = _messages([paths[0].parent] if in_folder else paths)
    log = Log(unused=unused)
    lags = [own[-1][1] - own[-1][0] for own in rows.values() if own[0][1] != own[-1][1]]
    parents = Counter((topic, body) for topic, _, body, _ in rows)
    joint_topics: dict[str, str] = {}
    # Drivers publish the same joints on several topics, of which /joint_states is the shortest.
    for topic, kind, body, parent in sorted(rows, key=lambda key: (len(key[0]), key[0])):
        table = np.array(rows[topic, kind, body, parent])
        if not len(table := table[np.isfinite(table).all(axis=1)]):  # NaN: out of sight
            continue
        times, values = _times(table[:, 0], table[:, 1], np.median(lags or 0)), table[:, 2:]
        if kind != "JointState":
            frame = body or parent * (parents[topic, body] > 1)
            turns = values[:, 3:] if values[:, 3:].any() else None
            pose = Pose(
                name, f"{topic} ({kind})", times, values[:, :3], turns, topic, frame, parent
            )
            log.poses.append(replace(pose, robot=kind == "PoseArray", spare=kind in LISTS))
        elif joint_topics.setdefault(body, topic) == topic:
            log.joints.append(Joint(name, body, times, values[:, 0]))
        else:
            log.unused.append(topic)
    return log


def _times(arrived: Floats, stamped: Floats, lag: float) -> Floats:
    """A message without a stamp of its own is timed by its arrival, on the others' clock."""
    unstamped = (stamped == 0) & (stamped.max() > LONGEST_SIMULATION)
    return np.where(unstamped | (np.ptp(stamped) == 0), arrived + lag, stamped)


def _messages(paths: list[Path]) -> tuple[dict[Key, list[list[float]]], list[str]]:
    """Each body's and joint's rows of arrival, stamp and values, and the other topics."""
    from rosbags.highlevel import AnyReader
    from rosbags.typesys import Stores, get_typestore

    rows = defaultdict(list)
    # ROS 2 bags carry no definitions of their messages before Iron.
    with AnyReader(paths, default_typestore=get_typestore(Stores.ROS2_HUMBLE)) as bag:
        kinds = {c.topic: c.msgtype.rpartition("/")[2] for c in bag.connections}
        wanted = [c for c in bag.connections if kinds[c.topic] in READ]
        for connection, arrived, data in bag.messages(wanted) if wanted else ():
            message, topic = bag.deserialize(data, connection.msgtype), connection.topic
            for header, body, values in _contents(message):
                stamp = header.stamp.sec + header.stamp.nanosec / 1e9 if header else 0
                parent = header.frame_id.lstrip("/") if header else ""
                key = topic, kinds[topic], body.lstrip("/"), parent * (len(values) > 1)
                rows[key].append([arrived / 1e9, stamp, *values])
    return rows, sorted(kinds.keys() - {topic for topic, *_ in rows})


def _contents(message: Any) -> Iterator[tuple[Any, str, list[float]]]:
    """The header, the name and the values of each body or joint in a message."""
    header = getattr(message, "header", None)
    if hasattr(message, "transforms"):
        for transform in message.transforms:
            yield from _contents(transform)
    elif hasattr(message, "effort"):
        for name, angle in zip(message.name, message.position, strict=False):
            yield header, name, [angle]
    elif hasattr(message, "name"):
        yield from ((header, n, _pose(p)) for n, p in zip(message.name, message.pose, strict=True))
    elif hasattr(message, "poses"):
        yield from ((header, str(n), _pose(pose)) for n, pose in enumerate(message.poses, start=1))
    else:
        yield header, getattr(message, "child_frame_id", ""), _pose(message)


def _pose(message: Any) -> list[float]:
    """x, y, z and the quaternion w, x, y, z, which is all zeros if there is none."""
    for wrapper in ("pose", "pose", "transform", "point"):
        message = getattr(message, wrapper, message)
    at = getattr(message, "position", getattr(message, "translation", message))
    turn = getattr(message, "orientation", getattr(message, "rotation", None))
    quaternion = [turn.w, turn.x, turn.y, turn.z] if turn else [0] * 4
    if hasattr(message, "theta"):
        quaternion = [np.cos(message.theta / 2), 0, 0, np.sin(message.theta / 2)]
    return [at.x, at.y, getattr(at, "z", 0), *quaternion]
