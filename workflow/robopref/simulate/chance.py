"""Random streams by name, so that a part of the demo is the same at every size."""

import numpy as np


def stream(seed: int, *names: object) -> np.random.Generator:
    """A generator that depends on the seed and the names alone."""
    return np.random.default_rng([seed, *repr(names).encode()])
