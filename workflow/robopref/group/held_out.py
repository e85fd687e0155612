"""Folds of each person's decided pairs, and how well the centres predict the held-out ones."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from robopref.core.arrays import Floats, Ints
from robopref.group.centres import chebyshev_centres, space_bound
from robopref.group.graphs import Graphs, distinct
from robopref.group.halfspaces import Polytopes, margins

FOLDS = 5
MOST_EDGES = 8_000  # behind the centres of one space: a large cohort is scored on a sample
FEWEST_PEOPLE = 20  # in that sample
EVEN = 1e-4  # a centre this near a bisector calls it even, and scores half


@dataclass(frozen=True)
class Fold:
    """Everyone's graphs without the held-out edges, and those edges."""

    seen: Graphs
    held_out: Graphs


def deal(personal: Graphs, rng: np.random.Generator) -> Ints:
    """Each edge's fold. It is -1 outside a sample of those who decided two pairs or more."""
    sizes = np.bincount(personal.owner, minlength=personal.number)
    eligible = rng.permutation(np.flatnonzero(sizes > 1))
    chosen = eligible[: max(FEWEST_PEOPLE, int(np.sum(sizes[eligible].cumsum() <= MOST_EDGES)))]
    turn = np.empty(len(personal.owner), int)
    turn[np.lexsort([rng.random(len(turn)), personal.owner])] = np.arange(len(turn))
    return np.where(np.isin(personal.owner, chosen), turn % FOLDS, -1)


def make_folds(personal: Graphs, fold: Ints) -> dict[int, Fold]:
    """The folds that are scored, by their numbers. A large sample needs fewer."""
    number = math.ceil(MOST_EDGES / max(int(np.sum(fold >= 0)), 1))
    present = np.unique(fold[fold >= 0])[:number]
    return {k: Fold(personal.keep(fold != k), personal.keep(fold == k)) for k in present.tolist()}


def centres_predict(folds: Sequence[Fold], layouts: Sequence[Sequence[Floats]]) -> Floats:
    """1, ½ or 0 for each held-out edge (layouts, edges), where a layout has a space per fold."""
    askers = []
    for fold in folds:
        people, person_of = np.unique(fold.held_out.owner, return_inverse=True)
        patterns, pattern_of = distinct(fold.seen.select(people))
        askers.append((patterns, pattern_of[person_of], fold.held_out))
    tasks = [
        (*asker, space if space.size else np.zeros((len(space), 1)))
        for layout in layouts
        for asker, space in zip(askers, layout, strict=True)
    ]
    parts = [Polytopes.of(patterns, space) for patterns, *_, space in tasks]
    sizes = [part.number for part in parts]
    bounds = np.repeat([space_bound(space) for *_, space in tasks], sizes)
    centres = np.split(chebyshev_centres(Polytopes.join(parts), bounds)[1], np.cumsum(sizes)[:-1])
    hits = [
        hits_of(margins(edges, space, found[asker, : space.shape[1]]))
        for (_, asker, edges, space), found in zip(tasks, centres, strict=True)
    ]
    return np.concatenate(hits).reshape(len(layouts), -1)


def hits_of(margins: Floats) -> Floats:
    """1, ½ or 0, from how far a prediction lies on the right side."""
    return np.where(np.abs(margins) < EVEN, 0.5, margins > 0)
