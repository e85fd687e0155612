"""What is preferred, in the sentences of the report's opening."""

from collections.abc import Iterator
from typing import Any

from robopref.core.errors import count
from robopref.ranking import names
from robopref.report.results import Results
from robopref.report.style import FEEDBACK
from robopref.report.wording import every, p_value

MOST_COUNTED = 3  # items whose backers are counted
TALLIES = {
    names.CLEAR: "a clear favourite in",
    names.OPEN: "a partial order without a single favourite in",
    names.NONE: "no clear preference in",
    names.TIE: "a tie in",
    names.SEPARATE: "no one order of the items in",
}


def what_is_preferred(results: Results) -> Iterator[str]:
    """The largest block in full, then the other blocks together. `other_favourites` lists them."""
    if not (blocks := list(results.leading("ranking/favourites").itertuples())):
        return
    yield results.heading(blocks[0].block) + _conclusion(blocks[0])
    if counted := _own_answers(results, blocks[0]):
        yield counted
    yield from _side(blocks[0])
    if others := [row.verdict for row in blocks[1:]]:
        tally = [f"{words} {others.count(key)}" for key, words in TALLIES.items() if key in others]
        if len(tally) > 1:
            yield f"Of the {len(others)} other blocks, there is {every(tally)}."
        else:
            each = "any" if TALLIES[others[0]].startswith("no ") else "each"
            which = f"{each} of the {len(others)} other blocks"
            yield f"There is {TALLIES[others[0]]} {which if others[1:] else 'the other block'}."
        if small := sum(row.people < row.fewest_people for row in blocks[1:]):
            yield f"In {small} of those, too few people took part for any preference to be clear."
    for row in results.rows("ranking/favourites", block=names.POOLED).itertuples():
        if list(results.leads.values()).count(row.feedback) > 1 and row.verdict != names.SEPARATE:
            heading = f"Pooled over the blocks that share items ({FEEDBACK[row.feedback]})"
            yield f"{heading}: {_conclusion(row)}"


def other_favourites(results: Results) -> list[tuple[str, str, str]]:
    """For each further block with a clear preference: its name, its leader, and what that beats."""
    return [
        (
            row.block,
            row.item,
            "all others"
            if row.verdict == names.CLEAR
            else f"{row.beats} of {row.items - 1} others",
        )
        for row in results.leading("ranking/favourites").iloc[1:].itertuples()
        if row.verdict in (names.CLEAR, names.OPEN)
    ]


def _conclusion(row: Any) -> str:
    if row.verdict == names.SEPARATE:
        within = f"no pair shows a clear preference.{_too_few(row)}"
        if row.clear_pairs:
            clear = f"{row.clear_pairs:,} of {count(row.pairs, 'pair')}"
            within = f"there is a clear preference in {clear}, as where {_contrast(row)}."
        return (
            f"These answers alone put the {row.items:,} items in no one order: they fall into "
            f"{row.sets:,} separate sets that were never compared with each other. Within the "
            f"sets, {within}"
        )
    if row.verdict == names.CLEAR and row.items == 2:
        return f"There is a clear favourite: {_contrast(row)}."
    if row.verdict == names.CLEAR:
        return (
            f"{row.item} is the favourite, clearly preferred to each of the other "
            f"{row.items - 1:,} items. Its closest rival is {row.rival}: {_contrast(row)}."
        )
    if row.verdict == names.OPEN:
        return (
            f"There is no single favourite. {row.item} is clearly preferred to {row.beats:,} of "
            f"the other {row.items - 1:,} items, but not to {row.rival}: {_contrast(row)}."
        )
    if row.verdict == names.TIE:
        return "There is no favourite: the items tie, with every pair split evenly."
    if row.items == 2:
        return f"There is no clear favourite: {_contrast(row)}.{_too_few(row)}"
    return f"There is no favourite: no item is clearly preferred to any other.{_too_few(row)}"


def _contrast(row: Any) -> str:
    test = f"95% interval {row.low:.0%} to {row.high:.0%}; {p_value(row.p_adjusted)}"
    test += f", adjusted for {row.pairs:,} pairs" * (row.pairs > 1)
    if row.p_a == 0.5:
        return f"{row.item} and {row.rival} tie at 50% each ({test})"
    share = f"{'an estimated ' * (row.basis == 'model')}{row.p_a:.0%}"
    return f"{row.item} is chosen over {row.rival} {share} of the time ({test})"


def _too_few(row: Any) -> str:
    if row.people >= row.fewest_people:
        return ""
    pairs = f"with {row.pairs:,} pairs to test, " * (row.pairs > 1)
    return f" Too few took part to show one: {pairs}it takes {row.fewest_people} people or more."


def _own_answers(results: Results, row: Any) -> str:
    """Left out where it would crown an item that only chance has put ahead."""
    standings = results.by_block("ranking/standings").get(row.block)
    by_chance = row.verdict == names.NONE and row.people >= row.fewest_people
    if standings is None or by_chance or row.verdict in (names.TIE, names.SEPARATE):
        return ""
    backed = standings[standings["first_for"] > 0].nlargest(MOST_COUNTED, "first_for")
    counts = [f"{own.item} for {own.first_for:,}" for own in backed.itertuples()]
    if not counts:
        return ""
    people = standings["people"].iloc[0]
    rest = people - backed["first_for"].sum()
    return (
        f"Counting only each person's own answers, the item that wins most is {every(counts)} of "
        f"the {count(people, 'participant')}"
    ) + (f"; for the other {rest:,} it is another item, or several tie." if rest else ".")


def _side(row: Any) -> Iterator[str]:
    if row.side_takers:
        yield (
            f"There is a side bias: {count(row.side_takers, 'participant')} always took the same "
            "side while the others answered at chance, so those answers count for no item."
        )
    if row.side_bias:
        yield (
            f"There is a side bias: the order of a pair changes its answers "
            f"({p_value(row.side_p_value)}). The figures above allow for it."
        )
