"""The schedule: one row for each comparison of each participant, in the order of showing."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from robopref.core.errors import InputError, count
from robopref.design.balance import Tally, balanced_signs, block_order, ordered
from robopref.design.pairs import Pair, deal_pairs

Item = TypeVar("Item", int, tuple[str, str])

MOST_ROWS = 200_000
FIRM, SOFT = 3.0, 0.5  # weights: the first kind of balance is kept where the two conflict


@dataclass(frozen=True)
class Comparison:
    """`item_a` is shown first or on the left. A statement claims that `better` is the better."""

    participant: str
    block: str
    comparison: int  # from 1, through all of the participant's blocks
    item_a: str
    item_b: str
    better: str
    repeat_of: int  # the comparison that this one asks again with its sides exchanged, or 0


def make_schedule(
    candidates: Mapping[str, Sequence[str]], design: Mapping[str, int], seed: int
) -> list[Comparison]:
    """The comparisons among each block's candidates. `design` is the setting of that name."""
    _check(candidates, design)
    people, each = design["participants"], design["comparisons"]
    rng, blocks = np.random.default_rng(seed), list(candidates)
    plans = {block: _block_plan(len(items), design, rng) for block, items in candidates.items()}
    rows = []
    for person in range(people):
        who, number = f"p{person + 1:02}", 0
        for block in (blocks[index] for index in block_order(len(blocks), person)):
            for place, pair in enumerate(plans[block][person]):
                number += 1
                item_a, item_b = (candidates[block][item] for item in pair)
                repeat_of = number - each if place >= each else 0
                rows.append(Comparison(who, block, number, item_a, item_b, item_a, repeat_of))
    claims = balanced_signs([_claiming_first(row) for row in rows], rng)
    return [
        row if sign > 0 else replace(row, better=row.item_b)
        for row, sign in zip(rows, claims, strict=True)
    ]


def _block_plan(
    items: int, design: Mapping[str, int], rng: np.random.Generator
) -> list[list[Pair]]:
    """Each person's pairs, in their order and with their sides."""
    hands = ordered(deal_pairs(items, design["participants"], design["comparisons"], rng), rng)
    tallies = [_favouring(a, b, who) for who, hand in enumerate(hands) for a, b in hand]
    sides = iter(balanced_signs(tallies, rng))
    shown = [[(a, b) if next(sides) > 0 else (b, a) for a, b in hand] for hand in hands]
    return [hand + [(b, a) for a, b in hand[: design["repeats"]]] for hand in shown]


def _claiming_first(row: Comparison) -> list[Tally]:
    """What changes when the statement claims `item_a`."""
    who, block = row.participant, row.block
    positions = [("first", who), ("first", who, block)]
    items = _favouring((block, row.item_a), (block, row.item_b), who)
    return [*items, *((key, 1, FIRM) for key in positions), ("first", 1, SOFT)]


def _favouring(a: Item, b: Item, who: Hashable) -> list[Tally]:
    """What changes when `a` and not `b` is put on the left, or is claimed to be better."""
    pair = ("pair", min(a, b), max(a, b)), 1 if a < b else -1, FIRM
    items: list[Tally] = [(("item", a), 1, SOFT), (("item", b), -1, SOFT)]
    return [pair, *items, (("own", who, a), 1, SOFT), (("own", who, b), -1, SOFT)]


def _check(candidates: Mapping[str, Sequence[str]], design: Mapping[str, int]) -> None:
    people, each, repeats = design["participants"], design["comparisons"], design["repeats"]
    if repeats > each:
        what = f"{count(repeats, 'repeat')} are more than the {count(each, 'comparison')}"
        raise InputError("design.repeats", what, "Lower it, or raise design.comparisons.")
    if (rows := people * (each + repeats) * len(candidates)) > MOST_ROWS:
        what = f"asks for {rows:,} comparisons in all, and the limit is {MOST_ROWS:,}"
        raise InputError("design", what, "Lower design.participants or design.comparisons.")
    for block, items in candidates.items():
        if people * each < len(items) - 1:
            what = f"{count(people * each, 'comparison')} cannot link its {len(items)} items"
            cure = "Raise design.participants or design.comparisons."
            raise InputError(f"Block '{block}'", what, cure)
