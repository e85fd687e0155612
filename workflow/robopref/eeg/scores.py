"""How well decoded agreement matches the truth, and which decoder does better."""

import numpy as np
import pandas as pd
import scipy  # which loads each of its modules on first use

from robopref.core.arrays import Floats
from robopref.core.methods import HEADLINE_DECODER, PAPER_DECODER
from robopref.core.tables import decoding
from robopref.eeg.auc import within_fold_auc

COMPARED = (HEADLINE_DECODER, PAPER_DECODER)
KEYS = ["participant", "decoder", "feedback"]


def score_predictions(predictions: pd.DataFrame) -> pd.DataFrame:
    """One row for each participant, decoder and kind of feedback that has any truth."""
    rows = []
    for keys, group in predictions.dropna(subset="truth").groupby(KEYS, sort=False):
        p, truth, decoded = group["p_agree"].to_numpy(), group["truth"].to_numpy(), bool(keys[1])
        right = np.where(p == 0.5, 0.5, (p > 0.5) == truth)
        auc = within_fold_auc(p, truth, group["fold"].to_numpy(), cross_validated=decoded)
        balanced, loss = right @ class_weights(truth), log_loss(p, truth) if decoded else np.nan
        rows.append(
            (*keys, len(p), right.mean(), auc.value, auc.p_value, *auc.interval(), balanced, loss)
        )
    return pd.DataFrame(rows, columns=list(decoding.SCORES.columns))


def compare_decoders(scores: pd.DataFrame, predictions: pd.DataFrame) -> pd.DataFrame:
    """For each kind of feedback, `ensemble` less `xdawn` in AUC, paired across participants."""
    rows = []
    for feedback, group in scores[scores["decoder"] != ""].groupby("feedback", sort=False):
        both = group.pivot(index="participant", columns="decoder", values="auc")
        gains = both.reindex(columns=list(COMPARED)).dropna() @ [1, -1]
        interval, p_value = (np.nan, np.nan), np.nan
        if len(gains) > 1 and gains.std() > 0:
            test = scipy.stats.ttest_1samp(gains, 0)
            interval, p_value = test.confidence_interval(), test.pvalue
        own = predictions[predictions["feedback"] == feedback].dropna(subset="truth")
        errors = [
            calibration_error(
                *own.loc[own["decoder"] == name, ["p_agree", "truth"]].to_numpy(float).T
            )
            for name in COMPARED
        ]
        rows.append((feedback, len(gains), gains.mean(), *interval, p_value, *errors))
    return pd.DataFrame(rows, columns=list(decoding.COMPARISON.columns))


def class_weights(truth: Floats) -> Floats:
    """Weights that sum to one and count both classes alike, since `p_agree` assumes even odds."""
    _, classes, sizes = np.unique(truth, return_inverse=True, return_counts=True)
    return np.asarray(1 / sizes[classes] / len(sizes))


def log_loss(p: Floats, truth: Floats) -> float:
    """In nats, with the classes weighed alike."""
    return float(-np.log(np.maximum(np.where(truth == 1, p, 1 - p), 1e-15)) @ class_weights(truth))


def calibration_error(p: Floats, truth: Floats) -> float:
    """The expected calibration error over ten equal bins, with the classes weighed alike."""
    bins = np.minimum(10 * p, 9).astype(int)
    return float(np.abs(np.bincount(bins, (truth - p) * class_weights(truth))).sum())
