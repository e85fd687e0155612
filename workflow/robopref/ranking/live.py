"""The `bayes` ranker for an experiment script: ask, tell, and ask again.

With arrays it needs numpy and scipy alone, so it runs wherever the stimuli are presented.
"""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from robopref.core.arrays import Floats
from robopref.ranking import live_prior
from robopref.ranking.bayes.answers import encode
from robopref.ranking.bayes.belief import Belief, believe
from robopref.ranking.bayes.model import Block, Model

Item = TypeVar("Item", bound=Hashable)


class LiveRanker(Generic[Item]):
    """One person's ranking of `items`, as their answers come in.

    Args:
        items: At least two names.
        paths: Each item's positions (points, 3), evenly spaced in time.
        features: Each item's numbers (d,). Like `paths`, they are a mapping by item or a sequence
            in the items' order.
        seed: The seed of everything random.
        trajectories: In the place of `paths`, each item's table as in stimuli/trajectories/.
        scene: Where they run: a file as in stimuli/scenes/, or its keys.
        reward: A `robopref.Reward` to start from. It takes the `trajectories`, and the `features`
            in the order of `reward.features`.
        participant: Whose reward, if this person took part in its study.
    """

    def __init__(
        self,
        items: Iterable[Item],
        paths: Mapping[Item, ArrayLike] | Iterable[ArrayLike] | None = None,
        features: Mapping[Item, ArrayLike] | Iterable[ArrayLike] | None = None,
        seed: int = 0,
        *,
        trajectories: Mapping[Item, Any] | None = None,
        scene: Any = None,
        reward: Any = None,
        participant: object = None,
    ) -> None:
        self.items = list(items)
        self._places = {item: place for place, item in enumerate(self.items)}
        if len(self._places) < max(2, len(self.items)):
            raise ValueError("Give at least two items, and each only once.")
        if paths is not None and (trajectories is not None or scene is not None):
            raise ValueError("Give either paths, or trajectories with their scene.")
        if participant is not None and reward is None:
            raise ValueError("A participant's name is of use only with a reward.")
        values = None if features is None else np.stack(self._arrays("features", features, 1))
        tables = None if trajectories is None else self._in_order("trajectories", trajectories)
        routes = None if paths is None else self._arrays("paths", paths, 2)
        prior = live_prior.of_items(len(self.items), routes, tables, scene, values, seed)
        if reward is not None:
            prior = live_prior.with_reward(prior, reward, tables, scene, values, participant)
        self._prior, self._seed = prior, seed
        self._told: list[tuple[int, int, float]] = []
        self._known: Belief | None = None

    def ask(self) -> tuple[Item, Item]:
        """The pair whose answer should help most to find the best item."""
        return self.items[self._belief.first[0, 0]], self.items[self._belief.second[0, 0]]

    def tell(self, a: Item, b: Item, p: float) -> None:
        """Record that `a` is preferred to `b` with probability `p`. Exactly 0.5 is a tie."""
        if a == b or a not in self._places or b not in self._places:
            raise ValueError(f"{a!r} and {b!r} are not two different items of this ranker.")
        if not 0 <= p <= 1:
            raise ValueError(f"p is {p}. Give a probability from 0 to 1.")
        self._told.append((self._places[a], self._places[b], float(p)))
        self._known = None

    def best(self) -> Item:
        """The item with the highest expected utility."""
        return self.items[np.argmax(self._belief.score[0])]

    def scores(self) -> dict[Item, float]:
        """Each item's score. A difference is the log-odds of preferring one item to the other."""
        return dict(zip(self.items, self._belief.score[0].tolist(), strict=True))

    def p_best(self) -> dict[Item, float]:
        """Each item's probability of being the best, for a rule on when to stop."""
        return dict(zip(self.items, self._belief.p_best[0].tolist(), strict=True))

    @property
    def _belief(self) -> Belief:
        if self._known is None:
            first, second, p = np.array(self._told).reshape(-1, 3).T
            block = Block(self._prior, np.zeros(1, int), [encode(first, second, p)])
            [(batch, posterior)] = Model(block, self._seed).posteriors()
            self._known = believe(posterior, batch.reliability())
        return self._known

    def _in_order(self, what: str, given: Mapping[Item, Any] | Iterable[Any]) -> dict[Item, Any]:
        if isinstance(given, Mapping):
            given = [given[item] for item in self.items if item in given]
        if len(given := list(given)) != len(self.items):
            raise ValueError(f"There are {what} for {len(given)} of {len(self.items)} items.")
        return dict(zip(self.items, given, strict=True))

    def _arrays(
        self, what: str, given: Mapping[Item, ArrayLike] | Iterable[ArrayLike], axes: int
    ) -> list[Floats]:
        arrays = [np.array(a, float, ndmin=1) for a in self._in_order(what, given).values()]
        for item, array in zip(self.items, arrays, strict=True):
            alike = array.ndim == axes and array.shape[-1] == arrays[0].shape[-1]
            if not (alike and array.size and np.isfinite(array).all()):
                shape = "(points, 3)" if axes == 2 else "(d,)"
                raise ValueError(f"The {what} must be finite and of shape {shape}: see {item!r}.")
        return arrays
