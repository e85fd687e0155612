"""The poses and joints in a table."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import takewhile
from os.path import commonprefix

import numpy as np
import scipy  # which loads each of its modules on first use

from robopref.core.arrays import Floats, Ints
from robopref.core.errors import InputError, truncated_list
from robopref.core.ids import normalise_id
from robopref.study.motion_logs.columns import Columns
from robopref.study.motion_logs.headings import METRES, RADIANS, SECONDS, Heading, layout_of
from robopref.study.motion_logs.log import Joint, Log, Pose
from robopref.study.tables import NUMBER, is_blank

PLOTJUGGLER_TF = re.compile(r"(/tf(?:_static)?)/(?:([^/]+)/(?=[^/]+$))?(.+)")
# The columns that say whose a row is. To tf, /base and base are one frame.
SPELLING: dict[str, Callable[[str], str]] = {
    "topic": str,
    "robot": normalise_id,
    "frame": lambda cell: cell.lstrip("/"),
    "parent": lambda cell: cell.lstrip("/"),
}


def table_log(table: Columns) -> Log:
    """All that the table says of bodies and joints."""
    reader = _Reader(table)
    bodies = dict.fromkeys(heading.body for heading in reader.layout.kinds["position"])
    log = Log([pose for body in bodies for pose in reader.poses(body)], list(reader.joints()))
    log.unused = [heading for heading in table.headings if heading and heading not in reader.used]
    return log


class _Reader:
    """Reads columns by what their headings mean, and remembers which it has used."""

    def __init__(self, table: Columns) -> None:
        self.table, self.layout = table, layout_of(tuple(table.headings))
        self.used: set[str] = set()
        self._clock = cache(lambda heading: _in_seconds(table.numbers(heading.text), heading))

    def poses(self, body: str) -> Iterator[Pose]:
        """The poses in one set of position columns: several, if another column names each row's."""
        axes = self.layout.parts("position", body)
        own = [heading.text for heading in self.layout.kinds["position"] if heading.body == body]
        if len(set(own)) > len(axes):
            what = f"has several positions ({truncated_list(own)})"
            raise InputError(self.table.name, what, "Keep one set of these columns.")
        if missing := [axis for axis in "xy" if axis not in axes]:
            if body:
                return
            what = f"has {truncated_list(own)} but no {missing[0]}"
            raise InputError(self.table.name, what, "Add that column.")
        columns = [axes[axis] for axis in "xyz" if axis in axes]
        values = self._numbers(columns, METRES)
        if values.shape[1] == 2 or np.isnan(values[:, 2]).all():  # a path on the floor
            values = np.column_stack([values[:, :2], 0 * values[:, 0]])
        turns, turned_by = self._quaternions(body)
        spare = bool(body) and bool(self.layout.parts("position", ""))
        topic, parent, frame = _names_in(body)
        for names, rows in self._bodies(columns[0], self._logged(values, "position")):
            times, clock = self._seconds(columns[0], rows)
            if turns is not None:
                self._logged(turns[rows], "orientation", rows)
            # ROS 1 leaves an orientation that nobody set at zero.
            turned = turns is not None and bool(np.abs(turns[rows]).sum() > 0)
            yield Pose(
                self.table.name,
                ", ".join(_abridged(texts) for texts in (clock, own, turned_by * turned) if texts),
                times,
                values[rows],
                turns[rows] if turns is not None and turned else None,
                names.get("topic", topic),
                names.get("robot") or names.get("frame", frame),
                names.get("parent", parent),
                robot="robot" in names,
                spare=spare or topic.startswith("/tf"),
            )

    def joints(self) -> Iterator[Joint]:
        """Each joint by its name."""
        listed, names = self.layout.kinds["listed joint"], self.layout.kinds["joint name"]
        by_rows = bool(names) and len(names) == len(listed)
        for heading in self.layout.joints + listed * (not by_rows):
            angles = self._numbers([heading], RADIANS)
            if len(rows := self._logged(angles, "joints")):
                name = str(listed.index(heading) + 1) if heading in listed else heading.part
                yield Joint(self.table.name, name, self._seconds(heading, rows)[0], angles[rows, 0])
        for name, angles_by_row in self._joint_states(names, listed).items() if by_rows else ():
            times = self._seconds(listed[0], np.array(list(angles_by_row)))[0]
            yield Joint(self.table.name, name, times, np.array(list(angles_by_row.values())))

    def _joint_states(
        self, names: list[Heading], positions: list[Heading]
    ) -> dict[str, dict[int, float]]:
        """Each joint's angle by row. Every message names its own joints, in any order and number.

        rostopic writes a row's names and then its positions, wherever the header has them.
        """
        self.used.update(heading.text for heading in names + positions)
        headings = self.table.headings
        if headings[0] == "%time":
            texts = headings[headings.index(names[0].text) :]
        else:
            texts = [heading.text for heading in names + positions]
        joints: dict[str, dict[int, float]] = defaultdict(dict)
        for row, cells in enumerate(zip(*(self.table[text] for text in texts), strict=True)):
            filled = [cell for cell in cells if cell]
            named = list(takewhile(lambda cell: not NUMBER.fullmatch(cell), filled))
            angles = filled[len(named) : 2 * len(named)]
            if (
                len(angles) < len(named)
                or not all(map(NUMBER.fullmatch, angles))
                or filled[:1] != named[:1]
            ):
                what = "does not give each joint a name and a position"
                raise InputError(self.table.place(row), what, "Fill it in or remove the row.")
            for name, angle in zip(named, angles, strict=True):
                joints[name][row] = float(angle.replace(",", "."))
        return joints

    def _bodies(self, column: Heading, rows: Ints) -> Iterator[tuple[dict[str, str], Ints]]:
        """The rows of each topic, robot and frame that the table's own cells name."""
        keys: dict[str, list[str]] = {}
        for kind in SPELLING:
            for heading in self.layout.beside(kind, column.text).values():
                cells = self.table[heading.text]
                distinct = {cells[row] for row in rows}
                # `id` may merely number the rows, and `frame` a camera's pictures.
                if kind == "robot":
                    names_bodies = 2 * len(distinct) <= len(rows)
                else:
                    names_bodies = not all(map(NUMBER.fullmatch, distinct))
                if names_bodies and any(distinct):
                    keys[kind] = [*map(SPELLING[kind], cells)]
                    self.used.add(heading.text)
        if "parent" in keys and "frame" not in keys and len({keys["parent"][r] for r in rows}) > 1:
            keys["frame"] = keys.pop("parent")
        groups = defaultdict(list)
        for row in rows.tolist() if keys else ():
            if "robot" in keys and is_blank(keys["robot"][row]):
                raise InputError(self.table.place(row), "names no robot", "Fill it in.")
            groups[tuple(cells[row] for cells in keys.values())].append(row)
        if not keys and len(rows):
            yield {}, rows
        for names, own in groups.items():
            yield dict(zip(keys, names, strict=True)), np.array(own)

    def _quaternions(self, body: str) -> tuple[Floats | None, list[str]]:
        """The body's orientation in each row, and its columns."""
        if parts := self.layout.parts("quaternion", body):
            if missing := [axis for axis in "wxyz" if axis not in parts]:
                what = f"has {truncated_list(h.text for h in parts.values())} but no q{missing[0]}"
                raise InputError(self.table.name, what, "Add that column.")
            columns = [parts[axis] for axis in "wxyz"]
            return self._numbers(columns, {}), [heading.text for heading in columns]
        parts = self.layout.parts("angle", body)
        yaw = [parts[name] for name in ("yaw", "theta", "heading") if name in parts][:1]
        columns = (
            [parts["roll"], parts["pitch"], *yaw] if {"roll", "pitch"} <= parts.keys() else yaw
        )
        if not yaw:
            return None, []
        angles, texts = self._numbers(columns, RADIANS), [heading.text for heading in columns]
        # Beyond a full turn, an angle without a unit may be in degrees.
        if not yaw[0].unit and (np.abs(angles) > 2 * np.pi + 0.01).any():
            self.used.difference_update(texts)
            return None, []
        turns = scipy.spatial.transform.Rotation.from_euler(
            "xyz"[-len(columns) :], np.nan_to_num(angles)
        )
        return turns.as_quat(scalar_first=True) + 0 * angles.sum(axis=1, keepdims=True), texts

    def _seconds(self, column: Heading, rows: Ints) -> tuple[Floats, list[str]]:
        """The rows' times and their columns: the message's stamp, unless it was left at zero."""
        stamp = list(self.layout.beside("stamp", column.text).values())
        clocks = [stamp] * bool(stamp) + [[heading] for heading in self.layout.kinds["time"]]
        if not clocks:
            raise InputError(self.table.name, "has no time column", "Add a column t, in seconds.")
        for clock in clocks:
            times = np.sum([self._clock(heading)[rows] for heading in clock], axis=0)
            if (times > times[0]).any() or (times < times[0]).any():
                break
        self.used.update(texts := [heading.text for heading in clock])
        for row in rows[np.isnan(times)][:1]:
            raise InputError(self.table.place(row), "has no time", "Fill it in or remove the row.")
        return times, texts

    def _numbers(self, columns: Sequence[Heading], units: dict[str, float]) -> Floats:
        self.used.update(heading.text for heading in columns)
        return np.column_stack(
            [np.multiply(self.table.numbers(h.text), units.get(h.unit, 1)) for h in columns]
        )

    def _logged(self, values: Floats, what: str, rows: Ints | None = None) -> Ints:
        """The rows that hold values: PlotJuggler leaves other topics' cells empty."""
        blank = np.isnan(values)
        logged = ~blank.all(axis=1)
        for row in np.flatnonzero(logged & blank.any(axis=1))[:1]:
            place = self.table.place(row if rows is None else rows[row])
            raise InputError(place, f"lacks part of the {what}", "Fill it in or remove the row.")
        return np.flatnonzero(logged)


def _in_seconds(cells: Floats | list[float], heading: Heading) -> Floats:
    """ROS writes nanoseconds, and other times since 1970 give their unit away by their size."""
    times = np.asarray(cells)
    if heading.unit in SECONDS:
        return times * SECONDS[heading.unit]
    ros = re.fullmatch(r"(?i)%time|field\..*stamp|(log|publish)_time", heading.text)
    if heading.part.startswith("n") or (ros and not (times % 1 > 0).any()):
        return times / 1e9
    largest = np.fmax.reduce(times, initial=0)
    return times / next((10.0**power for power in (9, 6, 3) if largest > 10 ** (8 + power)), 1)


def _abridged(headings: Sequence[str]) -> str:
    """pose.position.x/y/z, where the headings differ only in their last part."""
    shared = re.sub(r"[^./]*$", "", commonprefix(list(headings)))
    return shared + ("/" if shared else ", ").join(text.removeprefix(shared) for text in headings)


def _names_in(body: str) -> tuple[str, str, str]:
    """The topic, the parent and the frame that a column's prefix names."""
    if found := PLOTJUGGLER_TF.fullmatch(body):
        return found[1], found[2] or "", found[3]
    return (body, "", "") if body.startswith("/") else ("", "", body)
