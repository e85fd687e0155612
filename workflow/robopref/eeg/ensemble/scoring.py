"""The ensemble applied to statement windows, for saved decoders and for the controls."""

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats
from robopref.eeg.covariance import Augmentation, tangent_vectors
from robopref.eeg.ensemble.bins import bin_centres, binned
from robopref.eeg.ensemble.discriminant import fit_discriminant
from robopref.eeg.ensemble.prior import make_prior
from robopref.eeg.ensemble.summary import summarise
from robopref.eeg.labels import training_sets
from robopref.eeg.model import StatementModel


def statement_log_odds(model: StatementModel, windows: Floats, times: Floats) -> Floats:
    """Calibrated log-odds of agreement (n,), for consecutive windows (n, channels, times) in µV."""
    scores = []
    if model.discriminant:
        scores.append(model.discriminant.score(windows, times))
    if ours := model.bayesian:
        aligned = ours.matched_filter.realign(windows, times)
        scores.append(ours.discriminant.score(ours.transform(binned(aligned, times))))
    if paper := model.xdawn:
        covariances = Augmentation(paper.filters, paper.prototypes).covariances(windows)
        vectors = tangent_vectors(covariances, paper.reference)
        scores.append(vectors @ paper.weights[:-1] + paper.weights[-1])
    return np.asarray(np.column_stack(scores) @ model.stack[:-1] + model.stack[-1])


def control_scores(windows: Floats, times: Floats, table: pd.DataFrame) -> Floats:
    """Out-of-fold scores (n,) of the discriminant alone, on any signals (n, channels, times)."""
    features, centres, scores = binned(windows, times), bin_centres(times), np.zeros(len(table))
    prior = make_prior([str(number) for number in range(windows.shape[1])], centres)
    for share, held, labels in training_sets(table, "statement"):
        if share == 1 and len(held) == 1:
            known, tested = ~np.isnan(labels), table["fold"].to_numpy() == held[0]
            transform, summary = summarise(features[known], labels[known], centres)
            scores[tested] = fit_discriminant(summary, prior).score(transform(features[tested]))
    return scores
