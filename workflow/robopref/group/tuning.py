"""A layout in which people's centres predict what the reward predicts.

With few answers about each item, unfolding follows their noise. The reward does not, as it pools
over items with like features. So the layout starts from the main axes of people's rewards, and is
then moved until the centres, found from the real answers, order the asked pairs as the rewards do.
The centres' linear program is smoothed for this, so that the centres have a gradient.
"""

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from robopref.core.arrays import Floats, Ints
from robopref.core.matrices import dense_if_small
from robopref.group.graphs import Graphs, Votes, distinct
from robopref.group.space import place_fitted, place_items
from robopref.reward.answers import Answers
from robopref.reward.basis import Basis
from robopref.reward.model import fit

MOST_CELLS = 50_000  # people times asked pairs, which are held as one matrix
SMOOTHING, BLUR = 0.1, 0.2  # of the violations and of the predictions, in the items' scatter
PULL, STIFFNESS = 0.02, 0.1  # on a centre toward the origin, and on an item toward its start
STEADYING = 5  # times that pull in the gradient, where a centre is hardly held by its answers
STEPS, CENTRE_STEPS = 30, 10


def tunable(graphs: Graphs) -> bool:
    """Whether the people and pairs are few enough."""
    return distinct(graphs)[0].number * len(Votes.of(graphs).low) <= MOST_CELLS


def tune(graphs: Graphs, features: Floats, dimensions: int) -> Floats:
    """Coordinates (items, q ≤ dimensions), from centred features whose variances sum to one."""
    patterns, pattern_of = distinct(graphs)
    rewards = _rewards(patterns, features)
    start = place_items(rewards.T, dimensions)
    if not start.size:
        return start
    model = Agreement(Votes.of(patterns), np.bincount(pattern_of), rewards, start, features)
    zero = np.zeros((len(start) + features.shape[1]) * start.shape[1])
    found = minimize(model.loss, zero, jac=True, method="L-BFGS-B", options={"maxiter": STEPS})
    return place_fitted(model.layout(found.x))


def _rewards(graphs: Graphs, features: Floats) -> Floats:
    """(people, items), with what the features miss about each item."""
    block, p = np.zeros(len(features), int), (1 + graphs.weight) / 2
    basis = Basis.of("video", [""] * features.shape[1], features, block)  # keeps the proportions
    assert basis
    answers = Answers.of(graphs.owner, graphs.winner, graphs.loser, p, np.ones(len(p)))
    model = fit([basis], {basis.source: features}, block, [""], answers, seed=0)
    weights = np.array([model.weights(person).mean for person in range(graphs.number)])
    return weights @ model.judged.T + model.effects()


class Agreement:
    """How far the centres' predictions are from the rewards', as the items move from `start`.

    The parameters are each item's own shift, then a projection of the features.
    """

    def __init__(
        self, votes: Votes, people: Ints, rewards: Floats, start: Floats, features: Floats
    ) -> None:
        identity = sparse.eye_array(len(start), format="csr")
        self.pairs = dense_if_small(identity[votes.low] - identity[votes.high])
        self.for_low, self.asked = (
            votes.for_low.toarray(),
            (votes.for_low + votes.for_high).toarray(),
        )
        # What it costs to predict the lower item of each pair: (people, pairs).
        self.cost = people[:, None] * (1 - 2 * expit(rewards @ self.pairs.T))
        self.start, self.features = start, features
        self.centres: Floats = np.zeros((len(people), start.shape[1]))

    def layout(self, parameters: Floats) -> Floats:
        """The items' places."""
        shifts, projection = np.split(
            parameters.reshape(-1, self.start.shape[1]), [len(self.start)]
        )
        return np.asarray(self.start + shifts + self.features @ projection)

    def loss(self, parameters: Floats) -> tuple[float, Floats]:
        """The expected number of wrong predictions, up to a constant, and its gradient."""
        points = self.layout(parameters)
        gaps = self.pairs @ points
        lengths = np.sqrt(np.sum(gaps**2, axis=1) + 1e-3)
        normals, offsets = gaps / lengths[:, None], self.pairs @ np.sum(points**2, 1) / 2 / lengths
        for _ in range(CENTRE_STEPS):
            self._move_centres(normals, offsets)
        margins = self.centres @ normals.T - offsets
        force, bend = self._violation(margins)
        predicted = expit(margins / BLUR)
        by_margin = self.cost * predicted * (1 - predicted) / BLUR

        # The centres move with the bisectors, as the implicit function theorem says.
        give = _solve(bend, normals, by_margin @ normals, STEADYING * PULL)
        by_margin = by_margin - bend * (give @ normals.T)
        by_normal, by_offset = by_margin.T @ self.centres - force.T @ give, -by_margin.sum(axis=0)
        along = np.sum(by_normal * normals, axis=1) + by_offset * offsets
        by_points = self.pairs.T @ ((by_normal - normals * along[:, None]) / lengths[:, None])
        by_points += points * (self.pairs.T @ (by_offset / lengths))[:, None]
        gradient = np.append(by_points, self.features.T @ by_points) + STIFFNESS * parameters
        return float(
            np.sum(self.cost * predicted) + STIFFNESS * parameters @ parameters / 2
        ), gradient

    def _violation(self, margins: Floats) -> tuple[Floats, Floats]:
        """The first two derivatives of each answer's smoothed violation."""
        beyond = expit(margins / SMOOTHING)
        return self.asked * beyond - self.for_low, self.asked * beyond * (1 - beyond) / SMOOTHING

    def _move_centres(self, normals: Floats, offsets: Floats) -> None:
        """A Newton step, damped by the quadratic bound of Jaakkola and Jordan (2000)."""
        margins = self.centres @ normals.T - offsets
        force, bend = self._violation(margins)
        size = np.maximum(np.abs(margins), 1e-6)
        bend = bend + 0.3 * self.asked * np.tanh(size / SMOOTHING / 2) / (2 * size)
        self.centres -= _solve(bend, normals, force @ normals + PULL * self.centres, PULL)


def _solve(bend: Floats, normals: Floats, sides: Floats, ridge: float) -> Floats:
    """For each person, (Σ bend a aᵀ + ridge I)⁻¹ side."""
    hessians = (bend[:, None] * normals.T) @ normals + ridge * np.eye(normals.shape[1])
    return np.asarray(np.linalg.solve(hessians, sides[..., None])[..., 0])
