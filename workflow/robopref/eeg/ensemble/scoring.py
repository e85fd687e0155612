"""The ensemble applied to statement windows, for saved decoders and for the controls."""

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats
from robopref.eeg.covariance import Augmentation, tangent_vectors
from robopref.eeg.ensemble.discriminant import fit_discriminant
from robopref.eeg.ensemble.noise import binned, summarise
from robopref.eeg.folds import HeldOut, out_of_fold
from robopref.eeg.labels import training_sets
from robopref.eeg.model import StatementModel


def statement_log_odds(model: StatementModel, windows: Floats, times: Floats) -> Floats:
    """Calibrated log-odds of agreement (n,), for windows (n, channels, times) in µV."""
    scores = [model.discriminant.score(binned(windows, times))]
    if paper := model.xdawn:
        covariances = Augmentation(paper.filters, paper.prototypes).covariances(windows)
        vectors = tangent_vectors(covariances, paper.reference)
        scores.append(vectors @ paper.weights[:-1] + paper.weights[-1])
    return np.asarray(np.column_stack(scores) @ model.stack[:-1] + model.stack[-1])


def control_scores(windows: Floats, times: Floats, table: pd.DataFrame) -> Floats:
    """Out-of-fold scores (n,) of the discriminant alone, on any signals (n, channels, times)."""
    features = binned(windows, times, None if times[-1] > 0 else (times[0], 0))
    channels = [str(number) for number in range(windows.shape[1])]
    outputs: dict[HeldOut, Floats] = {}
    for share, held, labels in training_sets(table, "statement"):
        if share == 1 and len(held) == 1:
            known = ~np.isnan(labels)
            summary = summarise(features[known], labels[known], channels)
            outputs[held] = fit_discriminant(summary).score(features)
    return out_of_fold(outputs, table["fold"].to_numpy())
