"""Chronological cross-validation, with inner folds for whatever learns from a model's outputs."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from robopref.arrays import Bools, Ints

FOLDS = 5
UNLABELLED = 0  # the fold of trials that nothing trains on; the others are numbered from 1

HeldOut = tuple[int, ...]  # the folds that a model has not seen, in rising order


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


def all_models(nested: bool) -> list[HeldOut]:
    """One model on all labelled trials, one for each outer fold and, if nested, the inner ones.

    The inner folds of an outer fold are the other outer folds. The model without folds i and j
    then serves both i's inner fold j and j's inner fold i, which halves the work.
    """
    sizes = range(3 if nested else 2)
    return [held for size in sizes for held in combinations(range(1, FOLDS + 1), size)]


def training_trials(folds: Ints, held: HeldOut) -> Bools:
    """The trials that a model may learn from."""
    return ~np.isin(folds, [UNLABELLED, *held])
