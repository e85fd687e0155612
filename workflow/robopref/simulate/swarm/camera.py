"""The arena from above."""

import numpy as np

from robopref.core.arrays import Floats
from robopref.io.film import Frame
from robopref.simulate.swarm.controllers import ROBOT_RADIUS, Plane

SIDE = 256
FLOOR, BODY, LAMP = (232, 232, 228), (20, 60, 120), (240, 170, 30)


def picture(places: Plane, headings: Floats) -> Frame:
    """Each robot as a disc, with a lamp at its front."""
    across = np.linspace(-1, 1, SIDE, dtype=np.float32)
    pixels = np.full((SIDE, SIDE, 3), FLOOR, float)
    lamps = places + 0.55 * ROBOT_RADIUS * np.exp(1j * headings)
    for centres, radius, colour in ((places, ROBOT_RADIUS, BODY), (lamps, ROBOT_RADIUS / 3, LAMP)):
        x, y = across - centres.real[:, None], -across - centres.imag[:, None]
        gaps = np.sqrt(np.min(x[:, None, :] ** 2 + y[:, :, None] ** 2, axis=0))
        cover = np.clip((radius - gaps) * SIDE / 2 + 0.5, 0, 1)[..., None]
        pixels += cover * (colour - pixels)
    return pixels.astype(np.uint8)
