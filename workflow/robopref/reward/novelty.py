"""Whether a new item is like those that people judged."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from robopref.core.arrays import Floats
from robopref.reward.basis import ROUNDING, Basis
from robopref.reward.model import Model, Values

MARGIN = 0.5  # beyond a feature's range, as a share of that range
FAR = 1.5  # times the widest gap between a judged item and its nearest neighbour
NEAR = 0.75  # of the judged items' scatter: this close is never new, as between two clusters


@dataclass(frozen=True)
class Seen:
    """The region of one source's judged items."""

    basis: Basis
    low: Floats  # (d,)
    high: Floats
    reach: float  # from the basis's landmarks

    @classmethod
    def of(cls, basis: Basis, values: Floats) -> "Seen":
        """From the judged items' features (items, d)."""
        low, high = np.nanmin(values, axis=0), np.nanmax(values, axis=0)
        margin = MARGIN * (high - low) + ROUNDING[basis.source] * (1 + np.abs(high))
        gaps = cdist(basis.points(values), basis.landmarks)
        reach = FAR * np.where(gaps > 1e-9, gaps, np.inf).min(axis=1).max()
        return cls(basis, low - margin, high + margin, max(float(reach), NEAR))

    def beyond(self, values: Floats) -> Any:
        """For each item, the feature that is furthest out of range, or the source if it is their
        combination that is new, or else "". An embedding's axes mean nothing, and are not named.
        """
        excess = np.maximum(self.low - values, values - self.high) / (self.high - self.low)
        excess, source = np.nan_to_num(excess), self.basis.source
        far = cdist(self.basis.points(values), self.basis.landmarks).min(axis=1) > self.reach
        names = np.array(self.basis.names, object)[excess.argmax(axis=1)]
        named = source if source == "video" else names
        return np.where(excess.max(axis=1) > 0, named, np.where(far, source, ""))


class Novelty:
    """The same for all of a model's sources."""

    def __init__(self, model: Model) -> None:
        self._seen = [Seen.of(basis, model.values[basis.source]) for basis in model.bases]

    def beyond(self, values: Values) -> Any:
        """For each item, what the first source that finds it new says."""
        first, *others = (seen.beyond(values[seen.basis.source]) for seen in self._seen)
        for other in others:
            first = np.where(first == "", other, first)
        return first
