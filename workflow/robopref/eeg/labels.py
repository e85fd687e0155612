"""What each comparison is trained on and scored against (EEG paper, III-A1 and IV-B)."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from robopref.core.arrays import Bools, Floats
from robopref.core.ids import normalise_id
from robopref.core.items import Items
from robopref.eeg.folds import (
    FOLDS,
    HeldOut,
    all_models,
    chronological_folds,
    has_both_classes,
    training_trials,
)

CURVE_SHARES = (0.5, 0.25)
MIN_SOURCE_PARTICIPANTS = 2  # one alone cannot show how well a decoder carries over


def label(comparisons: pd.DataFrame, participant: str, stimuli: Items) -> pd.DataFrame:
    """Add each comparison's fold, and these columns, which are NaN where they are unknown:

    - `better_distance`, `worse_distance`: from the two items to the target;
    - `correct`: whether the statement is right by those distances;
    - `label`, for training: the button, else `correct`;
    - `truth`, for scoring: `correct`, else the button.
    """
    distances = np.full((len(comparisons), 2), np.nan)
    for row, comparison in enumerate(comparisons.itertuples()):
        if (
            known := stimuli.distances(
                participant, comparison.block, [comparison.better, comparison.worse]
            )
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
    cut = np.any([table[f"has_{kind}"] | rejected(table, kind) for kind in LABELS], axis=0)
    usable = table["label"].notna() & cut
    return table.assign(
        fold=chronological_folds(table["block"].map(normalise_id), usable.to_numpy())
    )


def rejected(table: pd.DataFrame, kind: str) -> Bools:
    """The comparisons whose windows of this kind the artifact stage gave up on."""
    return np.asarray(table.get(f"rejected_{kind}", np.zeros(len(table), bool)))


def statement_labels(table: pd.DataFrame, training: Bools) -> Floats:
    """(n,): 1 for agreement, 0 for disagreement, NaN outside the training set."""
    return np.where(training & table["has_statement"].to_numpy(), table["label"].to_numpy(), np.nan)


def observation_labels(table: pd.DataFrame, training: Bools) -> Floats:
    """(n, 2): 1 if nearer the target than the training set's median, NaN outside that set."""
    distances = np.column_stack([table["better_distance"], table["worse_distance"]])
    distances[~(training & table["has_observation"].to_numpy())] = np.nan
    if np.isnan(distances).all():
        return np.asarray(distances)
    median = np.nanmedian(distances)
    near = distances <= median if median < np.nanmax(distances) else distances < median
    return np.where(np.isnan(distances), np.nan, near)


def training_sets(table: pd.DataFrame, kind: str) -> Iterator[tuple[float, HeldOut, Floats]]:
    """The share of its trials, the held-out folds and the labels of every model that can be fitted.

    A share below one is a point of the learning curve, and needs only the outer folds' models.
    """
    folds = table["fold"].to_numpy()
    for share in (1, *CURVE_SHARES) if kind == "statement" else (1,):
        kept = thinned(table, share) if share < 1 else True
        models = [held for held in all_models() if share == 1 or len(held) == 1]
        sets = {held: LABELS[kind](table, training_trials(folds, held) & kept) for held in models}
        fitted = {held: labels for held, labels in sets.items() if has_both_classes(labels)}
        if all((fold,) in fitted for fold in range(1, FOLDS + 1)):
            yield from ((share, held, y) for held, y in fitted.items())


def thinned(table: pd.DataFrame, share: float) -> Bools:
    """The labelled statements, thinned evenly within each class: for a half, every second one."""
    labels = table["label"].where(table["has_statement"])
    return np.asarray(labels.groupby(labels).cumcount() % round(1 / share) == 0)


def learns_from_others(table: pd.DataFrame, sources: int, pooling: bool) -> bool:
    """Whether statements with too few labels of their own can be decoded from other people."""
    enough = table["has_statement"].sum() >= FOLDS
    return bool(enough and pooling and sources >= MIN_SOURCE_PARTICIPANTS)


def decodable(table: pd.DataFrame) -> list[str]:
    """The kinds of window that every outer fold can be trained for, on the person's own labels."""
    folds = table["fold"].to_numpy()
    outer = [training_trials(folds, (held,)) for held in range(1, FOLDS + 1)]
    return [
        kind
        for kind, labels in LABELS.items()
        if folds.max() == FOLDS
        and all(has_both_classes(labels(table, training)) for training in outer)
    ]


LABELS = {"statement": statement_labels, "observation": observation_labels}
