"""The paper's classifiers: L2 logistic regression on each kind of window, and on their outputs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from robopref.arrays import Floats
from robopref.eeg.folds import Outputs, out_of_fold, stacked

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
    table: pd.DataFrame, features: Sequence[Mapping[str, Any]]
) -> tuple[dict[Variant, Outputs], dict[str, Any]]:
    """Every model's log-odds, by its variant; and the final statement model."""
    outputs: dict[Variant, dict[Any, Floats]] = defaultdict(dict)
    final = {}
    for one in features:
        known = ~np.isnan(one["labels"])
        weights = fit_logistic(one["vectors"][known], one["labels"][known])
        log_odds = one["vectors"] @ weights[:-1] + weights[-1]
        log_odds[~table[f"has_{one['kind']}"].to_numpy()] = 0
        outputs[Variant(one["kind"], one["share"], one["realigned"])][tuple(one["held"])] = log_odds
        if one["transform"]:
            final = one["transform"] | {"weights": weights}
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
