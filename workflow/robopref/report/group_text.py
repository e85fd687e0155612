"""The group analysis, in sentences and tables."""

import math
from collections.abc import Iterator

from robopref.problems import some
from robopref.report.listing import Listing, listing
from robopref.report.results import Results


def caveats(results: Results) -> Iterator[str]:
    """What a reader must know before looking at the figures."""
    for note, blocks in results["group/blocks"].groupby("note", sort=False)["block"]:
        if note:
            yield f"{some(blocks)}: {note}."


def who_differs(results: Results) -> Iterator[str]:
    """Each block's most distinctive people."""
    for block, table in results.by_block("group/people").items():
        apart = table[table["distinctiveness"] > 0].sort_values(
            "distinctiveness", ascending=False, kind="stable"
        )
        furthest = ", ".join(
            f"{row.participant} ({row.distinctiveness:.2f})" for row in apart.head(3).itertuples()
        )
        sentence = f"{len(apart):,} of {len(table):,} stand apart from the group's reference point"
        sentence += f", furthest {furthest}." if furthest else "."
        if unfitted := (table["region"] == "inconsistent").sum():
            sentence += f" For {unfitted:,}, no point of the space fits all their answers."
        yield results.heading(block) + sentence


def how_cohesive(results: Results) -> Iterator[str]:
    """How widely each block's people scatter."""
    for row in results.leading("group/population").dropna(subset="alpha").itertuples():
        sentence = f"People's ideal points deviate by at least α = {row.alpha:.2f}"
        sentence += (
            ", and the answers fix no estimate"
            if math.isnan(row.spread)
            else f", and by an estimated {row.spread:.2f}"
        )
        yield results.heading(row.block) + sentence + " (the items' own scatter is 1)."


def group_tables(results: Results) -> Iterator[Listing]:
    """The spaces, the population's cohesion, and each person."""
    yield from listing(
        "The space of each block",
        "group/blocks.tsv",
        results["group/blocks"],
        block="Block",
        source="Made from",
        dimensions="Dimensions|.0f",
        variance_kept="Variance kept|.0%",
        note="Note",
    )
    yield from listing(
        "Cohesion",
        "group/population.tsv",
        results["group/population"],
        block="Block",
        feedback="Feedback",
        alpha="α|.2f",
        spread="Spread|.2f",
        violation="Violation|.2f",
        people="People|,.0f",
        sharing="At the reference|,.0f",
        within_alpha="Within α|.0%",
        within_2alpha="Within 2α|.0%",
    )
    people = results.leading("group/people").sort_values(
        "distinctiveness", ascending=False, kind="stable"
    )
    yield from listing(
        "Each person, the most distinctive first",
        "group/people.tsv",
        people,
        participant="Participant",
        block="Block",
        region="Region",
        distinctiveness="Distinctiveness|.2f",
        radius="Radius|.2f",
        violation="Violation|.2f",
        cycles="Cycles|.0f",
        trust="Trust|.0f",
    )
    yield from listing(
        "Trust scores",
        "group/trust.tsv",
        results["group/trust"],
        participant="Participant",
        trust="Trust (0 to 100)|.1f",
        answered="Answered|,",
        unanswered="Unanswered|,",
    )
