"""The posterior for a block of many items, in time and memory that are linear in its answers.

Person i's utility for item j is φⱼᵀ(w + wᵢ) + uⱼ + uᵢⱼ, in log-odds. The four kinds of term are
normal about zero, each kind with a variance that the answers choose (MacKay 1992). The posterior is
taken as normal about its mode, with every term independent. So are the pairs of a ranking.
"""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit

from robopref.core.arrays import Floats, Ints
from robopref.ranking.comparisons import Comparisons

MOST_AXES = 24
ROUNDS, SETTLING = 14, 3  # the last few keep the variances as they are
FIRST_VARIANCES = np.array([1.0, 0.5, 1.0, 0.5])  # of w, wᵢ, uⱼ and uᵢⱼ
UNBORROWED = np.array([0.0, 2.0, 0.0, 1.0])


class LargeBlock:
    """One block, fitted. `features` (items, d) are z-scored, and d may be zero."""

    def __init__(self, said: Comparisons, person: Ints, features: Floats, borrow: bool) -> None:
        self.basis = _basis(features)
        (items, axes), people = self.basis.shape, int(person.max()) + 1
        ends = np.array([said.first, said.second])
        self.cells, cell = np.unique(person * items + ends, return_inverse=True)
        sizes = np.array([axes, people * axes, items, len(self.cells)])
        gaps = self.basis[said.first] - self.basis[said.second]
        signs = np.tile([1.0, -1.0], (len(person), 1))
        places = np.indices(gaps.shape)[1], person[:, None] * axes + np.arange(axes), ends.T, cell.T
        columns = np.hstack(
            [own + start for own, start in zip(places, sizes.cumsum() - sizes, strict=True)]
        )
        starts = np.arange(len(person) + 1) * columns.shape[1]
        design = sparse.csr_array(
            (np.hstack([gaps, gaps, signs, signs]).ravel(), columns.ravel(), starts),
            (len(person), sizes.sum()),
        )

        self.priors = FIRST_VARIANCES if borrow else UNBORROWED
        mean, variance = self._fit(design, said.p, np.repeat(np.arange(4), sizes), borrow)
        self._terms = np.split(np.array([mean, variance]), sizes.cumsum()[:-1], axis=1)

    def utilities(self, person: int) -> tuple[Floats, Floats]:
        """The mean and the standard deviation of each item's utility."""
        (items, axes), (shared, personal, common, own) = self.basis.shape, self._terms
        weights = shared + personal[:, person * axes : (person + 1) * axes]
        mean = self.basis @ weights[0] + common[0]
        variance = self.basis**2 @ weights[1] + common[1] + self.priors[3]
        rows = slice(*np.searchsorted(self.cells, [person * items, (person + 1) * items]))
        mean[self.cells[rows] % items] += own[0, rows]
        variance[self.cells[rows] % items] += own[1, rows] - self.priors[3]
        return mean - mean.mean(), np.sqrt(variance)

    def _fit(self, design: Any, p: Floats, kind: Ints, learn: bool) -> tuple[Floats, Floats]:
        """Newton's steps by conjugate gradients, each followed by an update of the variances."""
        squares, mean, variance = design**2, np.zeros(len(kind)), self.priors[kind]
        for remaining in range(ROUNDS, 0, -1):
            fitted, stiffness = expit(design @ mean), 1 / (self.priors[kind] + 1e-12)
            bend = fitted * (1 - fitted)
            gradient = design.T @ (p - fitted) - stiffness * mean
            step = _solve(design, bend, stiffness, squares.T @ bend + stiffness, gradient)
            mean += step / max(1, np.abs(design @ step).max() / 4)
            # An answer says less about one term, the less is known of the others.
            variance = 1 / (stiffness + squares.T @ (bend / (1 + bend * (squares @ variance))))
            if learn and remaining > SETTLING:
                fixed = np.bincount(kind, 1 - variance * stiffness, 4)
                self.priors = (np.bincount(kind, mean**2, 4) + FIRST_VARIANCES) / (fixed + 1)
        return mean, variance


def _solve(
    design: Any, bend: Floats, stiffness: Floats, diagonal: Floats, gradient: Floats
) -> Floats:
    shape, back = (len(gradient),) * 2, design.T
    curvature = LinearOperator(
        shape, lambda x: back @ (bend * (design @ x)) + stiffness * x, dtype=float
    )
    jacobi = LinearOperator(shape, lambda x: x / diagonal, dtype=float)
    return np.asarray(cg(curvature, gradient, rtol=1e-2, maxiter=100, M=jacobi)[0])


def _basis(features: Floats) -> Floats:
    """The principal axes of the features and their squares, which let a middling value be best."""
    if not features.size:
        return features
    squares = np.minimum(features**2, 9) / 2
    left, lengths, _ = np.linalg.svd(
        np.c_[features, squares - squares.mean(axis=0)], full_matrices=False
    )
    kept = (left * lengths)[:, :MOST_AXES]
    return np.asarray(kept / np.sqrt(np.mean(np.sum(kept**2, axis=1))))
