"""The area under the ROC curve of cross-validated scores, and how sure it is."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr

from robopref.core.arrays import Floats, Ints


@dataclass(frozen=True)
class Auc:
    """An AUC, and its standard deviation if scores had nothing to do with the truth."""

    value: float
    null_deviation: float

    @property
    def p_value(self) -> float:
        """Against chance, one-sided."""
        return float(ndtr((0.5 - self.value) / self.null_deviation))

    def interval(self) -> tuple[float, float]:
        """The true AUCs that put this within 1.96 deviations, by Hanley and McNeil's variance."""
        true = np.linspace(0, 1, 2001)
        shape = 6 * true * (1 - true) * ((1 - true) / (2 - true) + true / (1 + true))  # 1 at 0.5
        inside = true[
            np.abs(true - self.value) <= 1.96 * self.null_deviation * np.sqrt(shape) + 5e-4
        ]
        return (inside[0], inside[-1]) if len(inside) else (math.nan, math.nan)


def within_fold_auc(
    scores: Floats, truth: Floats, folds: Ints, cross_validated: bool = True
) -> Auc:
    """Over the pairs from one fold: scores from different folds come from different models.

    Under cross-validation any two folds are compared twice, each once training for the other,
    which doubles the Mann-Whitney variance.
    """
    wins = pairs = variance = 0.0
    for fold in np.unique(folds):
        ranks, positive = pd.Series(scores[folds == fold]).rank(), truth[folds == fold] == 1
        ones, zeros = int(positive.sum()), int((~positive).sum())
        wins += ranks[positive].sum() - ones * (ones + 1) / 2
        pairs += ones * zeros
        variance += ones * zeros * (ones + zeros + 1) / 12
    if not pairs:
        return Auc(math.nan, math.nan)
    return Auc(wins / pairs, math.sqrt(variance * (2 if cross_validated else 1)) / pairs)
