"""How several robots move together. No feature depends on which robot is which."""

from typing import SupportsFloat

import numpy as np
import scipy  # which loads each of its modules on first use

from robopref.core.arrays import Floats
from robopref.trajectories.paths import lengths


def formation_features(positions: Floats, velocities: Floats) -> dict[str, SupportsFloat]:
    """From positions and velocities (steps, robots, 3).

    Alignment ‖Σvᵢ‖ / Σ‖vᵢ‖ and circling ‖Σrᵢ × vᵢ‖ / Σ‖rᵢ‖‖vᵢ‖, with rᵢ from the group's centre,
    are the polarisation and angular momentum of Couzin et al. (2002), weighted by speed.
    """
    offsets = positions - positions.mean(axis=1, keepdims=True)
    radii, speeds = lengths(offsets), lengths(velocities)
    spread = np.sqrt((radii**2).mean(axis=1))
    variances = np.linalg.eigvalsh(offsets.mT @ offsets).clip(0)
    nearest, deformation = _gaps(positions)
    turning = lengths(np.cross(offsets, velocities).sum(axis=1))
    return {
        "number of robots": positions.shape[1],
        "mean spacing": nearest.mean(),
        "least spacing": nearest.min(),
        "unevenness of spacing": nearest.std(axis=1).mean(),
        "mean spread": spread.mean(),
        "growth of the spread": spread[-1] - spread[0],
        "alignment": _share(lengths(velocities.sum(axis=1)).sum(), speeds.sum()),
        "circling": _share(turning.sum(), (radii * speeds).sum()),
        "speed of the group's centre": lengths(velocities.mean(axis=1)).mean(),
        "elongation of the formation": 1 - _share(*variances[:, 1:].sum(axis=0)) ** 0.5,
        "change of the formation": deformation,
    }


def _gaps(positions: Floats) -> tuple[Floats, float]:
    """Each robot's distance to its nearest (steps, robots), and how much the distances vary.

    That is each pair's standard deviation over time, averaged: zero in a rigid formation.
    """
    first = scipy.spatial.distance.pdist(positions[0])
    nearest, sums = [], np.zeros((2, len(first)))
    for robots in positions:
        gaps = scipy.spatial.distance.pdist(robots)
        sums += gaps - first, (gaps - first) ** 2
        np.fill_diagonal(table := scipy.spatial.distance.squareform(gaps), np.inf)
        nearest.append(table.min(axis=1))
    mean, mean_square = sums / len(positions)
    return np.array(nearest), float(np.sqrt((mean_square - mean**2).clip(0)).mean())


def _share(part: SupportsFloat, whole: SupportsFloat) -> float:
    return float(part) / float(whole) if float(whole) > 1e-9 else 0.0
