"""Everything that moves in one file, before any of it is chosen."""

from dataclasses import dataclass, field

import numpy as np

from robopref.core.arrays import Floats
from robopref.core.errors import InputError
from robopref.core.motion import Signal
from robopref.study import limits

IN_SECONDS = "Are the times in ms? Give them in seconds, or head their column t_ms."


@dataclass(frozen=True)
class Pose:
    """One body's positions (n, 3) and quaternions (n, 4), at times (n,) in the file's order."""

    file: str
    source: str  # the columns or messages that it was read from, for the check
    times: Floats
    positions: Floats
    quaternions: Floats | None = None
    topic: str = ""
    frame: str = ""  # the body's name
    parent: str = ""  # the frame that it is measured in
    robot: bool = False  # whether the file calls it one of several robots
    spare: bool = False  # whether it is used only if asked for, or if there is nothing else

    @property
    def name(self) -> str:
        """What a message calls it."""
        return " ".join(filter(None, (self.topic, self.frame))) or self.source


@dataclass(frozen=True)
class Joint:
    """One joint's angles (n,) at times (n,) in the file's order."""

    file: str
    name: str
    times: Floats
    angles: Floats


@dataclass
class Log:
    """`unused` are the columns and topics that hold neither poses nor joints."""

    poses: list[Pose] = field(default_factory=list)
    joints: list[Joint] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)


def signal_of(file: str, times: Floats, values: Floats, quaternions: bool = False) -> Signal:
    """The values (n, d) in time order, with rows of (nearly) one time stamp averaged."""
    order = np.argsort(times, kind="stable")
    times, values = times[order], values[order]
    limits.enforce(file, times[-1] - times[0], limits.TRAJECTORY_SECONDS, "seconds", IN_SECONDS)
    if quaternions:  # q and -q are one rotation, and must not average to nothing
        if np.abs(np.linalg.norm(values, axis=1) - 1).max() > 0.1:
            raise InputError(file, "qw, qx, qy, qz are no unit quaternion", "Correct them.")
        flips = np.where((values[1:] * values[:-1]).sum(axis=1) < 0, -1, 1)
        values[1:] *= np.cumprod(flips)[:, None]
    gaps = np.diff(times)
    rising = np.sort(gaps[gaps > 0])
    usual = rising[3 * (len(rising) - 1) // 4] if len(rising) else 0
    if (apart := gaps > usual / 10).all():
        return Signal(times, values)
    starts = np.flatnonzero(np.r_[True, apart])
    sizes = np.diff(starts, append=len(times))
    mean_times = times[0] + np.add.reduceat(times - times[0], starts) / sizes
    return Signal(mean_times, np.add.reduceat(values, starts) / sizes[:, None])
