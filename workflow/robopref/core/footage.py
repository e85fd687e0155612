"""What is taken from a video clip, and what is kept of it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from robopref.core.arrays import Floats, Ints


@dataclass(frozen=True)
class Footage:
    """A few large frames that show where things are, and many small ones that show their pace."""

    seconds: float
    frames: NDArray[np.uint8]  # (steps, side, side, 3), evenly spaced in time
    glimpses: NDArray[np.uint8]  # (n, small side, small side, 3)
    times: Floats  # (n,), seconds from the clip's start
    bursts: Ints  # (n,): glimpses with the same number follow closely on one another


@dataclass(frozen=True)
class ClipFeatures:
    """A clip, step by step."""

    seconds: float
    looks: Floats  # (steps, d): VGG's features
    pace: Floats  # (steps, 2): the speed of what moves, and its unsteadiness
