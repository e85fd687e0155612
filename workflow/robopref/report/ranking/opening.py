"""What is preferred, in the sentences of the report's opening."""

from collections.abc import Iterator, Sequence
from typing import Any

from robopref.core.errors import count
from robopref.ranking import names
from robopref.report.results import Results
from robopref.report.wording import Caution, Detail, every, p_value, people, quoted

MOST_COUNTED = 3  # items whose backers are counted
TALLIES = {
    names.CLEAR: "a clear favourite",
    names.OPEN: "some clear preferences but no single favourite",
    names.NONE: "no clear preference",
    names.TIE: "a tie",
    names.SEPARATE: "no one order of the items",
}


def what_is_preferred(results: Results) -> Iterator[str]:
    """The largest block in full, then the other blocks together. `other_favourites` lists them."""
    if not (blocks := list(results.leading("ranking/favourites").itertuples())):
        return
    largest = blocks[0]
    yield results.within(largest.block, _conclusion(largest))
    yield from map(Caution, _limits(largest))
    for evidence in _evidence(largest):
        yield Detail(results.within(largest.block, evidence))
    yield from _own_answers(results, largest)
    yield from map(Caution, _side(largest))
    yield from _other_blocks(blocks[1:])
    for row in results.rows("ranking/favourites", block=names.POOLED).itertuples():
        if list(results.leads.values()).count(row.feedback) > 1 and row.verdict != names.SEPARATE:
            text = _conclusion(row)
            text = f"Over all blocks that share items, {text[0].lower()}{text[1:]}"
            yield text if row.verdict in (names.CLEAR, names.OPEN) else Detail(text)


def other_favourites(results: Results) -> list[tuple[str, str, str]]:
    """For each further block with a clear preference: its name, its leader, and what that beats."""
    return [
        (
            row.block,
            row.item,
            "clearly preferred to all others"
            if row.verdict == names.CLEAR
            else f"clearly preferred to {row.beats} of the {row.items - 1} others",
        )
        for row in results.leading("ranking/favourites").iloc[1:].itertuples()
        if row.verdict in (names.CLEAR, names.OPEN)
    ]


def _conclusion(row: Any) -> str:
    item, rival = quoted(row.item), quoted(row.rival)
    match row.verdict, row.items:
        case names.SEPARATE, _:
            return (
                f"There is no overall favourite, because the {row.items:,} items fall into "
                f"{row.sets:,} separate sets that were never compared with each other."
            )
        case names.CLEAR, 2:
            return f"{item} is the favourite: it is chosen over {rival} {_share(row)}."
        case names.CLEAR, _:
            return (
                f"{item} is the favourite: it is clearly preferred to every other item, and is "
                f"chosen over its closest rival, {rival}, {_share(row)}."
            )
        case names.OPEN, _:
            return (
                f"There is no single favourite: {item} is clearly preferred to {row.beats:,} of "
                f"the other {row.items - 1:,} items. It has no clear lead "
                f"over {'the rest, such as ' * (row.items - row.beats > 2)}{rival}."
            )
        case names.TIE, _:
            return "There is no favourite: the items tie, with every pair split evenly."
        case _, 2:
            return (
                f"There is no clear favourite: {item} is chosen over {rival} {_share(row)}, "
                "which could be chance."
            )
    return "There is no favourite: no item is clearly preferred to any other."


def _share(row: Any) -> str:
    return f"{'an estimated ' * (row.basis == 'model')}{row.p_a:.0%} of the time"


def _evidence(row: Any) -> Iterator[str]:
    """The leader against its closest rival, unless only chance has picked that pair."""
    if row.clear_pairs or (row.items == 2 and row.verdict != names.TIE):
        adjusted = f", adjusted for {row.pairs:,} pairs" * (row.pairs > 1)
        yield (
            f"{quoted(row.item)} is chosen over {quoted(row.rival)} {_share(row)} (95% interval "
            f"{row.low:.0%} to {row.high:.0%}; {p_value(row.p_adjusted)}{adjusted})."
        )


def _limits(row: Any) -> Iterator[str]:
    if row.verdict == names.SEPARATE:
        clear = f"{row.clear_pairs:,}" if row.clear_pairs else "none"
        yield f"Within the sets, there is a clear preference in {clear} of the {row.pairs:,} pairs."
    if not row.clear_pairs and row.verdict != names.TIE and row.people < row.fewest_people:
        pairs = f"with {row.pairs:,} pairs to test, " * (row.pairs > 1)
        yield (
            "Too few took part for any preference to be clear: "
            f"{pairs}it takes {row.fewest_people} people or more."
        )


def _other_blocks(rows: Sequence[Any]) -> Iterator[str]:
    if not (others := [row.verdict for row in rows]):
        return
    tally = [f"{words} in {others.count(key)}" for key, words in TALLIES.items() if key in others]
    if len(tally) > 1:
        text = f"The {len(others)} other blocks show {', and '.join(tally)}."
    else:
        each = "any" if TALLIES[others[0]].startswith("no ") else "each"
        which = f"{each} of the {len(others)} other blocks" if others[1:] else "the other block"
        text = f"The answers show {TALLIES[others[0]]} in {which}."
    if small := sum(row.people < row.fewest_people for row in rows):
        where = f"{small} of them" if small < len(rows) else "them" if small > 1 else "it"
        text += f" Too few people took part in {where} for any preference to be clear."
    yield text


def _own_answers(results: Results, row: Any) -> Iterator[str]:
    """Left out where it would crown an item that only chance has put ahead."""
    standings = results.by_block("ranking/standings").get(row.block)
    by_chance = row.verdict == names.NONE and row.people >= row.fewest_people
    if standings is None or by_chance or row.verdict in (names.TIE, names.SEPARATE):
        return
    backed = standings[standings["first_for"] > 0].nlargest(MOST_COUNTED, "first_for")
    if backed.empty:
        return
    first, *later = backed.itertuples()
    counts = [f"{quoted(first.item)} comes first for {first.first_for:,} of {people(first.people)}"]
    counts += [f"{quoted(own.item)} for {own.first_for:,}" for own in later]
    yield f"By each person's own answers, {every(counts)}."


def _side(row: Any) -> Iterator[str]:
    if row.side_takers:
        yield (
            f"There is a side bias: {count(row.side_takers, 'participant')} always took the same "
            "side while the others answered at chance, so those answers count for no item."
        )
    if row.side_bias:
        yield (
            "There is a side bias: the order in which a pair is shown changes the answers "
            f"({p_value(row.side_p_value)}). These results allow for it."
        )
