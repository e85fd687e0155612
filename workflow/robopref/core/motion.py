"""A robot's motion and its surroundings, in seconds, metres and radians."""

from dataclasses import dataclass, field

from robopref.core.arrays import Floats


@dataclass(frozen=True)
class Signal:
    """Values (n, d) at strictly increasing times (n,)."""

    times: Floats
    values: Floats


@dataclass(frozen=True)
class Trajectory:
    """A position (x, y, z), with its quaternion (w, x, y, z) and the joints if they were logged.

    With several `robots`, their positions stand side by side, and there is nothing else.
    """

    position: Signal
    orientation: Signal | None = None
    joints: Signal | None = None
    joint_names: tuple[str, ...] = ()
    robots: tuple[str, ...] = ("",)


@dataclass(frozen=True)
class Obstacle:
    """An upright box with rounded edges: a sphere has no `size`, a plain box no `radius`."""

    position: Floats
    size: Floats
    radius: float


@dataclass(frozen=True)
class Scene:
    """What stands round the robot. `table` is the height of the table's top."""

    table: float | None = None
    goal: Floats | None = None
    objects: dict[str, Obstacle] = field(default_factory=dict)
