"""Tests and corrections that several stages share."""

import numpy as np
import scipy  # which loads each of its modules on first use

from robopref.core.arrays import Floats, Ints

LEVEL = 0.05


def holm(p_values: Floats, tests: int = 0) -> Floats:
    """Holm's (1979) adjusted p-values. NaN is no test. Give `tests` if there were more."""
    order = np.argsort(p_values, kind="stable")[: np.count_nonzero(~np.isnan(p_values))]
    remaining = max(tests, len(order)) - np.arange(len(order))
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(remaining * p_values[order]), 1)
    return adjusted


def share_interval(share: Floats | float, trials: Floats | float) -> Floats:
    """Clopper and Pearson's 95% interval (2, ...). The number of trials need not be whole."""
    counts = trials * np.array([share, 1 - share])
    low, beyond = np.nan_to_num(scipy.special.betaincinv(counts, counts[::-1] + 1, LEVEL / 2))
    return np.array([low, 1 - beyond])


def sign_flip_test(values: Floats, test: Ints, tests: int) -> Floats:
    """Two-sided p-values (tests,) for each test's independent `values` being symmetric about zero.

    This is Fisher's randomisation test of their sum. With values of one size it is the exact sign
    test. Otherwise the tail is a saddlepoint approximation (Davison and Hinkley 1988), with the
    smallest size as the continuity correction.
    """
    kept = np.abs(values) > 1e-9
    sizes, test = np.abs(values[kept]), test[kept]
    number = np.bincount(test, minlength=tests)
    positive = np.bincount(test[values[kept] > 0], minlength=tests)
    tail = scipy.special.bdtr(np.minimum(positive, number - positive), number, 0.5)

    smallest = np.full(tests, np.inf)
    np.minimum.at(smallest, test, sizes)
    unequal = np.bincount(test, sizes - smallest[test], tests) > 1e-9
    reach = np.abs(np.bincount(test, values[kept], tests)) - smallest
    tail[unequal] = 0.5
    if len(far := np.flatnonzero(unequal & (reach > 1e-4))):
        rows = np.isin(test, far)
        tail[far] = _saddlepoint(sizes[rows], np.searchsorted(far, test[rows]), reach[far])
    return np.asarray(np.minimum(2 * np.maximum(tail, 0.5**number), 1))


def _saddlepoint(sizes: Floats, test: Ints, reach: Floats) -> Floats:
    """P(Σ ±size ≥ reach), by Barndorff-Nielsen's r*. The cumulants are of Σ log cosh(t size)."""
    tilt = np.zeros(len(reach))
    for _ in range(100):  # Newton's method, which from zero cannot overshoot here
        leans = np.tanh(tilt[test] * sizes)
        variance = np.bincount(test, sizes**2 * (1 - leans**2))
        step = (reach - np.bincount(test, sizes * leans)) / variance
        tilt += step
        if (np.abs(step) < 1e-7 * tilt).all():
            break
    scaled = tilt[test] * sizes
    log_cosh = np.bincount(test, np.logaddexp(scaled, -scaled) - np.log(2))
    root = np.sqrt(np.maximum(2 * (tilt * reach - log_cosh), 1e-12))
    correction = np.log(tilt * np.sqrt(variance) / root) / root
    return np.asarray(scipy.special.ndtr(-root - np.where(root > 0.01, correction, 0)))
