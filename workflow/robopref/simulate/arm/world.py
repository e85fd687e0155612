"""The Kuka iiwa at its table, in PyBullet: kinematics, collision checks and a camera."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pybullet as bullet  # type: ignore[import-not-found]
import pybullet_data  # type: ignore[import-untyped]

from robopref.core.arrays import Floats
from robopref.io.film import Frame
from robopref.simulate.arm.scenes import Point, Tabletop

JOINTS = range(7)
FLANGE = 6
CUP_RADIUS, CUP_HEIGHT = 0.035, 0.1
ELBOW_UP = (0.0, 0.6, 0.0, -1.5, 0.0, 1.0, 0.0)
POINTING_DOWN = (0.0, 1.0, 0.0, 0.0)
REACH = 0.1  # gaps wider than this are not measured
WIDTH, HEIGHT = 256, 192
VIEW = bullet.computeViewMatrix((2.0, 0.3, 1.15), (0.35, 0, 0.32), (0, 0, 1))
LENS = bullet.computeProjectionMatrixFOV(43, WIDTH / HEIGHT, 0.1, 10)


class World:
    """The arm carries a cup below its flange. Angles are the seven joints', in radians."""

    def __init__(self, tabletop: Tabletop) -> None:
        model = f"{pybullet_data.getDataPath()}/kuka_iiwa/model.urdf"
        self.arm = bullet.loadURDF(model, useFixedBase=True)
        self.limits = np.array([bullet.getJointInfo(self.arm, j)[8:10] for j in JOINTS]).T
        self.table = _body(
            bullet.GEOM_BOX, (0.4, 0, -0.025), (0.78, 0.66, 0.5), halfExtents=(0.65, 0.8, 0.025)
        )
        self.things = [
            _body(bullet.GEOM_SPHERE, thing.centre, thing.colour, radius=thing.size[0] / 2)
            if thing.ball
            else _body(
                bullet.GEOM_BOX, thing.centre, thing.colour, halfExtents=np.divide(thing.size, 2)
            )
            for thing in tabletop.things
        ]
        self.cup = _body(
            bullet.GEOM_CYLINDER, (0, 0, 0), (0.1, 0.65, 0.8), radius=CUP_RADIUS, length=CUP_HEIGHT
        )

    def pose(self, angles: Floats) -> Floats:
        """Move there, and give the flange's x, y, z and quaternion w, x, y, z."""
        bullet.resetJointStatesMultiDof(self.arm, JOINTS, angles[:, None].tolist())
        place, turn = bullet.getLinkState(self.arm, FLANGE, computeForwardKinematics=True)[4:6]
        held = bullet.multiplyTransforms(place, turn, (0, 0, 0.04 + CUP_HEIGHT / 2), (0, 0, 0, 1))
        bullet.resetBasePositionAndOrientation(self.cup, *held)
        return np.array([*place, turn[3], *turn[:3]])

    def reach(self, point: Point) -> Floats:
        """Angles that hold the cup upright with the flange at `point`."""
        angles = np.array([np.arctan2(point[1], point[0]), *ELBOW_UP[1:]])
        angles[FLANGE] = angles[0]
        self.pose(angles)
        return np.array(
            bullet.calculateInverseKinematics(
                self.arm, FLANGE, point, POINTING_DOWN, maxNumIterations=500, residualThreshold=1e-6
            )
        )

    def gaps(self, angles: Floats) -> tuple[float, float]:
        """The least distance to the things, and that to the table or the arm itself, in metres.

        An overlap is negative.
        """
        self.pose(angles)
        moving = (self.arm, self.cup)
        to_things = [
            near for link in moving for thing in self.things for near in _near(link, thing)
        ]
        to_rest = [near for near in _near(self.arm, self.table) if near[0] > 0]  # not the base
        to_rest += _near(self.cup, self.table)
        to_rest += [near for near in _near(self.arm, self.cup) if near[0] < FLANGE - 2]
        things, rest = (min([REACH, *(gap for _, gap in near)]) for near in (to_things, to_rest))
        return things, rest

    def picture(self, angles: Floats) -> Frame:
        """What the camera sees."""
        self.pose(angles)
        pixels = bullet.getCameraImage(
            WIDTH, HEIGHT, VIEW, LENS, lightDirection=(2, -1, 3), renderer=bullet.ER_TINY_RENDERER
        )[2]
        return np.ascontiguousarray(np.reshape(pixels, (HEIGHT, WIDTH, 4))[..., :3], np.uint8)


@contextmanager
def opened(tabletop: Tabletop) -> Iterator[World]:
    """A world without a window. A process has one at a time."""
    bullet.connect(bullet.DIRECT)
    try:
        yield World(tabletop)
    finally:
        bullet.disconnect()


def _body(shape: int, centre: Point, colour: Point, length: float = 0, **extent: Any) -> int:
    solid = bullet.createCollisionShape(shape, height=length, **extent)
    look = bullet.createVisualShape(shape, length=length, rgbaColor=(*colour, 1), **extent)
    return int(bullet.createMultiBody(0, solid, look, centre))


def _near(body: int, other: int) -> list[tuple[int, float]]:
    """The body's links that are within reach of the other, and their distances."""
    return [(point[3], point[8]) for point in bullet.getClosestPoints(body, other, REACH)]
