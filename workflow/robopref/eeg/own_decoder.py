"""A user's classifier, on the same windows and folds as the built-in decoders."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from robopref.core.arrays import Floats
from robopref.core.methods import users_code
from robopref.eeg.decoders import OwnDecoder
from robopref.eeg.folds import HeldOut, out_of_fold
from robopref.eeg.labels import training_sets
from robopref.eeg.windows import Windows


def cross_validate(
    decoder: OwnDecoder, windows: Windows, table: pd.DataFrame
) -> dict[float, Floats]:
    """Out-of-sample log-odds (comparisons,) of agreement, for each share of the training trials."""
    samples, folds = windows.statement.astype(float), table["fold"].to_numpy()
    outputs: dict[float, dict[HeldOut, Floats]] = defaultdict(dict)
    for share, held, labels in training_sets(table, "statement"):
        tested = (folds == sum(held)) & table["has_statement"].to_numpy()
        if len(held) < 2 and tested.any():
            known, outputs[share][held] = ~np.isnan(labels), np.zeros(len(table))
            with users_code(f"The decoder '{decoder.name}'"):
                classifier = decoder.make()
                classifier.fit(samples[known], labels[known].astype(int))
                outputs[share][held][tested] = _log_odds(classifier, samples[tested])
    return {share: out_of_fold(models, folds) for share, models in outputs.items()}


def _log_odds(classifier: Any, samples: Floats) -> Floats:
    """A classifier without probabilities has its decision function taken for log-odds."""
    if hasattr(classifier, "predict_proba"):
        log_odds = logit(np.asarray(classifier.predict_proba(samples), float)[:, 1])
    else:
        log_odds = np.ravel(classifier.decision_function(samples))
    if np.isnan(log_odds).any():
        raise ValueError("its probabilities are not all numbers from 0 to 1")
    return np.asarray(log_odds)
