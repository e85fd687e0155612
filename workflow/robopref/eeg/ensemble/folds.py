"""One person's training sets, reduced to what the cohort's job needs under any prior.

A fold keeps its summary and the trials that it holds out, already transformed. Its whitening, which
grows with the square of the channels, is kept only for the decoder that is saved.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats, Ints
from robopref.eeg.ensemble.bins import bin_centres, binned
from robopref.eeg.ensemble.discriminant import Discriminant
from robopref.eeg.ensemble.drift import MatchedFilter, fit_matched_filter
from robopref.eeg.ensemble.summary import Summary, Transform, Trials, summarise
from robopref.eeg.folds import HeldOut, training_trials
from robopref.eeg.labels import training_sets
from robopref.eeg.windows import Windows


@dataclass(frozen=True)
class FoldSummary:
    """The summary of a share of the training trials without the `held` folds, and unseen trials."""

    share: float
    held: HeldOut
    summary: Summary
    rows: Ints  # the comparisons that `unseen` holds
    unseen: Trials

    def scores(self, discriminant: Discriminant, comparisons: int) -> Floats:
        """(comparisons,); zero for those that it trained on, and for those without a window."""
        scores = np.zeros(comparisons)
        scores[self.rows] = discriminant.score(self.unseen)
        return scores


@dataclass(frozen=True)
class Summaries:
    """What pooling needs of one person's statements, so that no recording is read again."""

    matched_filter: MatchedFilter
    transform: Transform  # that of `final`
    unlabelled: FoldSummary  # of all the windows, for decoding by the others alone
    fitted: list[FoldSummary]

    @property
    def final(self) -> FoldSummary:
        """The summary behind the saved decoder: of all the labelled trials, if there are enough."""
        return next((fold for fold in self.fitted if not fold.held), self.unlabelled)


def summarise_statements(windows: Windows, table: pd.DataFrame, labelled: bool) -> Summaries:
    """A summary of each training set: the outer and inner folds, and the learning curve's."""
    times, centres = windows.times, bin_centres(windows.times)
    present, folds = table["has_statement"].to_numpy(), table["fold"].to_numpy()
    matched_filter = fit_matched_filter(windows.statement[present], times, windows.channels)
    features = binned(windows.statement, times)
    features[present] = binned(matched_filter.realign(windows.statement[present], times), times)

    def transformed(transform: Transform, rows: Ints, saved: bool) -> Trials:
        # Half precision is ample, except where a saved decoder must repeat the numbers.
        trials = transform(features[rows])
        return Trials(trials.features.astype(np.float32 if saved else np.float16), trials.precision)

    final, summary = summarise(features[present], None, centres)
    rows = np.flatnonzero(present)
    unlabelled = FoldSummary(1, (), summary, rows, transformed(final, rows, not labelled))
    fitted = []
    for share, held, labels in training_sets(table, "statement") if labelled else ():
        known = ~np.isnan(labels)
        transform, summary = summarise(features[known], labels[known], centres)
        unseen = np.isin(folds, held) if held else ~training_trials(folds, held)
        rows = np.flatnonzero(present & unseen)
        trials = transformed(transform, rows, not held)
        fitted.append(FoldSummary(share, held, summary, rows, trials))
        final = final if held else transform
    return Summaries(matched_filter, final, unlabelled, fitted)
