"""One imagined study: items in a plane, people with ideal points, and their noisy answers."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, ndtri

from robopref.core.arrays import Bools, Floats, Ints
from robopref.group.space import place_items
from robopref.planner.assumptions import Assumptions
from robopref.ranking.comparisons import Comparisons

MEAN_DEVIATION = 0.5  # of the group's mean ideal point from the items' centre, on each axis


@dataclass(frozen=True)
class Cohort:
    """The truth, and what people answered."""

    space: Floats  # (items, q)
    distances: Floats  # (people, items), from each person's ideal point
    expected_distances: Floats  # (items,), from the ideal points of the whole population
    asked: Floats  # as `answered` gives it

    def answers(self, people: slice, comparisons: int) -> tuple[Comparisons, Ints]:
        """Some people's first answers, and whose each is."""
        return first_answers(len(self.space), self.asked, people, comparisons)


def first_answers(
    items: int, asked: Floats, people: slice, comparisons: int
) -> tuple[Comparisons, Ints]:
    """Some people's first answers out of those `answered`, and whose each is."""
    first, second, p = asked[:, people, :comparisons].reshape(3, -1)
    pooled = Comparisons(items, first.astype(int), second.astype(int), p)
    return pooled, np.arange(len(p)) // comparisons


def draw_cohort(
    rng: np.random.Generator, assumed: Assumptions, people: int, comparisons: int
) -> Cohort:
    """Everyone truly prefers the item that is nearer their ideal point."""
    space = place_items(rng.normal(size=(assumed.items, 2)), 2)
    mean = rng.normal(0, MEAN_DEVIATION, space.shape[1])
    ideals = rng.normal(mean, assumed.spread, (people + 2000, space.shape[1]))
    distances = np.linalg.norm(ideals[:, None] - space, axis=-1)
    asked = answered(rng, assumed, -distances[:people], comparisons)
    return Cohort(space, distances[:people], distances[people:].mean(axis=0), asked)


def answered(
    rng: np.random.Generator, assumed: Assumptions, utilities: Floats, comparisons: int
) -> Floats:
    """(3, people, comparisons): the first item, the second and the answer, in the order asked."""
    first, second = schedule(rng, assumed.items, len(utilities), comparisons)
    rows = np.arange(len(utilities))[:, None]
    truth = utilities[rows, first] > utilities[rows, second]
    p = decode(rng, truth, rng.choice(assumed.accuracies, (len(rows), 1)))
    return np.array([first, second, p if assumed.confidence else np.round(p)])


def schedule(
    rng: np.random.Generator, items: int, people: int, comparisons: int
) -> tuple[Ints, Ints]:
    """Pairs (people, comparisons): a ring of neighbours in a random order, then next but one, …

    Each ring shows the items equally often, and no pair is repeated until all have been asked.
    """
    every = np.column_stack(np.triu_indices(items, 1))
    steps = np.diff(every).ravel()
    by_ring = every[np.argsort(np.minimum(steps, items - steps), kind="stable")]
    places = np.resize(by_ring, (comparisons, 2))
    order = rng.permuted(np.tile(np.arange(items), (people, 1)), axis=1)
    return order[:, places[:, 0]], order[:, places[:, 1]]


def decode(rng: np.random.Generator, truth: Bools, accuracy: Floats) -> Floats:
    """Calibrated probabilities of `truth` that fall on its side with the given accuracy.

    The evidence is normal, with unit variance and a mean of ±m; its log-odds are 2m times itself.
    """
    mean = ndtri(np.clip(accuracy, 0.5 + 1e-6, 1 - 1e-12))
    return np.asarray(expit(2 * mean * rng.normal(np.where(truth, mean, -mean))))
