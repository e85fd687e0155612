"""Points that stand for all the places where a person's ideal may lie."""

from functools import cache

import numpy as np
from scipy.special import ndtri
from scipy.stats import qmc

from robopref.core.arrays import Floats


@cache
def normal_nodes(number: int, dimensions: int) -> Floats:
    """An even cover (number, dimensions) of the standard normal; `number` is a power of two."""
    cube = qmc.Sobol(dimensions, scramble=False).random(number) + 0.5 / number
    return np.asarray(ndtri(cube))
