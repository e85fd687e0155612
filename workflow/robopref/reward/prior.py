"""How large the weights are, and how people differ. Both are learnt from the answers' evidence.

Each kind of function has one variance for the population and one between people. Each function has
a relevance that multiplies both, so a feature that matters to some is looked for in all. People
may also differ along any blend of the functions (Yu, Tresp and Schwaighofer 2005). Everything is
shrunk toward its first value, so few answers change little.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from robopref.core.arrays import Bools, Floats
from robopref.reward.posterior import Gradient, Moments

SHARED, PERSONAL, ITEMS = 2.0, 1.0, 0.1  # the first variances, in squared log-odds
CURVED = 0.2  # the share of them that goes to the kernel's functions
KIND_WEIGHT, RELEVANCE_WEIGHT, BLEND_WEIGHT = 1.0, 2.0, 10.0  # in observations


class Prior:
    """The variances of θ, and Σ. After the functions, θ has an effect for each of `items`."""

    def __init__(self, curved: Sequence[Bools], items: int) -> None:
        """`curved` says for each source which of its functions are."""
        kinds = np.concatenate([2 * source + own for source, own in enumerate(curved)])
        self.kinds, self.items = kinds, items
        shares = np.tile([1 - CURVED, CURVED], len(curved)) / len(curved)
        self.first = np.outer([SHARED, PERSONAL], shares)
        self.sizes, self.item_variance = self.first, ITEMS
        self.relevance: Floats = np.ones(len(kinds))
        self.blend: Floats = np.eye(len(kinds))

    def shared(self) -> Floats:
        """θ's variances."""
        return np.append(self._variances()[0], np.full(self.items, self.item_variance))

    def root(self) -> Floats:
        """A square root of Σ."""
        return np.asarray(np.sqrt(self._variances()[1])[:, None] * np.linalg.cholesky(self.blend))

    def learn(self, shared: Moments, personal: Gradient, people: int) -> None:
        """MacKay's step for the variances, and an EM step for the blend."""
        functions, variances = len(self.kinds), self.shared()
        seen = shared.mean**2 / variances
        due = 1 - np.diag(shared.covariance) / variances
        self.item_variance = float(
            _step(self.item_variance, seen[functions:].sum(), due[functions:].sum(), ITEMS, 1)
        )
        units = np.sqrt(self._variances()[1])
        observed, expected = (np.outer(units, units) * term for term in personal)
        seen = np.array([seen[:functions], np.diag(observed)])
        due = np.array([due[:functions], np.diag(expected)])
        members = self.kinds[:, None] == np.arange(self.first.shape[1])
        self.sizes = _step(self.sizes, seen @ members, due @ members, self.first, KIND_WEIGHT)
        self.relevance = _step(self.relevance, seen.sum(0), due.sum(0), 1.0, RELEVANCE_WEIGHT)
        moments = people * self.blend + self.blend @ (observed - expected) @ self.blend
        self.blend = (moments + BLEND_WEIGHT * np.eye(functions)) / (people + BLEND_WEIGHT)

    def _variances(self) -> Floats:
        return np.asarray(self.sizes[:, self.kinds] * self.relevance)


def _step(variance: Any, seen: Any, due: Any, first: Any, weight: float) -> Floats:
    """The variance that would explain the weights, counting in `weight` of the size `first`."""
    return np.asarray((variance * seen + weight * first) / (due + weight))
