"""Bradley-Terry scores: P(i is preferred to j) = expit(sᵢ - sⱼ + γ side).

A soft preference is a fraction of a win, and a tie half of one. Time and memory are linear in the
answers: a large block's equations are solved by conjugate gradients, and its covariances are
sketched by random projection (Spielman and Srivastava 2011).
"""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit

from robopref.core.arrays import Floats, Ints
from robopref.ranking.answers import distinct
from robopref.ranking.comparisons import Comparisons

PRIOR_DEVIATION = 10.0  # too wide to move ordinary scores, yet keeps an unbeaten item's finite
MOST_EXACT = 500  # items
SKETCH = 100  # projections, which leave an error of 7% in a standard error


class BradleyTerry:
    """A fit. `sides` is 1 where the first item had the side's advantage, -1 where the second had,
    and otherwise 0. A covariance is given as a root Z (items, k), whose ZZᵀ it is.
    """

    def __init__(
        self, comparisons: Comparisons, weights: Floats | float = 1.0, sides: Floats | float = 0.0
    ) -> None:
        self.comparisons, self.weights, self.sides = comparisons, weights, sides
        items = comparisons.items
        codes = (comparisons.first * items + comparisons.second) * 3 + np.int64(sides) + 1
        cells, self._cell = distinct(codes, 3 * items**2)
        self._ends, self._side = np.divmod(cells // 3, items), cells % 3 - 1.0
        totals = np.bincount(self._cell, np.broadcast_to(weights, codes.shape))
        wins = np.bincount(self._cell, weights * comparisons.p)

        terms = np.zeros(items + 1)  # the scores, then γ
        for _ in range(200):  # Newton's method, with steps of at most one log-odds
            self._fitted = expit(
                terms[self._ends[0]] - terms[self._ends[1]] + terms[-1] * self._side
            )
            self._curvature = totals * self._fitted * (1 - self._fitted)
            gradient = self._summed(wins - totals * self._fitted) - terms / PRIOR_DEVIATION**2
            step = self._solve(gradient, tolerance=1e-2)
            terms += step / max(1, np.abs(step).max())
            if np.abs(step).max() < 1e-7:
                break
        self.scores: Floats = terms[:-1] - terms[:-1].mean()

    def precisions(self) -> Floats:
        """How well each score would be known if all the others were."""
        own = sum(np.bincount(end, self._curvature, self.comparisons.items) for end in self._ends)
        return np.asarray(own + 1 / PRIOR_DEVIATION**2)

    def plain_root(self) -> Floats:
        """The scores' covariance if all answers are independent."""
        size = self.comparisons.items + 1
        if self.comparisons.items <= MOST_EXACT:
            return _centred(np.linalg.inv(np.linalg.cholesky(self._information())).T)
        pulls = self._design().T * np.sqrt(self._curvature)
        return self._sketch(sparse.hstack([pulls, sparse.eye_array(size) / PRIOR_DEVIATION]))

    def clustered_root(self, people: Ints) -> Floats:
        """The sandwich covariance, by person. `people` may leave out the last comparisons."""
        rows, size = slice(len(people)), self.comparisons.items + 1
        residuals = (self.weights * (self.comparisons.p - self._fitted[self._cell]))[rows]
        number, cell = int(people.max()) + 1, self._cell[rows]
        residuals = residuals * np.sqrt(number / (number - 1) if number > 1 else 0)
        terms = np.concatenate([self._ends[0][cell], self._ends[1][cell]])
        places = terms, np.tile(people, 2)
        by_side = np.bincount(people, residuals * self._side[cell])
        if size * number <= 4 * len(people) + 10_000:
            pulls: Any = np.bincount(
                places[0] * number + places[1], np.r_[residuals, -residuals], size * number
            ).reshape(size, number)
            pulls[-1] = by_side
        else:
            by_item = sparse.csr_array((np.r_[residuals, -residuals], places), (size - 1, number))
            pulls = sparse.vstack([by_item, sparse.csr_array(by_side[None])], "csr")
        if self.comparisons.items > MOST_EXACT:
            return self._sketch(pulls)
        values, vectors = np.linalg.eigh(pulls @ pulls.T + np.zeros((size, size)))
        return _centred(self._solve(vectors * np.sqrt(np.maximum(values, 0))))

    def _summed(self, values: Floats) -> Floats:
        """Xᵀ values, for the design X (cells, items + 1)."""
        first, second = (np.bincount(end, values, self.comparisons.items) for end in self._ends)
        return np.append(first - second, values @ self._side)

    def _design(self) -> Any:
        identity = sparse.eye_array(self.comparisons.items, format="csr")
        gaps = identity[self._ends[0]] - identity[self._ends[1]]
        return sparse.hstack([gaps, sparse.csr_array(self._side[:, None])], "csr")

    def _information(self) -> Floats:
        size = self.comparisons.items + 1
        links = np.bincount(self._ends[0] * size + self._ends[1], self._curvature, size**2)
        links = links.reshape(size, size) + links.reshape(size, size).T
        information = np.diag(links.sum(axis=1)) - links
        information[-1] = information[:, -1] = self._summed(self._curvature * self._side)
        return np.asarray(information + np.eye(size) / PRIOR_DEVIATION**2)

    def _solve(self, targets: Floats, tolerance: float = 1e-3) -> Floats:
        """The information's inverse times `targets`, which is a vector or a matrix."""
        if self.comparisons.items <= MOST_EXACT:
            return np.asarray(np.linalg.solve(self._information(), targets))
        design, size = self._design(), len(targets)
        prior = sparse.eye_array(size) / PRIOR_DEVIATION**2
        information = ((design.T * self._curvature) @ design + prior).tocsr()
        scale = information.diagonal()[:, None]

        def operator(apply: Any) -> LinearOperator:
            shape = (targets.size,) * 2
            return LinearOperator(shape, lambda x: apply(x.reshape(size, -1)).ravel(), dtype=float)

        system, jacobi = operator(information.dot), operator(lambda x: x / scale)
        solved = cg(system, targets.ravel(), rtol=tolerance, M=jacobi)[0]
        return np.asarray(solved.reshape(targets.shape))

    def _sketch(self, pulls: Any) -> Floats:
        """A root of H⁻¹ pulls pullsᵀ H⁻¹. Each projection is drawn alone, to bound the memory."""
        rng, columns = np.random.default_rng(0), pulls.shape[1]
        projected = np.column_stack([pulls @ rng.normal(size=columns) for _ in range(SKETCH)])
        return _centred(self._solve(projected / np.sqrt(SKETCH)))


def bradley_terry(comparisons: Comparisons, people: Ints) -> tuple[Floats, Floats, Floats]:
    """Scores with mean zero, their standard errors, and those errors clustered by person."""
    fit = BradleyTerry(comparisons)
    roots = fit.plain_root(), fit.clustered_root(people)
    plain, clustered = (np.linalg.norm(root, axis=1) for root in roots)
    return fit.scores, plain, clustered * (1 if people.max() else np.nan)


def gap_variances(root: Floats, first: Ints, second: Ints) -> Floats:
    """The variance of each difference between two scores."""
    parts = np.array_split(np.arange(len(first)), len(first) // 2000 + 1)
    return np.concatenate([np.sum((root[first[k]] - root[second[k]]) ** 2, axis=1) for k in parts])


def _centred(root: Floats) -> Floats:
    return np.asarray(root[:-1] - root[:-1].mean(axis=0))
