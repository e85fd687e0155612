"""stimuli/trajectories/: plain tables, `rostopic echo -p` output and PlotJuggler exports."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath
from statistics import median_low

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats
from robopref.core.errors import Findings, InputError, truncated_list
from robopref.core.ids import natural, normalise_id, tidy
from robopref.core.motion import Signal, Trajectory
from robopref.study import limits
from robopref.study.files import File
from robopref.study.table_files import find_table
from robopref.study.tables import Table

# Headings are matched in lower case, with every run of punctuation as one dot.
TIME = (r"field\.header\.stamp", r"(t|time|timestamp|stamp)(\.s|\.sec|\.seconds)?")
POSITION = r"{0}(\.m)?|(.*\.)?(position|translation|point|pos)\.{0}"
ORIENTATION = r"q\.?{0}|(.*\.)?(orientation|rotation|quaternion)\.{0}"
JOINT = r"q\.?\d+|(.*\.)?position\.?\d+|.*joint.*\.position"
PART_OF_ITEM = re.compile(r"(?i)[._-](?:(?:ee[._-]|tcp[._-])?pose|joints?(?:[._-]states?)?)$")

FASTEST_ROBOT = 30  # m/s, averaged over a whole path
LARGER_THAN_THE_REST = 30  # times the typical path's size
LONGER_THAN_THE_REST = 300
IN_SECONDS = "Are the times in ms? Give them in seconds."


def read_trajectories(files: Sequence[File], findings: Findings) -> dict[str, Trajectory]:
    """Each item's trajectory, from one file or from one of poses and one of joints."""
    groups = defaultdict(list)
    for file in files:
        groups[normalise_id(_item(file, files))].append(file)
    wanted = "a time column, and x, y, z or joint angles"
    tables = {
        _item(group[0], files): (find_table(file, _is_header, wanted) for file in group)
        for group in groups.values()
    }
    return trajectories_of(tables, findings)


def trajectories_of(
    tables: Mapping[str, Iterable[Table]], findings: Findings
) -> dict[str, Trajectory]:
    """The same from each item's tables."""
    trajectories, places = {}, {}
    for item, unread in tables.items():
        with findings.collecting():
            own = list(unread)
            trajectories[item], places[item] = _trajectory(own), own[0].name
    _check_units(trajectories, places, findings)
    return trajectories


def as_trajectory(name: str, frame: pd.DataFrame) -> Trajectory:
    """The same from a data frame."""
    cells = [column.astype("str").fillna("").tolist() for _, column in frame.items()]
    lines = list(range(2, len(frame) + 2))
    return _trajectory([Table(name, list(map(str, frame.columns)), cells, lines)])


def _item(file: File, files: Sequence[File]) -> str:
    """The item of `a.csv`, of `a_pose.csv` beside `a_joints.csv`, and of `a/pose.csv`."""
    if PART_OF_ITEM.fullmatch(f"_{file.stem}") and len(PurePosixPath(file.name).parts) > 3:
        return tidy(PurePosixPath(file.name).parent.name)
    if (bare := PART_OF_ITEM.sub("", file.stem)) == file.stem:
        return bare
    partners = [
        f for f in files if normalise_id(PART_OF_ITEM.sub("", f.stem)) == normalise_id(bare)
    ]
    return bare if len(partners) > 1 else file.stem


def _trajectory(tables: Sequence[Table]) -> Trajectory:
    signals: dict[str, Signal] = {}
    for table in tables:
        columns = {
            "position": _one_each(table, POSITION, "xyz"),
            "orientation": _one_each(table, ORIENTATION, "wxyz"),
            "joints": sorted(_matching(table.headings, JOINT), key=natural),
        }
        times = _seconds(table)
        for kind, headings in columns.items():
            if headings and kind in signals:
                what = f"gives the {kind} that {tables[0].name} already gives"
                raise InputError(table.name, what, "Keep one of the two.")
            if headings:
                signals[kind] = _signal(table, times, headings, kind)
    if "position" not in signals:
        cure = "Add the columns x, y and z, or name the two files <item>_pose and <item>_joints."
        raise InputError(tables[0].name, "has no positions", cure)
    span = signals["position"].times
    if (joints := signals.get("joints")) and not (
        joints.times[0] < span[-1] and span[0] < joints.times[-1]
    ):
        what = f"does not overlap in time with {tables[-1].name}"
        raise InputError(tables[0].name, what, "Export both with the same clock.")
    return Trajectory(signals["position"], signals.get("orientation"), joints)


