"""The list of rankers, with the EEG paper's four (III-B). A higher score is better.

Those four take the comparisons, and the items' features (items, d). None sees a target.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from robopref.core.arrays import Floats
from robopref.core.methods import EEG_PAPER, HEADLINE_RANKER, OURS, Method
from robopref.ranking.comparisons import Comparisons


@dataclass(frozen=True)
class Ranker(Method):
    """`score` ranks one person's block. `bayes` has none, as it fits everyone's blocks together."""

    score: Callable[[Comparisons, Floats], Floats] | None = None
    needs_features: bool = False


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


RANKERS = (
    Ranker("borda", "Borda", EEG_PAPER, borda),
    Ranker("borda_confidence", "Borda with confidence", EEG_PAPER, borda_confidence),
    Ranker("feature_logistic", "Logistic on features", EEG_PAPER, feature_logistic, True),
    Ranker("perceptron", "Perceptron", EEG_PAPER, perceptron, True),
    Ranker(HEADLINE_RANKER, "Bayes", OURS),
)
