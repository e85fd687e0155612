"""How well decoded agreement matches the truth."""

import math
from statistics import NormalDist

import numpy as np
import pandas as pd

from robopref.arrays import Floats, Ints

KEYS = ["participant", "decoder", "feedback"]
COLUMNS = [*KEYS, "n", "accuracy", "auc", "p_value", "balanced_accuracy"]


def score_predictions(predictions: pd.DataFrame) -> pd.DataFrame:
    """One row for each participant, decoder and kind of feedback that has any truth."""
    rows = []
    for keys, group in predictions.dropna(subset="truth").groupby(KEYS, sort=False):
        p, truth = group["p_agree"].to_numpy(), group["truth"].to_numpy()
        right = pd.Series(np.where(p == 0.5, 0.5, (p > 0.5) == truth))
        auc, null_deviation = within_fold_auc(p, truth, group["fold"].to_numpy())
        # Under cross-validation each pair of folds is compared twice, each once training for the
        # other, which doubles the null variance. Buttons train nothing.
        null_deviation *= math.sqrt(2) if keys[1] else 1
        p_value = NormalDist().cdf((0.5 - auc) / null_deviation)
        rows.append((*keys, len(p), right.mean(), auc, p_value, right.groupby(truth).mean().mean()))
    return pd.DataFrame(rows, columns=COLUMNS)


def within_fold_auc(scores: Floats, truth: Floats, folds: Ints) -> tuple[float, float]:
    """The AUC over pairs from one fold, and its deviation if scores were independent of truth.

    Pairs from different folds are left out: their scores come from different models.
    """
    wins = pairs = variance = 0.0
    for fold in np.unique(folds):
        ranks, positive = pd.Series(scores[folds == fold]).rank(), truth[folds == fold] == 1
        ones, zeros = int(positive.sum()), int((~positive).sum())
        wins += ranks[positive].sum() - ones * (ones + 1) / 2
        pairs += ones * zeros
        variance += ones * zeros * (ones + zeros + 1) / 12
    return (wins / pairs, math.sqrt(variance) / pairs) if pairs else (math.nan, math.nan)
