"""What each comparison is trained on and scored against (EEG paper, III-A1 and IV-B)."""

import numpy as np
import pandas as pd

from robopref.arrays import Bools, Floats
from robopref.eeg.folds import FOLDS, chronological_folds, training_trials
from robopref.names import fold
from robopref.problems import Problem
from robopref.stimuli import Stimuli

FEWEST_IN_A_CLASS = 2


def label(comparisons: pd.DataFrame, participant: str, stimuli: Stimuli) -> pd.DataFrame:
    """Add each comparison's fold, and these columns, which are NaN where they are unknown:

    - `better_distance`, `worse_distance`: from the two items to the target;
    - `correct`: whether the statement is right by those distances;
    - `label`, for training: the button, else `correct`;
    - `truth`, for scoring: `correct`, else the button.
    """
    distances = np.full((len(comparisons), 2), np.nan)
    for row, one in enumerate(comparisons.itertuples()):
        if (
            known := stimuli.distances(participant, one.block, [one.better, one.worse])
        ) is not None:
            distances[row] = known
    better, worse = distances.T
    correct = pd.Series(better < worse, comparisons.index, float).where(
        np.abs(better - worse) > 1e-12
    )
    table = comparisons.assign(
        better_distance=better,
        worse_distance=worse,
        correct=correct,
        label=comparisons["agreed"].fillna(correct),
        truth=correct.fillna(comparisons["agreed"]),
    )
    usable = table["label"].notna() & (table["has_statement"] | table["has_observation"])
    return table.assign(fold=chronological_folds(table["block"].map(fold), usable.to_numpy()))


def statement_labels(table: pd.DataFrame, training: Bools) -> Floats:
    """(n,): 1 for agreement, 0 for disagreement, NaN outside the training set."""
    return np.where(training & table["has_statement"], table["label"], np.nan)


def observation_labels(table: pd.DataFrame, training: Bools) -> Floats:
    """(n, 2): 1 if nearer the target than the training set's median, NaN outside that set."""
    distances = table[["better_distance", "worse_distance"]].to_numpy(copy=True)
    distances[~(training & table["has_observation"])] = np.nan
    if np.isnan(distances).all():
        return np.asarray(distances)
    median = np.nanmedian(distances)
    near = distances <= median if median < np.nanmax(distances) else distances < median
    return np.where(np.isnan(distances), np.nan, near)


def has_both_classes(labels: Floats) -> bool:
    """Whether a classifier can be fitted."""
    return bool(min(np.sum(labels == 0), np.sum(labels == 1)) >= FEWEST_IN_A_CLASS)


def decodable(table: pd.DataFrame, place: str) -> list[str]:
    """The kinds of window that every outer fold can be trained for. None at all is a problem."""
    folds = table["fold"].to_numpy()
    outer = [training_trials(folds, (held,)) for held in range(1, FOLDS + 1)]
    kinds = [
        kind
        for kind, labels in LABELS.items()
        if folds.max() == FOLDS and all(has_both_classes(labels(table, one)) for one in outer)
    ]
    if "statement" in kinds or (kinds and not table["has_statement"].any()):
        return kinds
    known = table["label"][folds > 0]
    raise Problem(
        place,
        f"has {known.eq(1).sum()} agree and {known.eq(0).sum()} disagree trials with a label, too "
        f"few or too bunched in time for {FOLDS} chronological folds to each train on both kinds",
        "Check the marker codes, the buttons and the targets in stimuli/blocks.csv.",
    )


LABELS = {"statement": statement_labels, "observation": observation_labels}
