"""Counterbalancing: two-way choices, such as sides, and the order of pairs and of blocks."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from robopref.design.pairs import Pair

Tally = tuple[Hashable, int, float]  # what is counted, what the sign +1 adds to it, and its weight

STEPS = 150_000  # of the annealing, which are shared among the rows
FEWEST_SWEEPS, MOST_SWEEPS = 30, 600


def balanced_signs(rows: Sequence[Sequence[Tally]], rng: np.random.Generator) -> list[int]:
    """A sign for each row, such that the tallies it enters come near zero.

    Simulated annealing minimises the weighted sum of the squared tallies.
    """
    numbers: dict[Hashable, int] = {}
    enters = [
        [(numbers.setdefault(key, len(numbers)), adds, weight) for key, adds, weight in row]
        for row in rows
    ]
    signs, totals = [1] * len(rows), [0] * len(numbers)
    for row in enters:
        for tally, adds, _ in row:
            totals[tally] += adds
    sweeps = int(np.clip(STEPS // len(rows), FEWEST_SWEEPS, MOST_SWEEPS))
    for temperature in np.geomspace(4, 0.2, sweeps):
        allowed = rng.exponential(temperature, len(rows)).tolist()
        for index in rng.permutation(len(rows)).tolist():
            sign, rise = signs[index], 0.0
            for tally, adds, weight in enters[index]:
                rise += weight * (1 - sign * adds * totals[tally])
            if rise <= allowed[index]:
                signs[index] = -sign
                for tally, adds, _ in enters[index]:
                    totals[tally] -= 2 * sign * adds
    return signs


def ordered(hands: Sequence[Sequence[Pair]], rng: np.random.Generator) -> list[list[Pair]]:
    """Each person's pairs, in the places where earlier people have met them least."""
    places: dict[Pair, list[int]] = defaultdict(list)
    orders = []
    for hand in hands:
        met = np.array([np.bincount(places[pair], minlength=len(hand)) for pair in hand])
        # A pair that has so far come early is nudged toward the end, and the reverse.
        lateness = np.linspace(-1, 1, len(hand))
        cost = met + 0.2 * np.outer(met @ lateness, lateness) + 0.1 * rng.random(met.shape)
        orders.append([hand[index] for index in linear_sum_assignment(cost.T)[1]])
        for place, pair in enumerate(orders[-1]):
            places[pair].append(place)
    return orders


def block_order(blocks: int, person: int) -> list[int]:
    """A row of a Latin square in which each block follows each other alike (Williams 1949)."""
    first = [(step + 1) // 2 * (1 if step % 2 else -1) for step in range(blocks)]
    row = [(place + person) % blocks for place in first]
    return row[::-1] if blocks % 2 and person // blocks % 2 else row
