"""The group analysis, in tables."""

from collections.abc import Iterator
from itertools import chain

import pandas as pd

from robopref.core.errors import truncated_list
from robopref.core.methods import SWARM_PAPER
from robopref.report.group.space import mapped
from robopref.report.group.words import PREDICTORS, REGIONS, VERDICTS, with_estimates
from robopref.report.listing import Listing, folded, listing
from robopref.report.results import Results

KEYS = {"block": "Block", "feedback": "Feedback"}


def group_tables(results: Results) -> Iterator[Listing]:
    """What needs no map: agreement, the teams and each person."""
    yield from agreement_tables(results)
    yield from folded(chain(team_tables(results), people_tables(results)))


def map_tables(results: Results) -> Iterator[Listing]:
    """Cohesion on each block's map, and behind it the maps and the people on them."""
    yield from cohesion_tables(results)
    for tables in (space_tables, paper_tables, place_tables):
        yield from folded(tables(results))


def space_tables(results: Results) -> Iterator[Listing]:
    """Each block's space, and how well it predicts."""
    yield from listing(
        "The map of each block",
        "group/blocks.tsv",
        results["group/blocks"],
        block="Block",
        source="Made from",
        method="Method",
        dimensions="Dimensions|.0f",
        variance_kept="Variance kept|.0%",
        note="Note",
    )
    shares = with_estimates(results["group/validation"], share=".0%", lead="+.0%")
    yield from listing(
        "Withheld answers, with 95% intervals",
        "group/validation.tsv",
        shares.replace({"predictor": PREDICTORS}),
        **KEYS,
        predictor="Predicted by",
        answers="Answers|,.0f",
        share="Right|s",
        lead="Lead of the map in use|s",
    )


def agreement_tables(results: Results) -> Iterator[Listing]:
    """How alike people answer in each block, by its leading feedback."""
    yield from listing(
        "How alike people answer, with 95% intervals",
        "group/population.tsv",
        with_estimates(
            results.leading("group/population").dropna(subset="people"), agreement=".0%"
        ),
        block="Block",
        people="People|,.0f",
        agreement="Two people agree|s",
        repeatability="One repeats their answer|.0%",
        p_differ_adjusted="Do tastes differ? Adjusted p|p",
        teams="Teams|.0f",
        outliers="People who stand apart|.0f",
    )


def cohesion_tables(results: Results) -> Iterator[Listing]:
    """Each block's cohesion on its map."""
    worded = with_estimates(mapped(results), alpha=".2f", spread=".2f", trust_rho=".2f")
    yield from listing(
        "How widely ideal points scatter, with 95% intervals",
        "group/population.tsv",
        worded.replace({"verdict": VERDICTS}),
        block="Block",
        verdict="The map",
        alpha="α|s",
        spread="Spread|s",
        trust_rho="Distinctiveness with trust, ρ|s",
    )


def paper_tables(results: Results) -> Iterator[Listing]:
    """The swarm paper's two tables."""
    table, file = results["group/population"].query("verdict != ''"), "group/population.tsv"
    in_alphas = table["centre_gap"] / table["alpha"].where(table["alpha"] > 0)
    yield from listing(
        f"The mean against the majority's Chebyshev centre (as Table I of {SWARM_PAPER})",
        file,
        table.assign(mean=_points(table, "x"), centre=_points(table, "centre_x"), ratio=in_alphas),
        **KEYS,
        mean="Mean|s",
        centre="Chebyshev centre|s",
        centre_gap="Distance|.2f",
        ratio="Distance / α|.2f",
        cycles="Majority cycles|.0f",
        violation="Slabs' violation|.2f",
        sharing="People at the reference|,.0f",
    )
    yield from listing(
        f"Ideal points within α and 2α of the mean (as Table II of {SWARM_PAPER})",
        file,
        table.dropna(subset="within_alpha"),
        **KEYS,
        bounded="People with a bounded region|,.0f",
        within_alpha="Within α|.0%",
        expected_within_alpha="Expected within α|.0%",
        within_2alpha="Within 2α|.0%",
        expected_within_2alpha="Expected within 2α|.0%",
    )


def team_tables(results: Results) -> Iterator[Listing]:
    """The teams that were found, and the one proposed."""
    taste = {"item": "Prefers most", "wins": "Its wins|.0%", "trust": "Mean trust|.0f"}
    teams = results.leading("group/teams")
    yield from listing(
        "Teams",
        "group/teams.tsv",
        _with_few_ties(teams),
        block="Block",
        team="Team|.0f",
        people="People|,.0f",
        **taste,
    )
    yield from listing(
        "The most cohesive team",
        "group/proposal.tsv",
        _with_few_ties(results.leading("group/proposal")),
        block="Block",
        people="People|,.0f",
        likeness="Likeness|.2f",
        cohort_likeness="Everyone's likeness|.2f",
        **taste,
    )


def place_tables(results: Results) -> Iterator[Listing]:
    """EEG against buttons, and each person's place."""
    patterns = {"same_order": ".0%", "same_order_others": ".0%", "gap": ".2f", "gap_others": ".2f"}
    yield from listing(
        "Ideal points from EEG against those from buttons, with 95% intervals",
        "group/agreement_summary.tsv",
        with_estimates(results["group/agreement_summary"], **patterns),
        feedback="Feedback",
        people="People|,.0f",
        same_order="Pairs ordered alike|s",
        same_order_others="With others' buttons|s",
        gap="Distance|s",
        gap_others="To others' buttons|s",
    )
    people = results.leading("group/people").dropna(subset="distinctiveness")
    yield from listing(
        "Each person on the map, from the most distinctive",
        "group/people.tsv",
        people.sort_values("distinctiveness", ascending=False).replace({"region": REGIONS}),
        participant="Participant",
        block="Block",
        distinctiveness="Distinctiveness|.2f",
        region="Region",
        radius="Radius of its largest circle|.2f",
        violation="Contradiction|.2f",
        cycles="Cycles in their answers|.0f",
    )


def people_tables(results: Results) -> Iterator[Listing]:
    """Each person's agreement with the others, and their trust."""
    people = results.leading("group/people")
    yield from listing(
        "Each person, from those who agree least with the others",
        "group/people.tsv",
        people.sort_values("agreement", kind="stable").assign(
            outlier=lambda rows: rows["outlier"].map({1: "yes"})
        ),
        participant="Participant",
        block="Block",
        agreement="Agrees with the others|.0%",
        outlier="Stands apart",
        team="Team|.0f",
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


def _with_few_ties(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(item=[truncated_list(i.split(" = "), 3, " = ") for i in table["item"]])


def _points(table: pd.DataFrame, name: str) -> list[str]:
    """The columns `name1`, `name2`, ... as text."""
    rows = table.filter(regex=rf"^{name}\d+$").to_numpy(float)
    return [", ".join(f"{value:z.2f}" for value in row if pd.notna(value)) for row in rows]
