"""The paper's classifiers: L2 logistic regression on each kind of window, and on their outputs."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from robopref.arrays import Floats, Ints
from robopref.eeg.folds import UNLABELLED, HeldOut, held_out, training_trials
from robopref.eeg.labels import has_both_classes

Outputs = Mapping[HeldOut, Floats]  # each model's log-odds for every trial


def with_predictions(record: dict[str, Any]) -> dict[str, Any]:
    """A participant's record, with `p_agree` by decoder and feedback in place of the features."""
    if "features" in record:
        record["p_agree"] = {"xdawn": classify(record["comparisons"], record.pop("features"))}
    return record


def classify(table: pd.DataFrame, features: Sequence[Mapping[str, Any]]) -> dict[str, Floats]:
    """Out-of-sample `p_agree` by kind of feedback; NaN where a comparison lacks the windows."""
    folds = table["fold"].to_numpy()
    outputs: dict[str, dict[HeldOut, Floats]] = {}
    for one in features:
        log_odds = fit_and_score(one["vectors"], one["labels"], one["vectors"])
        log_odds[~table[f"has_{one['kind']}"]] = 0
        outputs.setdefault(one["kind"], {})[tuple(one["held"])] = log_odds

    decoded = {kind: out_of_fold(models, folds) for kind, models in outputs.items()}
    if "observation" in decoded:  # the item that seems nearer the target is the preferred one
        decoded["observation"] = decoded["observation"] @ [1, -1]
    present = {kind: table[f"has_{kind}"].to_numpy() for kind in decoded}
    if len(outputs) == 2:
        decoded["combined"] = combine(list(outputs.values()), table["label"].to_numpy(), folds)
        present["combined"] = present["statement"] | present["observation"]
    return {kind: np.where(present[kind], expit(decoded[kind]), np.nan) for kind in decoded}


def fit_and_score(vectors: Floats, labels: Floats, scored: Floats) -> Floats:
    """Log-odds for `scored` (..., d), from the labelled vectors, classes weighed alike."""
    training = ~np.isnan(labels)
    model = LogisticRegression(class_weight="balanced", max_iter=1000)
    model.fit(vectors[training].astype(float), labels[training])
    return np.asarray(scored @ model.coef_[0] + model.intercept_[0])


def out_of_fold(outputs: Outputs, folds: Ints, also_unseen: int = UNLABELLED) -> Floats:
    """Each trial's output from the model that has seen neither its fold nor `also_unseen`."""
    gathered = np.zeros_like(outputs[()])
    for fold in np.unique(folds):
        if (model := held_out(fold, also_unseen)) in outputs:
            gathered[folds == fold] = outputs[model][folds == fold]
    return gathered


def combine(parts: Sequence[Outputs], labels: Floats, folds: Ints) -> Floats:
    """Logistic regression on the parts' outputs, trained for each fold on inner out-of-fold ones.

    The other outer folds' outputs would not do: their models have seen the test fold.
    """
    combined = np.zeros(len(folds))
    for fold in np.unique(folds):
        inputs = np.column_stack([out_of_fold(part, folds, fold) for part in parts])
        known = np.where(training_trials(folds, held_out(fold)), labels, np.nan)
        if has_both_classes(known):
            combined[folds == fold] = fit_and_score(inputs, known, inputs[folds == fold])
    return combined
