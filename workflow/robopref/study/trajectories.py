"""stimuli/trajectories/: each item's tables or ROS bag."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import PurePosixPath
from statistics import median_low

import numpy as np
import pandas as pd

from robopref.core.errors import Findings, InputError, count, truncated_list, unreadable_as
from robopref.core.ids import normalise_id, tidy
from robopref.core.motion import Trajectory
from robopref.study.files import File
from robopref.study.inventory import BAGS
from robopref.study.motion_logs.assembly import Reading, assemble
from robopref.study.motion_logs.bags import bag_log
from robopref.study.motion_logs.choosing import Wanted
from robopref.study.motion_logs.columns import FrameColumns, read_columns
from robopref.study.motion_logs.log import IN_SECONDS
from robopref.study.motion_logs.table_log import table_log

PART_OF_ITEM = re.compile(
    r"(?i)[._-](?:(?:ee[._-]|tcp[._-])?pose|odom|tf(?:[._-]static)?|joints?(?:[._-]states?)?)$"
)
FASTEST_ROBOT = 45  # m/s, averaged over a whole path
LARGER_THAN_THE_REST = 30  # times the typical path's size
LONGER_THAN_THE_REST = 300
MOST_ACCOUNTS = 5


def read_trajectories(
    files: Sequence[File], findings: Findings, wanted: Wanted
) -> dict[str, Trajectory]:
    """Each item's trajectory. `wanted` are the settings under `trajectories`."""
    items = _by_item(files)
    return _gather({item: partial(_read, own, wanted) for item, own in items.items()}, findings)


def trajectories_of(
    frames: Mapping[str, pd.DataFrame], findings: Findings
) -> dict[str, Trajectory]:
    """The same from a data frame for each item."""
    readers = {
        item: partial(_read_frame, f"trajectories['{item}']", frame)
        for item, frame in frames.items()
    }
    return _gather(readers, findings)


def as_trajectory(name: str, frame: pd.DataFrame) -> Trajectory:
    """The same from one data frame, which errors call `name`."""
    return _read_frame(name, frame).trajectory


def _read_frame(name: str, frame: pd.DataFrame) -> Reading:
    return assemble(name, [table_log(FrameColumns.of(name, frame))], {})


def _read(files: Sequence[File], wanted: Wanted) -> Reading:
    bag = [file for file in files if file.suffix in BAGS]
    with unreadable_as(files[0].name, "Export it again."):
        logs = [table_log(read_columns(file)) for file in files if file not in bag]
        return assemble(files[0].name, [*logs, bag_log(bag)] if bag else logs, wanted)


def _gather(
    readers: Mapping[str, Callable[[], Reading]], findings: Findings
) -> dict[str, Trajectory]:
    readings = {}
    for item, read in readers.items():
        with findings.collecting():
            readings[item] = read()
    _check_units(list(readings.values()), findings)
    _give_account(readings, findings)
    return {item: reading.trajectory for item, reading in readings.items()}


def _by_item(files: Sequence[File]) -> dict[str, list[File]]:
    """The item a is a.csv, a_pose.csv beside a_joints.csv, a/pose.csv, or the bag a/."""
    paths = [PurePosixPath(file.name) for file in files]
    bag_folders = {path.parent for path in paths if path.name.casefold() == "metadata.yaml"}
    stems = Counter(normalise_id(PART_OF_ITEM.sub("", file.stem)) for file in files)
    groups: dict[str, tuple[str, list[File]]] = {}
    for file, path in zip(files, paths, strict=True):
        bare = PART_OF_ITEM.sub("", file.stem)
        item = bare if stems[normalise_id(bare)] > 1 else file.stem
        split_bag = file.suffix in BAGS and file.stem.startswith(f"{path.parent.name}_")
        of_folder = path.parent in bag_folders or split_bag or PART_OF_ITEM.match(f"_{file.stem}")
        if of_folder and len(path.parts) > 3:
            item = tidy(path.parent.name)
        groups.setdefault(normalise_id(item), (item, []))[1].append(file)
    return dict(groups.values())


def _check_units(readings: Sequence[Reading], findings: Findings) -> None:
    """Name the files whose size or duration is out of all proportion to the others'."""
    positions = [reading.trajectory.position for reading in readings]
    extents = (np.ptp(position.values, axis=0).reshape(-1, 3) for position in positions)
    sizes = [float(np.linalg.norm(extent, axis=1).max()) for extent in extents]
    durations = [float(np.ptp(position.times)) for position in positions]
    usual_size, usual_duration = (median_low([*filter(None, v)] or [0]) for v in (sizes, durations))
    for reading, size, duration in zip(readings, sizes, durations, strict=True):
        what = f"spans {size:.4g} m in {duration:.4g} s"
        if size > LARGER_THAN_THE_REST * usual_size or size > FASTEST_ROBOT * duration:
            hint = "Is it in mm or cm? Give it in metres, or head its columns x_mm, y_mm and z_mm."
            findings.add(InputError(reading.file, what, hint))
        elif duration > LONGER_THAN_THE_REST * usual_duration:
            findings.add(InputError(reading.file, what, IN_SECONDS))


def _give_account(readings: Mapping[str, Reading], findings: Findings) -> None:
    """Say how the files were read, once for all that were read alike, and where they disagree."""
    accounts = _grouped({item: reading.account for item, reading in readings.items()})
    for account, items in list(accounts.items())[:MOST_ACCOUNTS]:
        named = f"{count(len(items), 'item')} ({truncated_list(items, 3)})"
        findings.understood.append(f"Trajectories of {named}: {account}.")
    if (more := len(accounts) - MOST_ACCOUNTS) > 0:
        findings.understood.append(f"Other trajectories were read in {count(more, 'further way')}.")
    origins = {item: reading.origin for item, reading in readings.items()}
    joints = {item: ", ".join(own.trajectory.joint_names) for item, own in readings.items()}
    for values, what, effect in (
        (origins, "are measured in different frames", "their places cannot be compared"),
        (joints, "have different joints", "only those that a block's items share are compared"),
    ):
        if len(kinds := _grouped({item: own for item, own in values.items() if own})) > 1:
            examples = truncated_list(
                (f"{items[0]}: {own}" for own, items in kinds.items()), 3, "; "
            )
            findings.doubts.append(f"The trajectories {what} ({examples}), so {effect}.")


def _grouped(values: Mapping[str, str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for item, value in values.items():
        groups[value].append(item)
    return groups
