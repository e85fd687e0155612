"""The paper's classifiers: L2 logistic regression on each kind of window, and on their outputs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from robopref.core.arrays import Floats
from robopref.eeg.features import FoldFeatures
from robopref.eeg.folds import HeldOut, Outputs, out_of_fold, stacked
from robopref.eeg.model import XdawnModel

BETTER_LESS_WORSE = np.array([1.0, -1.0])  # the item that seems nearer the target is preferred
NEWTON_STEPS = 100


class Variant(NamedTuple):
    """What a set of models was trained on: see `FoldFeatures`."""

    kind: str
    share: float = 1
    realigned: str = ""


def fit_logistic(vectors: Floats, labels: Floats) -> Floats:
    """Weights and then an intercept of L2 logistic regression, with the classes weighed alike.

    It is scikit-learn's with C = 1, by Newton's method; importing that takes longer than the fits.
    """
    design, classes = np.column_stack([vectors, np.ones(len(labels))]), labels.astype(int)
    importance = len(classes) / 2 / np.bincount(classes)[classes]
    penalty, weights = np.append(np.ones(vectors.shape[1]), 0), np.zeros(design.shape[1])

    def loss(candidate: Floats) -> float:
        margins = (2 * labels - 1) * (design @ candidate)
        return float(importance @ np.logaddexp(0, -margins) + penalty @ candidate**2 / 2)

    for _ in range(NEWTON_STEPS):
        p = expit(design @ weights)
        gradient = design.T @ (importance * (p - labels)) + penalty * weights
        hessian = (design.T * importance * p * (1 - p)) @ design + np.diag(penalty)
        step = np.linalg.solve(hessian, gradient)
        if gradient @ step < 1e-10:
            return np.asarray(weights - step)
        while loss(weights - step) > loss(weights):
            step /= 2
        weights -= step
    return weights


def fit_classifiers(
    table: pd.DataFrame, features: Sequence[FoldFeatures]
) -> tuple[dict[Variant, Outputs], XdawnModel | None]:
    """Every model's log-odds, by its variant; and the final statement model, if there is one."""
    outputs: dict[Variant, dict[HeldOut, Floats]] = defaultdict(dict)
    final = None
    for fold in features:
        known = ~np.isnan(fold.labels)
        weights = fit_logistic(fold.vectors[known], fold.labels[known])
        log_odds = fold.vectors @ weights[:-1] + weights[-1]
        log_odds[~table[f"has_{fold.kind}"].to_numpy()] = 0
        outputs[Variant(fold.kind, fold.share, fold.realigned)][fold.held] = log_odds
        if fold.transform:
            final = XdawnModel(**fold.transform, weights=weights)
    return dict(outputs), final


def paper_log_odds(table: pd.DataFrame, outputs: Mapping[str, Outputs]) -> dict[str, Floats]:
    """Out-of-sample log-odds by kind of feedback, from each kind of window's models."""
    folds = table["fold"].to_numpy()
    log_odds = {kind: out_of_fold(models, folds) for kind, models in outputs.items()}
    if "observation" in log_odds:
        log_odds["observation"] = log_odds["observation"] @ BETTER_LESS_WORSE
    if len(outputs) == 2:
        labels = table["label"].to_numpy()
        log_odds["combined"] = stacked(list(outputs.values()), labels, folds, fit_logistic)[0]
    return log_odds
