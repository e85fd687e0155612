"""The next pair, as `LiveRanker` chooses it from a person's answers so far."""

import random
from copy import deepcopy
from functools import cache, lru_cache

from robopref.core.ids import normalise_id
from robopref.core.items import Items
from robopref.design.candidates import Candidates
from robopref.ranking.live import LiveRanker

Told = tuple[tuple[str, str, float], ...]  # item_a, item_b and p_a of each answer


class Chooser:
    """The same answers always give the same pair, so a restarted server goes on as before."""

    def __init__(self, candidates: Candidates, items: Items, seed: int) -> None:
        self._candidates, self._items, self._seed = candidates, items, seed
        self._fresh = cache(self._ranker)
        self._known = lru_cache(maxsize=4096)(self._rank)

    def after(self, participant: str, block: str, told: Told) -> tuple[tuple[str, str], str]:
        """The pair to ask next, and the best item so far.

        Where nothing describes the items, the ranker breaks ties by their order. Each person gets
        an order of their own, or everyone would meet the same pairs, and that would favour some
        items across the group.
        """
        names = stand_ins = self._candidates.blocks[block]
        first = normalise_id(names[0])
        if first not in self._items.paths and first not in self._items.features:
            stand_ins = random.Random(f"{self._seed} {participant}").sample(names, len(names))
        inside, outside = (
            dict(zip(names, stand_ins, strict=True)),
            dict(zip(stand_ins, names, strict=True)),
        )
        sided = ((inside[a], inside[b], p) for a, b, p in told)
        # Without their sides, many people's answers are the same, and are ranked once.
        (a, b), best = self._known(
            block, tuple((a, b, p) if a < b else (b, a, 1 - p) for a, b, p in sided)
        )
        return (outside[a], outside[b]), outside[best]

    def _rank(self, block: str, told: Told) -> tuple[tuple[str, str], str]:
        ranker = deepcopy(self._fresh(block))
        for answer in told:
            ranker.tell(*answer)
        return ranker.ask(), ranker.best()

    def _ranker(self, block: str) -> LiveRanker[str]:
        names = self._candidates.blocks[block]
        logs, scene = self._candidates.motions(block, names)
        described = self._items.describe(block, names, ["features"])
        return LiveRanker(
            names,
            features=described[1].to_numpy() if described else None,
            seed=self._seed,
            trajectories=logs or None,
            scene=scene,
        )
