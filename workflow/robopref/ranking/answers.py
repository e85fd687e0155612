"""One block's answers with who gave them, and each person's vote on each pair."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from robopref.core.arrays import Bools, Floats, Ints
from robopref.core.preferences import respondents
from robopref.ranking.comparisons import Comparisons


@dataclass(frozen=True)
class Votes:
    """Each person's mean `lead` for each pair that they were asked, sorted by person."""

    person: Ints
    pair: Ints
    lead: Floats
    of_answer: Ints  # each answer's vote


@dataclass(frozen=True)
class Answers:
    """Every pair is turned so that `low` < `high`. All arrays have a row an answer."""

    items: int
    person: Ints
    low: Ints
    high: Ints
    lead: Floats  # 2p - 1, for the probability p that `low` is preferred
    side: Floats  # 1 if `low` was shown first, -1 if `high` was, and 0 if that is unknown
    weight: Floats
    ranking: Floats  # the number of the ranking that it was broken out of, or NaN
    adaptive: Bools

    @classmethod
    def of(cls, table: pd.DataFrame, items: Sequence[str], people: Ints | None = None) -> "Answers":
        """From rows of the table of preferences. People are numbered as by `respondents`."""
        people = respondents(table["participant"])[0] if people is None else people
        asked = (table[name].to_numpy() for name in ("sided", "weight", "ranking", "adaptive"))
        return cls.asked(Comparisons.of(table, items), people, *asked)

    @classmethod
    def asked(
        cls,
        said: Comparisons,
        people: Ints,
        sided: Any = True,
        weight: Any = 1.0,
        ranking: Any = np.nan,
        adaptive: Any = False,
    ) -> "Answers":
        """From arrays. The last four are as in the table of preferences, or one for all."""
        turn = np.where(said.first < said.second, 1.0, -1.0)
        ends = np.minimum(said.first, said.second), np.maximum(said.first, said.second)
        how = (np.broadcast_to(given, turn.shape) for given in (weight, ranking, adaptive))
        return cls(said.items, people, *ends, turn * (2 * said.p - 1), turn * sided, *how)

    def __getitem__(self, rows: Any) -> "Answers":
        columns = ("person", "low", "high", "lead", "side", "weight", "ranking", "adaptive")
        return Answers(self.items, *(getattr(self, name)[rows] for name in columns))

    def __len__(self) -> int:
        return len(self.lead)

    def comparisons(self) -> Comparisons:
        """The same answers, without who gave them and how."""
        return Comparisons(self.items, self.low, self.high, (1 + self.lead) / 2)

    @cached_property
    def people(self) -> int:
        """How many gave an answer."""
        return int(np.count_nonzero(np.bincount(self.person)))

    @cached_property
    def _pairs(self) -> tuple[Ints, Ints]:
        return distinct(self.low * self.items + self.high, self.items**2)

    @property
    def pair(self) -> Ints:
        """Each answer's place among the `pairs`."""
        return self._pairs[1]

    @property
    def pairs(self) -> tuple[Ints, Ints]:
        """The lower and the higher item of each pair that was asked."""
        return np.divmod(self._pairs[0], self.items)

    @cached_property
    def votes(self) -> Votes:
        """With these, a person counts once however often they were asked."""
        pairs = len(self._pairs[0])
        codes, vote = distinct(self.person * pairs + self.pair, (self.person.max() + 1) * pairs)
        return Votes(*np.divmod(codes, pairs), means(vote, self.lead), vote)

    @cached_property
    def sets(self) -> Ints:
        """A number for each item, shared by the items that a chain of comparisons links."""
        low, high = self.pairs
        links = sparse.csr_array((np.ones(len(low)), (low, high)), (self.items,) * 2)
        return np.asarray(connected_components(links, directed=False)[1])


def means(group: Ints, values: Floats) -> Floats:
    """The mean of each group's values; zero for a group that has none."""
    return np.asarray(np.bincount(group, values) / np.maximum(np.bincount(group), 1))


def distinct(codes: Ints, possible: int) -> tuple[Ints, Ints]:
    """The different codes, and each one's place among them. Counting is quicker than sorting."""
    if possible > 10 * len(codes):
        return np.unique(codes, return_inverse=True)
    present = np.bincount(codes) > 0
    return np.flatnonzero(present), (present.cumsum() - 1)[codes]
