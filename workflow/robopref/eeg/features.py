"""Features of all a participant's windows, as each fold's model sees them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from robopref.arrays import Floats
from robopref.eeg.covariance import fit_xdawn, frechet_mean, ledoit_wolf, tangent_vectors
from robopref.eeg.folds import all_models, training_trials
from robopref.eeg.labels import LABELS, decodable, has_both_classes, label
from robopref.eeg.windows import Windows
from robopref.problems import Problem
from robopref.status import FAILED, Status
from robopref.stimuli import Stimuli


@dataclass
class FoldFeatures:
    """Vectors for every window, from a transform that was fitted without the `held` folds."""

    kind: str
    held: list[int]
    vectors: Floats  # (n, d) for statements, (n, 2, d) for observations
    labels: Floats  # (n,) or (n, 2); NaN outside the training set


def with_features(record: dict[str, Any], stimuli: Stimuli) -> dict[str, Any]:
    """A participant's record, with labelled `comparisons` and `features` for its windows."""
    if "windows" not in record:
        return record
    who, windows = record["participant"], Windows(**record.pop("windows"))
    table = label(windows.comparisons, who, stimuli)
    try:
        kinds = decodable(table, f"participant {who}")
    except Problem as problem:
        return record | {"status": Status(FAILED, str(problem))}
    return record | {"comparisons": table, "features": extract_features(windows, table, kinds)}


def extract_features(windows: Windows, table: pd.DataFrame, kinds: list[str]) -> list[FoldFeatures]:
    """Features for the outer folds and, where two kinds are to be combined, the inner ones."""
    observed = ledoit_wolf(windows.observation) if "observation" in kinds else None
    features = []
    for held in all_models(nested=len(kinds) > 1):
        for kind in kinds:
            labels = LABELS[kind](table, training_trials(table["fold"].to_numpy(), held))
            if not has_both_classes(labels):  # only an inner fold can get here
                continue
            training = ~np.isnan(labels)
            if kind == "statement" or observed is None:
                xdawn = fit_xdawn(windows.statement[training], labels[training])
                covariances = xdawn.covariances(windows.statement)
            else:
                covariances = observed
            vectors = tangent_vectors(covariances, frechet_mean(covariances[training]))
            features.append(FoldFeatures(kind, list(held), vectors, labels))
    return features
