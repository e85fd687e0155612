"""Which pairs each person compares: connected within a person, and equally frequent overall."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, pairwise

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

Pair = tuple[int, int]  # the smaller number first

TRIES_TO_EVEN_OUT = 60  # exchanges tried for each person, once their pairs are connected
TRIES_TO_CONNECT = 20_000


def deal_pairs(items: int, people: int, each: int, rng: np.random.Generator) -> list[list[Pair]]:
    """`each` pairs for every person. Overall, no pair comes up twice more often than another.

    All pairs are dealt out in turn, as often as needed. People near one another in the list then
    exchange pairs, which leaves those counts as they are, until each person's pairs link as many
    items as they can, and show the items about equally often.
    """
    deck = chain.from_iterable(all_pairs(items, rng) for _ in range(people * each))
    hands = [list(islice(deck, each)) for _ in range(people)]
    flaws = [_flaws(hand, items) for hand in hands]
    for person in range(people if people > 1 else 0):
        for tried in range(TRIES_TO_CONNECT):
            gaps, unevenness = flaws[person]
            if not gaps and (not unevenness or tried >= TRIES_TO_EVEN_OUT):
                break
            other = (person + rng.choice([-1, 1]) * rng.geometric(0.4)) % people
            if other == person:
                continue
            mine, theirs = list(hands[person]), list(hands[other])
            given, taken = rng.integers(each, size=2)
            mine[given], theirs[taken] = theirs[taken], mine[given]
            own, others = _flaws(mine, items), _flaws(theirs, items)
            before = gaps + flaws[other][0], unevenness + flaws[other][1]
            after = own[0] + others[0], own[1] + others[1]
            spares_the_done = other > person or not others[0]
            if spares_the_done and (after[0] <= before[0] if gaps else after <= before):
                hands[person], hands[other], flaws[person], flaws[other] = mine, theirs, own, others
    return hands


def all_pairs(items: int, rng: np.random.Generator) -> Iterator[Pair]:
    """Every pair once, as paths or cycles that each visit all items (Walecki's construction)."""
    names, even = rng.permutation(items).tolist(), items - items % 2
    zigzag = [(step + 1) // 2 * (1 if step % 2 else -1) for step in range(even)]
    hub = names[even:]  # with an odd number of items, the last closes each path into a cycle
    for turn in range(even // 2):
        for a, b in pairwise([*hub, *(names[(turn + place) % even] for place in zigzag), *hub]):
            yield min(a, b), max(a, b)


def _flaws(hand: list[Pair], items: int) -> tuple[int, int]:
    """How many links and different pairs are missing, and how unevenly the items are shown."""
    shown = Counter(chain.from_iterable(hand))
    linked = DisjointSet(shown)
    for pair in hand:
        linked.merge(*pair)
    gaps = linked.n_subsets - 1 + max(0, min(items, len(hand) + 1) - len(shown))
    gaps += _unevenness(Counter(hand), items * (items - 1) // 2)
    return gaps, _unevenness(shown, items) if len(hand) >= items else 0


def _unevenness(counts: Counter[int] | Counter[Pair], kinds: int) -> int:
    """The sum of squared counts, less the least that it can be among so many kinds."""
    level, above = divmod(counts.total(), kinds)
    least = above * (level + 1) ** 2 + (kinds - above) * level**2
    return sum(number**2 for number in counts.values()) - least
