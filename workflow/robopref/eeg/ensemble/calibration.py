"""Turning one or two scores into calibrated log-odds, from only a few dozen trials."""

import numpy as np
from scipy.special import expit, logit, softmax

from robopref.core.arrays import Floats

SLOPES = np.append(0, np.geomspace(0.2, 8, 16))  # log-odds for one deviation of the score
SECOND_SHARES = np.linspace(0, 1, 6)
SECOND_PENALTY = 6.0  # the prior log-odds of the first score alone against the second alone


def calibrate(scores: Floats, labels: Floats, no_signal: float = 0.3) -> Floats:
    """Weights and then an intercept, for out-of-fold scores (trials, 1 or 2), at even odds.

    They come from a posterior over slopes and mixtures, with the prior probability `no_signal` on
    a slope of zero. No slope is negative: a cross-validated score below chance is noise.
    """
    classes = labels.astype(int)
    counts = np.bincount(classes, minlength=2)
    weights = 2 * counts.prod() / counts.sum() / counts[classes]  # they sum to the effective number
    centre = weights @ scores / (weights.sum() + 2)
    scale = np.sqrt(1 + weights @ (scores - centre) ** 2 / weights.sum())
    shares = SECOND_SHARES if scores.shape[1] == 2 else np.zeros(1)
    mixtures = np.column_stack([1 - shares, shares])[:, : scores.shape[1]]
    margins = mixtures @ ((scores - centre) / scale).T * (2 * classes - 1)
    likelihood = np.array([-np.logaddexp(0, -slope * margins) @ weights for slope in SLOPES])
    signal = (1 - no_signal) * softmax(-0.5 * np.log(SLOPES[1:] / 2) ** 2)
    prior = np.log(np.append(no_signal, signal))[:, None] - SECOND_PENALTY * shares
    posterior = softmax(likelihood + prior)
    # The slope that matches the posterior prediction at a typical score: its mean is too bold.
    slope = logit(posterior.sum(axis=1) @ expit(SLOPES))
    stack = slope * (posterior.sum(axis=0) @ mixtures) / scale
    return np.append(stack, -stack @ centre)
