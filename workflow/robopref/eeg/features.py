"""Features of all a participant's windows, as each fold's model sees them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from robopref.core.arrays import Bools, Floats
from robopref.core.items import Items
from robopref.eeg.covariance import (
    RANK_TOLERANCE,
    fit_xdawn,
    frechet_mean,
    ledoit_wolf,
    tangent_vectors,
)
from robopref.eeg.folds import HeldOut
from robopref.eeg.labels import decodable, label, training_sets
from robopref.eeg.windows import Windows


@dataclass
class FoldFeatures:
    """Vectors for every window, from a transform that was fitted without the `held` folds."""

    kind: str
    share: float  # of the training trials
    held: HeldOut
    vectors: Floats  # (n, d) for statements, (n, 2, d) for observations
    labels: Floats  # (n,) or (n, 2); NaN outside the training set
    transform: dict[str, Floats] | None = None  # kept for the final statement model alone
    realigned: str = ""  # the alignment of observations, if it is not the study's own


@dataclass(frozen=True)
class Features:
    """A participant's labelled comparisons, and their windows as each fold's model sees them."""

    comparisons: pd.DataFrame
    folds: list[FoldFeatures]


def extract_features(participant: str, stimuli: Items, windows: Windows) -> Features:
    """Label the comparisons, and fit the transforms of the outer and the nested inner folds."""
    table = label(windows.comparisons, participant, stimuli)
    kinds = decodable(table)
    return Features(table, [fold for kind in kinds for fold in EXTRACTORS[kind](windows, table)])


def _statement_features(windows: Windows, table: pd.DataFrame) -> Iterator[FoldFeatures]:
    for share, held, labels in training_sets(table, "statement"):
        known = ~np.isnan(labels)
        xdawn = fit_xdawn(windows.statement[known], labels[known])
        covariances = xdawn.covariances(windows.statement)
        reference = frechet_mean(covariances[known])
        transform = None if held else vars(xdawn) | {"reference": reference}
        vectors = tangent_vectors(covariances, reference)
        yield FoldFeatures("statement", share, held, vectors, labels, transform)


def _observation_features(windows: Windows, table: pd.DataFrame) -> Iterator[FoldFeatures]:
    for realigned, pairs in ({"": windows.observation} | windows.realigned).items():
        covariances = ledoit_wolf(pairs)
        for _, held, labels in training_sets(table, "observation"):
            if not realigned or len(held) == 1:  # other alignments are only scored
                reference = frechet_mean(covariances[~np.isnan(labels)])
                vectors = _in_span(tangent_vectors(covariances, reference), ~np.isnan(labels))
                yield FoldFeatures("observation", 1, held, vectors, labels, realigned=realigned)


def _in_span(vectors: Floats, training: Bools) -> Floats:
    """Vectors (..., d) in an orthonormal basis of the training vectors, if those are fewer than d.

    An L2-penalised model's weights lie in that span, so no prediction changes. With 256 channels,
    d is 32,896.
    """
    if training.sum() >= vectors.shape[-1]:
        return vectors
    spanning = vectors[training].astype(float)
    products = np.tensordot(vectors, spanning.T, 1)
    values, axes = np.linalg.eigh(products[training])
    kept = values > RANK_TOLERANCE * values[-1]
    return np.asarray(products @ (axes[:, kept] / np.sqrt(values[kept])), np.float32)


EXTRACTORS = {"statement": _statement_features, "observation": _observation_features}
