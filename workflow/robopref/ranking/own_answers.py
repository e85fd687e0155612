"""What a person's own answers settle, with no model and nothing borrowed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from robopref.core.arrays import Bools, Floats, Ints
from robopref.ranking.answers import distinct

SURE = 0.5  # the mean lead from which a person's answers to a pair settle it


class Record(NamedTuple):
    """Arrays (people, items): the items that each was compared with, and those that it beat."""

    shown: Bools
    net_wins: Floats  # a pair's repeats count once, by their mean
    sure_wins: Ints

    @classmethod
    def of(cls, people: Sequence[Floats], items: int) -> "Record":
        """From each person's encoded answers."""
        person = np.repeat(np.arange(len(people)), [*map(len, people)])
        winners, losers, strength, _ = np.concatenate(people).T
        ends = winners.astype(int), losers.astype(int)
        return cls.of_answers(person, *ends, strength, len(people), items)

    @classmethod
    def of_answers(
        cls, person: Ints, winners: Ints, losers: Ints, strength: Floats, people: int, items: int
    ) -> "Record":
        """From arrays with a row an answer."""
        codes = (person * items + np.minimum(winners, losers)) * items + np.maximum(winners, losers)
        pairs, pair = distinct(codes, people * items**2)
        leads = np.sign(losers - winners) * strength
        lead = np.bincount(pair, leads) / np.bincount(pair)
        cells = np.r_[pairs // items, pairs // items**2 * items + pairs % items]
        lead = np.r_[lead, -lead]
        shown, net, sure = (
            np.bincount(cells, values, people * items).reshape(-1, items)
            for values in (None, lead, lead >= SURE)
        )
        return cls(shown > 0, net.astype(float).round(9), sure.astype(int))

    def first(self) -> Ints:
        """(people,): the one item with the most net wins, or -1 where there is no one such."""
        top = self.net_wins == self.net_wins.max(axis=1, keepdims=True)
        return np.where(top.sum(axis=1) == 1, top.argmax(axis=1), -1)

    def overturned(self, scores: Floats) -> Bools:
        """(people,): whose scores go against an item that they chose over every other, or against
        an order in which they put all the items without contradicting themselves.
        """
        items = scores.shape[1]
        misplaced = np.argsort(np.argsort(scores)) != self.sure_wins
        ordered = (np.sort(self.sure_wins) == np.arange(items)).all(axis=1, keepdims=True)
        return np.asarray((misplaced & (ordered | (self.sure_wins == items - 1))).any(axis=1))
