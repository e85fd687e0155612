"""Unicycle robots under the five behaviours' controllers.

Places and velocities are complex numbers, in an arena that runs from -1 to 1 metres each way.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from robopref.core.arrays import Floats
from robopref.io.film import FRAME_RATE

Plane = NDArray[Any]  # of complex numbers
Commands = tuple[Floats, Floats]  # each robot's forward speed and rate of turning
Controller = Callable[[Plane, Floats, float], Commands]  # from places, headings and the time

ROBOTS, ROBOT_RADIUS = 8, 0.05
SECONDS, STEPS_A_FRAME = 12, 5
FASTEST, SHARPEST = 0.35, 4.0  # metres and radians a second
LOOK_AHEAD, PERSONAL_SPACE = 0.06, 0.2
RING = np.exp(2j * np.pi * np.arange(ROBOTS) / ROBOTS)


def drive(
    rng: np.random.Generator, behaviour: str, scattered: bool = False
) -> tuple[Plane, Floats]:
    """Places and headings (frames, robots) under ẋ = v cos θ, ẏ = v sin θ and θ̇ = ω.

    The robots start near the behaviour's own marks or, if `scattered`, anywhere and facing any way.
    """
    controller, start, facing = BEHAVIOURS[behaviour]
    places = start + rng.uniform(-0.04, 0.04, (ROBOTS, 2)) @ [1, 1j]
    headings = np.angle(facing) + rng.normal(0, 0.3, ROBOTS)
    if scattered:
        places = rng.uniform(-0.8, 0.8, (ROBOTS, 2)) @ [1, 1j]
        headings = rng.uniform(-np.pi, np.pi, ROBOTS)
    step, states = 1 / (FRAME_RATE * STEPS_A_FRAME), []
    for time in np.arange(0, SECONDS, step):
        states.append((places, headings))
        speed, turning = controller(places, headings, float(time))
        places = places + step * np.clip(speed, -FASTEST, FASTEST) * np.exp(1j * headings)
        headings = headings + step * np.clip(turning, -SHARPEST, SHARPEST)
    kept = states[::STEPS_A_FRAME]
    return np.array([state[0] for state in kept]), np.array([state[1] for state in kept])


def cyclic_pursuit(places: Plane, headings: Floats, time: float) -> Commands:
    """Each robot keeps its speed and turns in proportion to the bearing of the next.

    On a circle that bearing is π/n, so the gain sets the circle's radius.
    """
    speed, radius = 0.3, 0.65
    bearings = np.angle((np.roll(places, -1) - places) * np.exp(-1j * headings))
    return np.full(ROBOTS, speed), speed / radius * bearings / (np.pi / ROBOTS)


def herding(places: Plane, headings: Floats, time: float) -> Commands:
    """Each is drawn to the flock's centre, and the centre to a goal."""
    onward = 0.6 + 0.55j - places.mean()
    wanted = 0.5 * (places.mean() - places) + 0.16 * onward / max(abs(onward), 0.2)
    return _steer(wanted, places, headings)


def leader_following(places: Plane, headings: Floats, time: float) -> Commands:
    """The first robot tracks a figure of eight; each other keeps its distance to the one ahead."""
    ahead = np.roll(places, 1) - places
    wanted = 4 * (np.abs(ahead) - 0.17) * ahead / np.abs(ahead)
    phase = 0.3 * time + 0.9
    wanted[0] = 1.5 * (0.78 * np.sin(phase) + 0.55j * np.sin(2 * phase) - places[0])
    return _steer(wanted, places, headings)


def formation(shape: Plane) -> Controller:
    """Consensus on where the shape lies. Its places are shared out by least total travel."""

    def controller(places: Plane, headings: Floats, time: float) -> Commands:
        taken = linear_sum_assignment(np.abs(places[:, None] - shape) ** 2)[1]
        offsets = places - shape[taken]
        return _steer(0.45 * (offsets.mean() - offsets), places, headings)

    return controller


def _steer(wanted: Plane, places: Plane, headings: Floats) -> Commands:
    """Commands that move a point just ahead of each robot as wanted, and away from the others."""
    apart = places[:, None] - places
    gaps = np.abs(apart) + np.eye(ROBOTS)
    repulsion = np.sum(6 * np.maximum(PERSONAL_SPACE - gaps, 0) * apart / gaps, axis=1)
    own = (wanted + repulsion) * np.exp(-1j * headings)
    return own.real, own.imag / LOOK_AHEAD


_SQUARE = 0.68 * RING / np.maximum(np.abs(RING.real), np.abs(RING.imag))
_LINE = np.linspace(-0.8, 0.8, ROBOTS).astype(complex)
_QUEUE = 0.55 + 0.5j - 0.22 * np.arange(ROBOTS) * np.exp(0.6j)
BEHAVIOURS: dict[str, tuple[Controller, Plane, Plane | complex]] = {  # with the start and facing
    "cyclic-pursuit": (cyclic_pursuit, 0.6 * RING, 1j * RING),
    "herding": (herding, 0.33 * RING - 0.58 - 0.55j, 1 + 1j),
    "leader-following": (leader_following, _QUEUE, np.exp(0.6j)),
    "square-formation": (formation(_SQUARE), 0.33 * RING * np.exp(0.3j), RING),
    "line-formation": (formation(_LINE), 0.65 * RING * np.exp(0.2j), -RING),
}
