"""Trajectories as flat figures, for the page to animate where an item has no clip."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np
from scipy.spatial import ConvexHull

from robopref.core.arrays import Floats
from robopref.core.motion import Obstacle, Scene, Signal
from robopref.trajectories.paths import moving_span, resample

CANVAS, MARGIN = np.array([800, 600]), 50
FLAT = 0.02  # paths whose height varies by less than this share of their extent are seen from above
ELEVATION, TURN = np.radians(35), np.radians(20)
GRID_LINES = 9

Drawing = dict[str, Any]


def draw(positions: Mapping[str, Signal], scene: Scene) -> dict[str, Drawing]:
    """One block's motions, all from one viewpoint and at one scale, and each at its own speed."""
    spans = {item: moving_span(position) for item, position in positions.items()}
    paths = {item: resample(position, spans[item]) for item, position in positions.items()}
    routes = {item: path.reshape(len(path), -1, 3).swapaxes(0, 1) for item, path in paths.items()}
    points = np.vstack([route.reshape(-1, 3) for route in routes.values()])
    size = max(float(np.ptp(points, axis=0).max()), 1e-9)
    flat = bool(np.ptp(points[:, 2]) < FLAT * size)
    floor = points[:, 2].min() if scene.table is None or flat else scene.table
    view = _view(points, flat)
    outlines = {name: _outline(body, view, size) for name, body in scene.objects.items()}
    goal = np.empty((0, 3)) if scene.goal is None else scene.goal[None]

    def shadow(places: Floats) -> Floats:
        return places * [1, 1, 0] + [0, 0, floor]

    seen = np.vstack([points @ view, shadow(points) @ view, goal @ view, *outlines.values()])
    centre = (seen.min(axis=0) + seen.max(axis=0)) / 2
    scale = 1 / max((np.ptp(seen, axis=0) / (CANVAS - 2 * MARGIN)).max(), 1e-9)

    def pixels(projected: Floats) -> Any:
        return np.round((projected - centre) * scale * [1, -1] + CANVAS / 2, 1).tolist()

    grid = shadow(points.mean(axis=0) + _grid() * size)
    backdrop = {
        "size": CANVAS.tolist(),
        "grid": pixels(grid @ view),
        "objects": [{"name": name, "outline": pixels(own)} for name, own in outlines.items()],
        "goals": pixels(goal @ view),
    }
    return {
        item: backdrop
        | {
            "seconds": float(np.ptp(spans[item])),
            "paths": pixels(route @ view),
            "shadows": [] if flat else pixels(shadow(route) @ view),
        }
        for item, route in routes.items()
    }


def _view(points: Floats, flat: bool) -> Floats:
    """The projection (3, 2) onto the screen's right and up. The longer side runs across."""
    extent = np.ptp(points, axis=0)
    azimuth = (np.pi / 2 if extent[1] > 1.5 * extent[0] else 0) + (0 if flat else TURN)
    elevation = np.pi / 2 if flat else ELEVATION
    right = [np.cos(azimuth), np.sin(azimuth), 0]
    up = [-right[1] * np.sin(elevation), right[0] * np.sin(elevation), np.cos(elevation)]
    return np.column_stack([right, up])


def _outline(body: Obstacle, view: Floats, size: float) -> Floats:
    corners = body.position + np.array([*product((-0.5, 0.5), repeat=3)]) * body.size
    angles = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    rim = max(body.radius, 0.008 * size) * np.column_stack([np.cos(angles), np.sin(angles)])
    cloud = ((corners @ view)[:, None] + rim).reshape(-1, 2)
    return np.asarray(cloud[ConvexHull(cloud).vertices])


def _grid() -> Floats:
    """The floor's lines (lines, 2 ends, 3), round the origin and in units of the paths' extent."""
    steps = np.linspace(-0.8, 0.8, GRID_LINES)
    lines = np.array([[[step, -0.8, 0], [step, 0.8, 0]] for step in steps])
    return np.concatenate([lines, lines[..., [1, 0, 2]]])
