"""Everyone's answers as arrays, and in batches of people who gave about as many."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from robopref.core.arrays import Floats, Ints


@dataclass(frozen=True)
class Answers:
    """Answer k is by `person[k]`, and favours `first[k]` over `second[k]` by `lean[k]` = 2p - 1.

    `weight` multiplies its log likelihood. The rows are sorted by person.
    """

    person: Ints
    first: Ints
    second: Ints
    lean: Floats
    weight: Floats

    @classmethod
    def of(cls, person: Ints, first: Ints, second: Ints, p: Floats, weight: Floats) -> "Answers":
        """From probabilities that the first item is preferred. A tie is one win each way."""
        rows = np.r_[np.arange(len(p)), np.flatnonzero(p == 0.5)]
        lean = np.r_[np.where(p == 0.5, 1, 2 * p - 1), -np.ones(len(rows) - len(p))]
        answers = cls(person[rows], first[rows], second[rows], lean, weight[rows])
        return answers[np.argsort(answers.person, kind="stable")]

    def __len__(self) -> int:
        return len(self.person)

    def __getitem__(self, rows: Any) -> "Answers":
        return Answers(*(column[rows] for column in vars(self).values()))

    def portions(self, size: int, seed: int) -> list[Ints]:
        """The rows of random sets of people, with about `size` answers in each.

        The draw follows from what people answered, so their names and order play no part.
        """
        luck = np.random.default_rng(seed).random(int(np.max([self.first, self.second])) + 1)
        marks = np.sin(1e3 * self.lean * (luck[self.first] - luck[self.second]))
        order = np.argsort(np.bincount(self.person, marks).round(6) % 0.01, kind="stable")
        counts = np.bincount(self.person)[order]
        portion = np.empty_like(order)
        portion[order] = (np.cumsum(counts) - counts) // size
        rows = np.argsort(portion[self.person], kind="stable")
        return np.split(rows, np.flatnonzero(np.diff(portion[self.person[rows]])) + 1)

    def batches(self) -> Iterator[Ints]:
        """Arrays (people, answers) of rows, padded with -1."""
        _, starts, counts = np.unique(self.person, return_index=True, return_counts=True)
        classes = np.ceil(2 * np.log2(counts))
        for alike in (classes == size_class for size_class in np.unique(classes)):
            places = np.arange(counts[alike].max())
            yield np.where(places < counts[alike, None], starts[alike, None] + places, -1)
