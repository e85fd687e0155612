"""Choosing a block's space, and its dimensions, on held-out answers.

Every way of making the space is fitted without two neighbouring folds, and its centres predict
both. The choice for one fold counts only fits that never saw that fold, so the validation judges
the choice too.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from robopref.core.arrays import Floats, Ints
from robopref.group.graphs import Graphs
from robopref.group.held_out import FOLDS, Fold, centres_predict, deal
from robopref.group.space import place_items
from robopref.group.tuning import tunable, tune
from robopref.group.unfolding import unfold
from robopref.group.verdicts import LEARNT, PRINCIPAL, TUNED, UNFOLDED

FEWEST_EDGES = 150  # on which spaces can be told apart
EDGES_AN_ITEM = 20  # from which unfolding does better than tuning
MOST_AXES = 32  # of the features that a projection draws on
DIMENSION_COST = 0.005  # the share of answers that one more dimension must gain
CLEARLY = 1.645  # standard errors by which a fitted space must beat principal axes


class Recipe(NamedTuple):
    """One way of making a space."""

    source: str
    method: str
    dimensions: int


class Choice:
    """The spaces that a block may get. `points` has each usable source's centred features.

    With a `fixed` recipe, there is nothing to choose.
    """

    def __init__(
        self,
        items: int,
        points: Mapping[str, Floats],
        dimensions: Sequence[int],
        fixed: Recipe | None = None,
    ) -> None:
        self.items, self.points, self.dimensions, self.fixed = items, points, dimensions, fixed
        self._axes = {source: _leading_axes(features) for source, features in points.items()}
        self._searches: dict[bytes, tuple[list[Recipe], Floats, Ints]] = {}

    def fit(self, recipe: Recipe, graphs: Graphs) -> Floats:
        """The space (items, q). q is zero if the recipe gives none."""
        if recipe.method == PRINCIPAL:
            return place_items(self.points[recipe.source], recipe.dimensions)
        features = self._axes.get(recipe.source)
        if recipe.method == TUNED:
            own = _leading_axes(np.eye(self.items)) if features is None else features
            return tune(graphs, own, recipe.dimensions)
        return unfold(graphs, self.items, recipe.dimensions, features)

    def choose(self, graphs: Graphs, separate: Graphs, rng: np.random.Generator) -> Recipe:
        """The best recipe by the `separate` answers: those of `graphs` that are in no ranking.

        A ranking's pairs give one another away, and would favour a space that follows its noise.
        """
        if np.sum((fold := deal(separate, rng)) >= 0) >= FEWEST_EDGES:
            return self.pick(separate, fold)
        return self.fixed or self._unsearched(graphs)

    def pick(self, graphs: Graphs, fold: Ints, without: int | None = None) -> Recipe:
        """The best recipe for edges dealt into folds, with no look at the fold `without`."""
        if self.fixed or np.sum(fold >= 0) < FEWEST_EDGES:
            return self.fixed or self._unsearched(graphs)
        key = np.array([graphs.owner, graphs.winner, graphs.loser, graphs.weight, fold]).tobytes()
        if key not in self._searches:
            self._searches[key] = self._search(graphs, fold)
        recipes, hits, unseen = self._searches[key]
        hits = hits if without is None else hits[:, unseen == without]
        merit = hits.mean(axis=1) - DIMENSION_COST * np.array([r.dimensions for r in recipes])
        best, plain = merit.argmax(), np.flatnonzero([r.method == PRINCIPAL for r in recipes])
        if len(plain):
            lead = hits[best] - hits[simplest := plain[merit[plain].argmax()]]
            best = best if lead.mean() > CLEARLY * lead.std() / np.sqrt(len(lead)) else simplest
        return recipes[best]

    def _unsearched(self, graphs: Graphs) -> Recipe:
        """The first source. It takes people's several answers to fit a projection of it."""
        source, q = next(iter(self.points), LEARNT), self.dimensions[0]
        several = len(np.unique(graphs.owner)) < len(graphs.owner)
        plain = source != LEARNT and (not several or self._axes[source].shape[1] <= q)
        return Recipe(source, PRINCIPAL if plain else self._method(graphs), q)

    def _method(self, graphs: Graphs) -> str:
        """Unfolding needs many answers about each item. With fewer, the features must help."""
        few = len(graphs.owner) < EDGES_AN_ITEM * self.items
        return TUNED if few and self.points and tunable(graphs) else UNFOLDED

    def _recipes(self, graphs: Graphs) -> list[Recipe]:
        """More dimensions are tried for the first source alone."""
        sources, method = list(self.points) or [LEARNT], self._method(graphs)
        q, *more = self.dimensions
        recipes = [Recipe(source, PRINCIPAL, q) for source in self.points]
        recipes += [Recipe(source, method, q) for source in sources]
        more = [number for number in more if number <= self.items - 2]
        recipes += [Recipe(sources[0], method, number) for number in more]
        if not self.points and self.items <= MOST_AXES and tunable(graphs):
            recipes.append(Recipe(LEARNT, TUNED, max([q, *more])))
        return recipes

    def _search(self, graphs: Graphs, fold: Ints) -> tuple[list[Recipe], Floats, Ints]:
        """The recipes, their hits (recipes, predictions), and each one's other withheld fold."""
        folds, unseen = [], []
        for first, second in ((k, (k + 1) % FOLDS) for k in range(FOLDS)):
            held = (fold == first) | (fold == second)
            seen = graphs.keep((fold >= 0) & ~held)
            folds.append(Fold(seen, graphs.keep(held)))
            unseen.append(first + second - fold[held])
        recipes = self._recipes(graphs)
        layouts = [[self.fit(recipe, fold.seen) for fold in folds] for recipe in recipes]
        return recipes, centres_predict(folds, layouts), np.concatenate(unseen)


def _leading_axes(features: Floats) -> Floats:
    """The scores on the first principal axes, with variances that sum to one."""
    left, lengths, _ = np.linalg.svd(features - features.mean(axis=0), full_matrices=False)
    scores = (left * lengths)[:, lengths > 1e-6 * lengths[0]][:, :MOST_AXES]
    return np.asarray(scores / np.sqrt(np.sum(scores**2) / len(scores)))
