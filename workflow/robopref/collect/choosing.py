"""The next pair, as `LiveRanker` chooses it from a person's answers so far."""

from copy import deepcopy
from functools import cache, lru_cache

from robopref.core.items import Items
from robopref.design.candidates import Candidates
from robopref.ranking.live import LiveRanker

Told = tuple[tuple[str, str, float], ...]  # item_a, item_b and p_a of each answer


class Chooser:
    """The same answers always give the same pair, so a restarted server goes on as before."""

    def __init__(self, candidates: Candidates, items: Items, seed: int) -> None:
        self._candidates, self._items, self._seed = candidates, items, seed
        self._fresh = cache(self._ranker)
        self.after = lru_cache(maxsize=4096)(self._after)

    def _after(self, block: str, told: Told) -> tuple[tuple[str, str], str]:
        """The pair to ask next, and the best item so far."""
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
