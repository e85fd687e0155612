"""People's answers in batches, and the noise between a utility and an answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from robopref.core.arrays import Bools, Floats, Ints
from robopref.ranking.bayes.orders import Order, numbered, split

MOST_PEOPLE, MOST_CELLS = 128, 300_000  # of one batch, to bound the memory
CELLS_PER_ITEM = 50


class Noise(NamedTuple):
    """a beats b with probability w = lapse + (1 - 2 lapse) expit((u_a - u_b) / scale)."""

    scale: float  # in standard deviations of the utilities
    lapse: float


NOISES = (Noise(0.03, 0.01), Noise(0.2, 0.07), Noise(0.8, 0.02))  # exact, slipping, vague


def lean(gap: Floats, scale: Floats | float, lapse: Floats | float) -> Floats:
    """2w - 1. An answer's likelihood, w p + (1 - w)(1 - p), is half of 1 + (2p - 1)(2w - 1)."""
    return np.asarray(np.tanh(gap * (0.5 / scale)) * (1 - 2 * lapse))


def encode(first: Ints, second: Ints, p: Floats, ranking: Floats | None = None) -> Floats:
    """One person's answers as sorted rows of (winner, loser, strength |2p - 1|, ranking).

    Rankings are numbered from 1. A pair that was asked by itself has 0, there and in `ranking`.

    A tie is one win each way, which is Rao and Kupper's model with a narrow threshold.
    """
    ranking = np.zeros(len(p)) if ranking is None else ranking
    rows = np.concatenate(
        [
            np.column_stack([first, second, 2 * p - 1, ranking])[p >= 0.5],
            np.column_stack([second, first, 1 - 2 * p, ranking])[p <= 0.5],
        ]
    )
    rows[:, 2] = np.where(rows[:, 2] == 0, 1, rows[:, 2].round(12))
    if ranking.any():
        rows = numbered(rows[np.lexsort(rows.T)])
    return rows[np.lexsort(rows.T)]


@dataclass(frozen=True)
class Batch:
    """Several people's answers in one block, padded with answers of no strength.

    Of a ranking they hold only the pairs of neighbours, which imply the rest.
    """

    rows: Ints  # (people,): their places among the block's people
    winners: Ints  # (people, answers)
    losers: Ints
    strength: Floats
    seen: Ints  # (people, some items): all that each was shown, padded with others
    places: Ints  # (people, answers, 2): each end's place among the person's ranked items, or -1
    orders: Sequence[Sequence[Order]]  # each person's rankings

    @property
    def ranked(self) -> Bools:
        """(people, answers): whether it is part of a ranking."""
        return self.places[..., 0] >= 0

    def design(self) -> Floats:
        """(people, answers, seen): turns the seen items' utilities into each answer's gap."""
        seen = self.seen[:, None]
        return np.asarray(
            1.0 * (seen == self.winners[..., None]) - (seen == self.losers[..., None])
        )

    def error_design(self) -> Floats:
        """(people, answers, places): the same for the error of each item in each ranking."""
        ends = self.places[..., None] == np.arange(self.places.max() + 1)
        return np.asarray(1.0 * ends[:, :, 0] - ends[:, :, 1])

    def reliability(self) -> Floats:
        """(people,): the mean strength of their answers, counting in one of 0.7 to start from."""
        return np.asarray((self.strength.sum(axis=1) + 0.7) / ((self.strength > 0).sum(axis=1) + 1))

    def among_seen(self, matrix: Floats) -> Floats:
        """Each person's part (people, seen, seen) of a matrix over all items."""
        return matrix[self.seen[:, :, None], self.seen[:, None]]


def batches(people: Sequence[Floats], items: int) -> Iterator[Batch]:
    """Encoded answers, grouped so that people with about as many answers go together."""
    people, orders = zip(*map(split, people), strict=True)
    lengths = np.array([max(len(answers), 1) for answers in people])
    places = np.array([sum(len(order.items) for order in own) for own in orders])
    classes = np.ceil(np.log2(lengths))
    for alike in (np.flatnonzero(classes == size_class) for size_class in np.unique(classes)):
        longest = lengths[alike].max()
        columns = min(items, 2 * longest) + places[alike].max()
        cells = max(longest * columns, CELLS_PER_ITEM * items)
        size = int(np.clip(MOST_CELLS // cells, 1, MOST_PEOPLE))
        for rows in np.split(alike, range(size, len(alike), size)):
            padded = np.tile([0.0, 1.0, 0.0, -1.0, -1.0], (len(rows), longest, 1))
            for place, row in enumerate(rows.tolist()):
                padded[place, : len(people[row])] = people[row]
            pairs = padded[..., :2].astype(int)
            unseen = np.ones((len(rows), items), bool)
            np.put_along_axis(unseen, pairs.reshape(len(rows), -1), False, axis=1)
            seen = np.argsort(unseen, kind="stable")[:, : (~unseen).sum(axis=1).max()]
            ranked = padded[..., 3:].astype(np.int16), [orders[row] for row in rows]
            yield Batch(rows, pairs[..., 0], pairs[..., 1], padded[..., 2], seen, *ranked)


def in_order(batches: Sequence[Batch], parts: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """An array for each batch, joined in the order of the block's people."""
    return np.concatenate(parts)[np.argsort(np.concatenate([batch.rows for batch in batches]))]
