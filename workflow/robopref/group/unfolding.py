"""Ideal-point unfolding: the items' coordinates, learnt from the answers.

A person at u ~ N(0, I) prefers item i to j with probability λ + (1 - 2λ) expit(β(‖u - xⱼ‖² -
‖u - xᵢ‖²)). Everyone's u is integrated out rather than fitted, so a person with few answers cannot
bend the layout. Weak normal priors keep the rest finite.
"""

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from robopref.core.arrays import Floats, Ints
from robopref.core.matrices import dense_if_small
from robopref.group.graphs import Graphs, Votes, distinct
from robopref.group.halfspaces import squared_distances
from robopref.group.nodes import normal_nodes
from robopref.group.space import place_items

NODES = 64
ITEM_DEVIATION, CENTRE_DEVIATION = 1.5, 3.0  # of items round their centre, and of that centre
NOISE, NOISE_DEVIATION = np.array([0.0, -2.0]), 1.5  # the prior of log β and logit 2λ
FIRST_STEPS, MOST_STEPS = 10, 80
THINNEST = 0.05  # an axis shorter than this share of the first is the optimiser's leftover


def unfold(graphs: Graphs, items: int, dimensions: int) -> Floats:
    """Coordinates (items, q ≤ dimensions), in the standard form of `place_items`."""
    if (q := min(dimensions, items - 2)) < 1 or not len(graphs.owner):
        return np.zeros((items, 0))
    patterns, pattern_of = distinct(graphs)
    model = Model(Votes.of(patterns), np.bincount(pattern_of), items, q)
    trials = [model.fit(np.r_[start.ravel(), NOISE], FIRST_STEPS) for start in model.starts()]
    _, parameters = model.fit(min(trials, key=lambda trial: trial[0])[1], MOST_STEPS)
    points = parameters[:-2].reshape(items, q)
    lengths = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    return place_items(points, int(np.sum(lengths > THINNEST * lengths[0])))


class Model:
    """The posterior of the parameters: the flattened coordinates, then log β and logit 2λ."""

    def __init__(self, votes: Votes, people: Ints, items: int, dimensions: int) -> None:
        identity = sparse.eye_array(items, format="csr")
        self.people, self.nodes = people, normal_nodes(NODES, dimensions)
        pairs = identity[votes.low] - identity[votes.high]
        answers = sparse.hstack([votes.for_low, votes.for_high], format="csr")
        self.net_wins = (votes.for_low - votes.for_high) @ pairs  # (patterns, items)
        self.pairs, self.pairs_of_item = dense_if_small(pairs), dense_if_small(pairs.T)
        self.answers, self.answers_of_pair = dense_if_small(answers), dense_if_small(answers.T)

    def starts(self) -> list[Floats]:
        """Layouts along the axes on which people differ most, with popularity as the distance
        from their centre, or as the first axis.
        """
        mean = self.people @ self.net_wins / self.people.sum()
        moments = ((self.net_wins.T * self.people) @ self.net_wins).toarray() / self.people.sum()
        _, vectors = np.linalg.eigh(moments - np.outer(mean, mean))
        axes = vectors[:, ::-1][:, : self.nodes.shape[1]] * np.sqrt(len(mean))
        behind = (mean.max() - mean) / (mean.std() + 1e-9)
        directions = axes / (np.linalg.norm(axes, axis=1, keepdims=True) + 1e-9)
        return [directions * np.sqrt(behind + 0.3)[:, None], np.c_[behind, axes[:, :-1]]]

    def fit(self, start: Floats, steps: int) -> tuple[float, Floats]:
        """The loss and the parameters after at most so many steps."""
        options = {"maxiter": steps, "ftol": 1e-5}
        found = minimize(self.loss, start, jac=True, method="L-BFGS-B", options=options)
        return float(found.fun), found.x

    def loss(self, parameters: Floats) -> tuple[float, Floats]:
        """Minus the log posterior, and its gradient."""
        points = parameters[:-2].reshape(-1, self.nodes.shape[1])
        sharpness, lapse = np.exp(min(parameters[-2], 20)), expit(max(parameters[-1], -20)) / 2
        liking = -sharpness * squared_distances(points, self.nodes)
        careful = expit(self.pairs @ liking)
        chance = lapse + (1 - 2 * lapse) * careful
        chances = np.vstack([chance, 1 - chance])
        logs = self.answers @ np.log(chances)  # (patterns, nodes)
        likelihoods = np.exp(logs - (peaks := logs.max(axis=1))[:, None])
        totals = likelihoods.sum(axis=1)

        pulls = self.answers_of_pair @ (likelihoods * (self.people / totals)[:, None]) / chances
        by_chance = pulls[: len(chance)] - pulls[len(chance) :]
        by_liking = self.pairs_of_item @ (by_chance * careful * (1 - careful)) * (1 - 2 * lapse)
        by_points = by_liking @ self.nodes - by_liking.sum(axis=1)[:, None] * points
        by_lapse = np.sum(by_chance * (1 - 2 * careful)) * lapse * (1 - 2 * lapse)
        gradient = np.append(2 * sharpness * by_points, [np.sum(by_liking * liking), by_lapse])

        centre, rest = points.mean(axis=0), parameters[-2:] - NOISE
        tug = (points - centre) / ITEM_DEVIATION**2 + centre / CENTRE_DEVIATION**2 / len(points)
        penalty = (np.sum(tug * points) + rest @ rest / NOISE_DEVIATION**2) / 2
        loss = penalty - self.people @ (np.log(totals) + peaks)
        return float(loss), np.append(tug, rest / NOISE_DEVIATION**2) - gradient