def _is_header(cells: list[str]) -> bool:
    timed = any(_matching(cells, pattern) for pattern in TIME)
    return timed and bool(_matching(cells, POSITION.format("x")) or _matching(cells, JOINT))


def _matching(headings: Sequence[str], pattern: str) -> list[str]:
    dotted = (re.sub(r"[\W_]+", ".", heading.casefold()).strip(".") for heading in headings)
    return [
        name for name, dots in zip(headings, dotted, strict=True) if re.fullmatch(pattern, dots)
    ]


def _one_each(table: Table, pattern: str, axes: str) -> list[str]:
    found = [_matching(table.headings, pattern.format(axis)) for axis in axes]
    for axis, headings in zip(axes, found, strict=True):
        if len(headings) > 1:
            raise InputError(
                table.name, f"has several poses ({truncated_list(headings)})", "Export only one."
            )
        if any(found) and not headings:
            what = f"has {truncated_list(name for names in found for name in names)} but no {axis}"
            raise InputError(table.name, what, "Add that column.")
    return [name for headings in found for name in headings]


def _seconds(table: Table) -> Floats:
    """The rows' times. ROS stamps are nanoseconds; other epoch times give their unit away."""
    for pattern in TIME:
        for heading in _matching(table.headings, pattern):
            times = np.array(table.numbers(heading))
            if len(np.unique(times[~np.isnan(times)])) < 2:  # such as header stamps left at zero
                continue
            if heading.casefold() in ("%time", "field.header.stamp"):
                return times / 1e9
            return times / next((10**p for p in (9, 6, 3) if np.nanmax(times) > 10 ** (8 + p)), 1)
    raise InputError(table.name, "has fewer than two different times", "Log the whole motion.")


def _signal(table: Table, times: Floats, headings: list[str], kind: str) -> Signal:
    """The columns in time order, with rows of (nearly) one time stamp averaged."""
    values = np.column_stack([table.numbers(heading) for heading in headings])
    logged = ~np.isnan(values).all(axis=1)  # PlotJuggler leaves other topics' cells empty
    for row in np.flatnonzero(logged & (np.isnan(values).any(axis=1) | np.isnan(times))).tolist():
        raise InputError(
            table.place(row), f"lacks part of the {kind}", "Fill it in or remove the row."
        )
    order = np.argsort(times[logged], kind="stable")
    times, values = times[logged][order], values[logged][order]
    if len(np.unique(times)) < 2:
        raise InputError(table.name, f"has fewer than two samples of the {kind}", "Log all of it.")
    limits.enforce(
        table.name, times[-1] - times[0], limits.TRAJECTORY_SECONDS, "seconds", IN_SECONDS
    )
    if kind == "orientation":  # q and -q are one rotation, and must not average to nothing
        if np.abs(np.linalg.norm(values, axis=1) - 1).max() > 0.1:
            raise InputError(table.name, "qw, qx, qy, qz are no unit quaternion", "Correct them.")
        flips = np.where((values[1:] * values[:-1]).sum(axis=1) < 0, -1, 1)
        values[1:] *= np.cumprod(flips)[:, None]
    gaps = np.diff(times)
    starts = np.flatnonzero(np.r_[True, gaps > np.quantile(gaps[gaps > 0], 0.75) / 10])
    sizes = np.diff(starts, append=len(times))
    mean_times = times[0] + np.add.reduceat(times - times[0], starts) / sizes
    return Signal(mean_times, np.add.reduceat(values, starts) / sizes[:, None])


def _check_units(paths: dict[str, Trajectory], places: dict[str, str], findings: Findings) -> None:
    """Name the files whose size or duration is out of all proportion to the others'."""
    sizes = [float(np.linalg.norm(np.ptp(t.position.values, axis=0))) for t in paths.values()]
    durations = [float(np.ptp(t.position.times)) for t in paths.values()]
    usual_size, usual_duration = (median_low([*filter(None, v)] or [0]) for v in (sizes, durations))
    for item, size, duration in zip(paths, sizes, durations, strict=True):
        what = f"spans {size:.4g} m in {duration:.4g} s"
        if size > LARGER_THAN_THE_REST * usual_size or size > FASTEST_ROBOT * duration:
            findings.add(InputError(places[item], what, "Is it in mm or cm? Give it in metres."))
        elif duration > LONGER_THAN_THE_REST * usual_duration:
            findings.add(InputError(places[item], what, IN_SECONDS))
