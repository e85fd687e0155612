"""Percentile intervals of a mean over people."""

import numpy as np

from robopref.core.arrays import Floats

RESAMPLES = 2000


def bootstrap_interval(values: Floats) -> Floats:
    """The 95% percentile interval (2, ...) of the mean of `values` (people, ...)."""
    people = len(values)
    drawn = np.random.default_rng(0).multinomial(people, np.full(people, 1 / people), RESAMPLES)
    order = np.lexsort(values.reshape(people, -1).T)  # so that names and order play no part
    return np.asarray(np.quantile(drawn @ values[order] / people, [0.025, 0.975], axis=0))
