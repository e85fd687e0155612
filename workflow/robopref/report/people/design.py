"""What was studied, in the first sentences of the report."""

from collections.abc import Iterator

from robopref.core.errors import count
from robopref.core.ids import natural
from robopref.core.status import included
from robopref.report.results import Results
from robopref.report.style import labels
from robopref.report.wording import people, quoted, some

MOST_NAMED = 6
FROM_EEG = ", and their choices were decoded from EEG"
SOURCES = {"answer": "", "button": ", by pressing buttons"}


def what_was_studied(results: Results) -> Iterator[str]:
    """Who compared what or, without any items, whose EEG was recorded."""
    if results.leads:
        yield comparisons_made(results)
        yield from _terms(results)
        return
    quality = results["decoding/quality"]
    if len(quality := quality[quality["participant"].isin(included(results["participants"]))]):
        trials = count(int(quality["statements"].sum()), "trial")
        yield (
            f"The EEG of {people(len(quality))} was recorded in {trials}, to find whether it shows "
            "when they agree and when they disagree."
        )
        yield "The trials name no items, so there are no preferences to rank."


def comparisons_made(results: Results) -> str:
    """A sentence for each set of blocks whose choices were recorded alike."""
    sources: dict[str, list[str]] = {}
    for block, feedback in results.leads.items():
        sources.setdefault(SOURCES.get(feedback, FROM_EEG), []).append(block)
    parts = [_compared(results, blocks) + source for source, blocks in sources.items()]
    return " ".join(f"{part[0].upper()}{part[1:]}." for part in parts)


def _compared(results: Results, blocks: list[str]) -> str:
    scores, firsts = (
        table[table["block"].isin(blocks)]
        for table in map(results.leading, ("ranking/population", "ranking/first_choices"))
    )
    who = people(firsts["participant"].nunique()) if len(firsts) else "anonymous respondents"
    other = "other " * (next(iter(results.leads)) not in blocks)
    where = f"{len(blocks):,} {other}blocks" if blocks[1:] else f"the block {quoted(blocks[0])}"
    comparisons = count(int(scores.drop_duplicates("block")["n"].sum()), "comparison")
    return (
        f"in {where}, " * (len(results.leads) > 1)
        + f"{who} compared {count(scores['item'].nunique(), 'item')} two at a time ({comparisons})"
    )


def _terms(results: Results) -> Iterator[str]:
    largest, *others = results.leads
    items = sorted(results.by_block("ranking/population")[largest]["item"], key=natural)
    names = some(map(quoted, labels(items, 60).values()), MOST_NAMED)
    if others:
        yield (
            "A block is a set of items that are compared with each other. Those of the largest, "
            f"{quoted(largest)}, are {names}."
        )
    else:
        yield f"The items are {names}."
