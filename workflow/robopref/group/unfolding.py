"""Ideal-point unfolding: the items' coordinates, learnt from the answers.

A person at u ~ N(0, I) prefers item i to j with probability λ + (1 - 2λ) expit(β(‖u - xⱼ‖² -
‖u - xᵢ‖²)). Everyone's u is integrated out rather than fitted, so a person with few answers cannot
bend the layout. Weak normal priors keep the rest finite.

With features f, xᵢ = Wᵀfᵢ + eᵢ. The projection W gives a place to an item that nobody judged, and
the item's own shift e, which its prior keeps small, takes up what the features miss.
"""

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.sparse.linalg import LinearOperator, eigsh
from scipy.special import expit

from robopref.core.arrays import Floats, Ints
from robopref.core.matrices import dense_if_small
from robopref.group.graphs import Graphs, Votes, distinct
from robopref.group.nodes import normal_nodes
from robopref.group.space import place_fitted

NODES = 64
ITEM_DEVIATION, CENTRE_DEVIATION = 1.5, 3.0  # of items round their centre, and of that centre
SHIFT_DEVIATION = 0.5  # of an item from where its features put it
NOISE, NOISE_DEVIATION = np.array([0.0, -2.0]), 1.5  # the prior of log β and logit 2λ
FIRST_STEPS, MOST_STEPS = 10, 80
MOST_DENSE = 300  # items, for a full eigendecomposition


def unfold(graphs: Graphs, items: int, dimensions: int, features: Floats | None = None) -> Floats:
    """Coordinates (items, q ≤ dimensions), in the standard form of `place_items`.

    The `features` (items, d) are centred, and their variances sum to one.
    """
    if (q := min(dimensions, items - 2)) < 1 or not len(graphs.owner):
        return np.zeros((items, 0))
    patterns, pattern_of = distinct(graphs)
    model = Model(Votes.of(patterns), np.bincount(pattern_of), items, q, features)
    trials = [model.fit(model.parameters(start), FIRST_STEPS) for start in model.starts()]
    _, parameters = model.fit(min(trials, key=lambda trial: trial[0])[1], MOST_STEPS)
    shifts, projection = model.parts(parameters)
    return place_fitted(shifts + model.features @ projection)


class Model:
    """The posterior of the parameters: the flattened e and W, then log β and logit 2λ."""

    def __init__(
        self,
        votes: Votes,
        people: Ints,
        items: int,
        dimensions: int,
        features: Floats | None = None,
    ) -> None:
        self.features = np.zeros((items, 0)) if features is None else ITEM_DEVIATION * features
        self.deviation = ITEM_DEVIATION if features is None else SHIFT_DEVIATION
        identity = sparse.eye_array(items, format="csr")
        self.people, self.nodes = people, normal_nodes(NODES, dimensions)
        pairs = identity[votes.low] - identity[votes.high]
        answers = sparse.hstack([votes.for_low, votes.for_high], format="csr")
        self.net_wins = (votes.for_low - votes.for_high) @ pairs  # (patterns, items)
        given = np.unique(answers.indices)  # of each pair's two possible edges
        edges, answers = sparse.vstack([pairs, -pairs], format="csr")[given], answers[:, given]
        self.edges, self.edges_of_item = dense_if_small(edges), dense_if_small(edges.T)
        self.answers, self.answers_of_edge = dense_if_small(answers), dense_if_small(answers.T)
        self.slopes = np.vstack([self.nodes.T, np.full(NODES, -0.5)])

    def starts(self) -> list[Floats]:
        """Layouts along the axes on which people differ most, with popularity as the distance
        from their centre, or as the first axis.
        """
        mean = self.people @ self.net_wins / self.people.sum()
        axes = self._main_axes(mean) * np.sqrt(len(mean))
        behind = (mean.max() - mean) / (mean.std() + 1e-9)
        directions = axes / (np.linalg.norm(axes, axis=1, keepdims=True) + 1e-9)
        return [directions * np.sqrt(behind + 0.3)[:, None], np.c_[behind, axes[:, :-1]]]

    def _main_axes(self, mean: Floats) -> Floats:
        moments, q = (
            (self.net_wins.T * self.people) @ self.net_wins / self.people.sum(),
            self.nodes.shape[1],
        )
        if len(mean) <= MOST_DENSE:
            return np.linalg.eigh(moments.toarray() - np.outer(mean, mean))[1][:, ::-1][:, :q]
        covariance = LinearOperator(moments.shape, lambda v: moments @ v - mean * (mean @ v))
        start = np.cos(np.arange(len(mean)))
        return np.asarray(eigsh(covariance, q, v0=start, tol=1e-3)[1][:, ::-1])

    def parameters(self, points: Floats) -> Floats:
        """The likeliest ones that give this layout."""
        ridge = self.features.T @ self.features + self.deviation**2 * np.eye(self.features.shape[1])
        projection = np.linalg.solve(ridge, self.features.T @ points)
        return np.concatenate([points - self.features @ projection, projection, NOISE], axis=None)

    def parts(self, parameters: Floats) -> tuple[Floats, Floats]:
        """e (items, q) and W (d, q)."""
        rows = parameters[:-2].reshape(-1, self.nodes.shape[1])
        return rows[: len(self.features)], rows[len(self.features) :]

    def fit(self, start: Floats, steps: int) -> tuple[float, Floats]:
        """The loss and the parameters after at most so many steps."""
        options = {"maxiter": steps, "ftol": 1e-5}
        found = minimize(self.loss, start, jac=True, method="L-BFGS-B", options=options)
        return float(found.fun), found.x

    def loss(self, parameters: Floats) -> tuple[float, Floats]:
        """Minus the log posterior, and its gradient."""
        shifts, projection = self.parts(parameters)
        points = shifts + self.features @ projection
        sharpness, lapse = np.exp(min(parameters[-2], 20)), expit(max(parameters[-1], -20)) / 2
        # Liking is linear in (x, ‖x‖²), so no array has a cell for each item and node.
        lifted = sharpness * np.column_stack([points, np.sum(points**2, axis=1)])
        leans = np.tanh(self.edges @ lifted @ self.slopes)  # 2 expit(the gap in liking) - 1
        chances = 0.5 + (0.5 - lapse) * leans
        logs = self.answers @ np.log(chances)  # (patterns, nodes)
        likelihoods = np.exp(logs - (peaks := logs.max(axis=1))[:, None])
        totals = likelihoods.sum(axis=1)

        pulls = self.answers_of_edge @ (likelihoods * (self.people / totals)[:, None]) / chances
        by_lapse = -np.vdot(pulls, leans) * lapse * (1 - 2 * lapse)
        by_lifted = self.edges_of_item @ ((1 - leans**2) * pulls @ self.slopes.T) * (0.5 - lapse)
        by_points = sharpness * (by_lifted[:, :-1] + 2 * points * by_lifted[:, -1:])
        by_points = np.vstack([by_points, self.features.T @ by_points])
        gradient = np.append(by_points, [np.vdot(by_lifted, lifted), by_lapse])

        centre, rest = shifts.mean(axis=0), parameters[-2:] - NOISE
        tug = (shifts - centre) / self.deviation**2 + centre / CENTRE_DEVIATION**2 / len(points)
        tug = np.append(tug, projection)
        penalty = (tug @ parameters[:-2] + rest @ rest / NOISE_DEVIATION**2) / 2
        loss = penalty - self.people @ (np.log(totals) + peaks)
        return float(loss), np.append(tug, rest / NOISE_DEVIATION**2) - gradient
