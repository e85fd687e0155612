"""Chronological cross-validation, with inner folds for whatever learns from a model's outputs."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

import numpy as np

from robopref.core.arrays import Bools, Floats, Ints

FOLDS = 5
FEWEST_IN_A_CLASS = 2
UNLABELLED = 0  # the fold of trials that nothing trains on; the others are numbered from 1

HeldOut = tuple[int, ...]  # the folds that a model has not seen, in rising order
Outputs = Mapping[HeldOut, Floats]  # each model's log-odds for every trial


def chronological_folds(blocks: Sequence[str], labelled: Bools) -> Ints:
    """Each trial's fold: consecutive stretches, cut between blocks where there are enough."""
    names = np.asarray(blocks)[labelled]
    starts = np.r_[0, np.flatnonzero(names[1:] != names[:-1]) + 1]
    starts = starts if len(starts) >= FOLDS else np.arange(len(names))
    cuts = [part[0] for part in np.array_split(starts, FOLDS) if len(part)]
    folds = np.full(len(labelled), UNLABELLED)
    folds[labelled] = np.searchsorted(cuts, np.arange(len(names)), side="right")
    return folds


def held_out(*folds: int) -> HeldOut:
    """The model that has seen none of these folds."""
    return tuple(sorted(set(folds) - {UNLABELLED}))


def all_models() -> list[HeldOut]:
    """One model on all labelled trials, one for each outer fold, and the inner ones.

    The inner folds of an outer fold are the other outer folds. The model without folds i and j
    then serves both i's inner fold j and j's inner fold i, which halves the work.
    """
    return [held for size in range(3) for held in combinations(range(1, FOLDS + 1), size)]


def training_trials(folds: Ints, held: HeldOut) -> Bools:
    """The trials that a model may learn from."""
    return ~np.isin(folds, [UNLABELLED, *held])


def has_both_classes(labels: Floats) -> bool:
    """Whether a classifier can be fitted; NaN is no label."""
    return bool(min(np.sum(labels == 0), np.sum(labels == 1)) >= FEWEST_IN_A_CLASS)


def out_of_fold(outputs: Outputs, folds: Ints, also_unseen: int = UNLABELLED) -> Floats:
    """Each trial's output from the model that has seen neither its fold nor `also_unseen`."""
    gathered = np.zeros_like(next(iter(outputs.values())))
    for fold in np.unique(folds).tolist():
        if (model := held_out(fold, also_unseen)) in outputs:
            gathered[folds == fold] = outputs[model][folds == fold]
    return gathered


def stacked(
    parts: Sequence[Outputs], labels: Floats, folds: Ints, fit: Callable[[Floats, Floats], Floats]
) -> tuple[Floats, Floats]:
    """Out-of-sample log-odds of a linear model on the parts' outputs, and its final weights.

    `fit` returns weights and then an intercept. For each fold it learns from inner out-of-fold
    outputs. The other outer folds' outputs would not do: their models have seen the test fold.
    """
    log_odds = np.zeros(len(folds))
    for fold in range(FOLDS, UNLABELLED - 1, -1):
        inputs = np.column_stack([out_of_fold(part, folds, fold) for part in parts])
        known = training_trials(folds, held_out(fold)) & ~np.isnan(labels)
        weights = np.zeros(inputs.shape[1] + 1)
        if has_both_classes(labels[known]):
            weights = fit(inputs[known], labels[known])
        log_odds[folds == fold] = inputs[folds == fold] @ weights[:-1] + weights[-1]
    return log_odds, weights
