"""The paper's classifiers: L2 logistic regression on each kind of window, and on their outputs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from robopref.core.arrays import Floats
from robopref.eeg.features import FoldFeatures
from robopref.eeg.folds import HeldOut, Outputs, out_of_fold, stacked
from robopref.eeg.model import XdawnModel

BETTER_LESS_WORSE = np.array([1.0, -1.0])  # the item that seems nearer the target is preferred


class Variant(NamedTuple):
    """What a set of models was trained on: see `FoldFeatures`."""

    kind: str
    share: float = 1
    realigned: str = ""


def fit_logistic(vectors: Floats, labels: Floats) -> Floats:
    """Weights and then an intercept, with the classes weighed alike."""
    model = LogisticRegression(class_weight="balanced", max_iter=1000)
    model.fit(vectors.astype(float), labels)
    return np.append(model.coef_[0], model.intercept_)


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
