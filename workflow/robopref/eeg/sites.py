"""Where electrodes lie on a head seen from above, for drawing."""

import math
from collections.abc import Sequence

import mne
import numpy as np

from robopref.study.recordings.names import on_sites


def sites(channels: Sequence[str]) -> dict[str, tuple[float, float]]:
    """x to the right and y to the nose, with the ears' level at radius one; NaN if unknown."""
    montage = mne.channels.make_standard_montage("spherical_1005").get_positions()["ch_pos"]
    known = {name.casefold(): point / np.linalg.norm(point) for name, point in montage.items()}
    placed, sited = {}, on_sites(channels)
    for name in channels:
        x, y, z = known.get(name.casefold() if name in sited else "", (math.nan,) * 3)
        radius, angle = math.acos(z) / (math.pi / 2), math.atan2(y, x)
        placed[name] = round(radius * math.cos(angle), 4), round(radius * math.sin(angle), 4)
    return placed
