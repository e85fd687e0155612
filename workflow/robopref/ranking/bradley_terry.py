"""The population's Bradley-Terry scores: P(i is preferred to j) = expit(sᵢ - sⱼ)."""

import numpy as np
from scipy import sparse
from scipy.special import expit

from robopref.core.arrays import Floats, Ints
from robopref.core.matrices import dense_if_small
from robopref.ranking.comparisons import Comparisons

PRIOR_DEVIATION = 10.0  # too wide to move ordinary scores, yet keeps an unbeaten item's finite


def bradley_terry(comparisons: Comparisons, people: Ints) -> tuple[Floats, Floats, Floats]:
    """Scores with mean zero, their standard errors, and those errors clustered by person.

    A soft preference is a fraction of a win, and a tie half of one. The plain error takes all
    answers for independent; the clustered one is NaN for fewer than two people.
    """
    identity = sparse.eye_array(comparisons.items, format="csr")
    design = dense_if_small(identity[comparisons.first] - identity[comparisons.second])
    prior = np.eye(comparisons.items) / PRIOR_DEVIATION**2
    scores = np.zeros(comparisons.items)
    for _ in range(200):  # Newton's method, with steps of at most one log-odds
        fitted = expit(design @ scores)
        information = (design.T * (fitted * (1 - fitted))) @ design + prior
        step = np.linalg.solve(information, design.T @ (comparisons.p - fitted) - prior @ scores)
        scores += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-9:
            break

    centring = np.eye(comparisons.items) - 1 / comparisons.items
    covariance = centring @ np.linalg.solve(information, centring)
    residuals = sparse.csr_array((comparisons.p - fitted, (people, np.arange(len(people)))))
    gradients, number = residuals @ design, residuals.shape[0]
    clustered = np.diag(covariance @ (gradients.T @ gradients) @ covariance)
    clustered = clustered * (number / (number - 1) if number > 1 else np.nan)
    return scores - scores.mean(), np.sqrt(np.diag(covariance)), np.sqrt(np.abs(clustered))
