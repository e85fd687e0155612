"""A ranking is one answer: the order of the utilities, each with an error (Thurstone 1931).

Its pairs share those errors, so they agree with one another however noisy the person is.
"""

from typing import NamedTuple

import numpy as np

from robopref.core.arrays import Floats, Ints

MOST_PLACES = 200  # ranked items of one person. The time grows with their cube


class Order(NamedTuple):
    """A ranking's items from the worst up, and how many lie below each. Ties are left open."""

    items: Ints
    below: Ints

    @classmethod
    def of(cls, rows: Floats) -> "Order":
        """From the ranking's encoded pairs."""
        items, ends = np.unique(rows[:, :2].T.astype(int).ravel(), return_inverse=True)
        net_wins = np.bincount(ends, np.r_[rows[:, 2], -rows[:, 2]])
        order = np.argsort(net_wins, kind="stable")
        return cls(items[order], np.searchsorted(net_wins[order], net_wins[order]))

    def neighbours(self) -> Ints:
        """(pairs, 2): the places of a winner and a loser that have nothing between them."""
        tier = np.unique(self.below, return_inverse=True)[1]
        return np.argwhere(tier[:, None] == tier + 1)

    def log_chance(self, worth: Floats) -> Floats:
        """The log of the chance that each item is chosen over all below it (Plackett 1975).

        `worth` (items, ...) is exp(utility / scale). Logistic errors have this closed form.
        """
        own, above = worth[self.items], self.below > 0
        return np.asarray(-np.log1p(own.cumsum(axis=0)[self.below[above] - 1] / own[above]).sum(0))


def numbered(rows: Floats) -> Floats:
    """Sorted encoded answers, with the rankings numbered from 1 by what they say."""
    rankings = sorted(_rankings(rows), key=lambda own: own[:, :3].tobytes())
    for number, own in enumerate(rankings, start=1):
        own[:, 3] = number
    return np.vstack([rows[rows[:, 3] == 0], *rankings])


def split(rows: Floats) -> tuple[Floats, list[Order]]:
    """Rows of (winner, loser, strength, winner's place, loser's place), and the person's orders.

    Past `MOST_PLACES`, a ranking gives only pairs with no item in common, which are independent.
    """
    rankings, separate = _rankings(rows), [rows[rows[:, 3] == 0, :3]]
    parts, orders, taken = [], [], 0
    rng = np.random.default_rng(0) if len(rankings) > 1 else None
    for number in rng.permutation(len(rankings)) if rng else range(len(rankings)):
        order = Order.of(rankings[number])
        if rng and taken + len(order.items) > MOST_PLACES:
            shuffled = rng.permutation(len(order.items))[len(order.items) % 2 :]
            low, high = np.sort(shuffled.reshape(2, -1), axis=0)
            pairs = np.c_[order.items[high], order.items[low], np.ones(len(low))]
            separate.append(pairs[order.below[high] > order.below[low]])
        else:
            ends = order.neighbours()
            parts.append(np.c_[order.items[ends], np.ones(len(ends)), taken + ends])
            orders.append(order)
            taken += len(order.items)
    plain = np.concatenate(separate)
    return np.concatenate([np.hstack([plain, np.full((len(plain), 2), -1)]), *parts]), orders


def _rankings(rows: Floats) -> list[Floats]:
    ranked = rows[rows[:, 3] > 0]
    return np.split(ranked, np.flatnonzero(np.diff(ranked[:, 3])) + 1) if len(ranked) else []
