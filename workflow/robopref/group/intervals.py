"""95% intervals. The person is the unit in all of them, since their answers hang together."""

import numpy as np
from scipy.special import stdtrit

from robopref.core.arrays import Floats, Ints

TAIL = 0.025
MOST_RESAMPLES, FEWEST_RESAMPLES = 199, 39  # the ends of 39 span 95%
MOST_CELLS = 400_000  # of resamples times pairs


def with_interval(name: str, value: float, low: float, high: float) -> dict[str, float]:
    """The columns `name`, `name_low` and `name_high`."""
    return {name: value, f"{name}_low": low, f"{name}_high": high}


def resample(people: Ints, pairs: int, rng: np.random.Generator) -> Ints:
    """Bootstrap draws (resamples, patterns) of how many people have each pattern of answers."""
    number = int(np.clip(MOST_CELLS // pairs, FEWEST_RESAMPLES, MOST_RESAMPLES))
    return rng.multinomial(people.sum(), people / people.sum(), number)


def percentile_interval(value: float, resampled: Floats) -> tuple[float, float, float]:
    """The value, and the middle 95% of its resamples, widened to hold it. An open end is NaN."""
    beyond = int(TAIL * (len(resampled) + 1)) - 1
    low, high = np.sort(resampled)[[beyond, -1 - beyond]]
    ends = np.array([value, min(low, value), max(high, value)])
    value, low, high = np.where(np.isfinite(ends), ends, np.nan)
    return value, low, high


def mean_interval(totals: Floats, sizes: Floats) -> tuple[float, float, float]:
    """The mean Σ totals / Σ sizes of values that come in one cluster a person, with Student's t."""
    mean, people = float(totals.sum() / sizes.sum()), len(sizes)
    if people < 2:
        return mean, np.nan, np.nan
    error = np.sqrt(np.sum((totals - mean * sizes) ** 2) * people / (people - 1)) / sizes.sum()
    margin = stdtrit(people - 1, 1 - TAIL) * error
    return mean, mean - margin, mean + margin
