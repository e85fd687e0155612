"""Choosing things that lie far apart."""

from collections.abc import Iterable

from robopref.core.arrays import Floats


def most_spread(gaps: Floats, first: Iterable[int], number: int) -> list[int]:
    """After the `first`, each time the one furthest from all that are chosen, by `gaps` (n, n)."""
    chosen = list(first)
    while len(chosen) < min(number, len(gaps)):
        nearest = gaps[chosen].min(axis=0)
        nearest[chosen] = -1
        chosen.append(int(nearest.argmax()))
    return chosen
