"""The EEG paper's four rankers (III-B). Each scores every item; a higher score is better.

They share one signature: the comparisons, and the items' features (items, d). None sees a target.
"""

from collections.abc import Callable

import numpy as np

from robopref.arrays import Floats
from robopref.ranking.comparisons import Comparisons

Ranker = Callable[[Comparisons, Floats], Floats]


def borda(comparisons: Comparisons, features: Floats) -> Floats:
    """The number of wins."""
    winners, _, _ = comparisons.decided()
    return np.bincount(winners, minlength=comparisons.items).astype(float)


def borda_confidence(comparisons: Comparisons, features: Floats) -> Floats:
    """The sum of |p - 0.5| over wins (equation 3). Losses count nothing."""
    winners, _, confidence = comparisons.decided()
    return np.bincount(winners, confidence, comparisons.items).astype(float)


def feature_logistic(comparisons: Comparisons, features: Floats) -> Floats:
    """θᵀφ (equation 4), where θ minimises ½‖θ‖² + Σ log(1 + exp(-θᵀ(φ_winner - φ_loser)))."""
    winners, losers, _ = comparisons.decided()
    gaps = features[winners] - features[losers]
    weights = np.zeros(features.shape[1])
    for _step in range(100):  # Newton's method
        wrong = 0.5 - 0.5 * np.tanh(gaps @ weights / 2)
        curvature = np.eye(len(weights)) + (gaps.T * (wrong * (1 - wrong))) @ gaps
        step = np.linalg.solve(curvature, gaps.T @ wrong - weights)
        weights += step
        if np.abs(step).max() < 1e-10:
            break
    return np.asarray(features @ weights)


def perceptron(comparisons: Comparisons, features: Floats) -> Floats:
    """Jain et al. (2013): add φ_winner - φ_loser whenever the winner is not scored higher."""
    winners, losers, _ = comparisons.decided()
    weights = np.zeros(features.shape[1])
    for gap in features[winners] - features[losers]:
        if gap @ weights <= 1e-12:
            weights += gap
    return np.asarray(features @ weights)


BY_IDENTITY: dict[str, Ranker] = {"borda": borda, "borda_confidence": borda_confidence}
BY_FEATURES: dict[str, Ranker] = {"feature_logistic": feature_logistic, "perceptron": perceptron}
