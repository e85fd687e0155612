"""The group analysis, in tables."""

from collections.abc import Iterator

import pandas as pd

from robopref.report.group.words import PREDICTORS, VERDICTS, with_estimates
from robopref.report.listing import Listing, folded, listing
from robopref.report.results import Results

KEYS = {"block": "Block", "feedback": "Feedback"}


def group_tables(results: Results) -> Iterator[Listing]:
    """Cohesion, and behind it the teams, the spaces and each person."""
    yield from cohesion_tables(results)
    for tables in (team_tables, space_tables, paper_tables, people_tables):
        yield from folded(tables(results))


def space_tables(results: Results) -> Iterator[Listing]:
    """Each block's space, and how well it predicts."""
    yield from listing(
        "The space of each block",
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
        "Held-out answers, with 95% intervals",
        "group/validation.tsv",
        shares.replace({"predictor": PREDICTORS}),
        **KEYS,
        predictor="Predicted by",
        answers="Answers|,.0f",
        share="Right|s",
        lead="Lead of the space in use|s",
    )


def cohesion_tables(results: Results) -> Iterator[Listing]:
    """Each block's cohesion, from its leading feedback."""
    table, file = results.leading("group/population"), "group/population.tsv"
    worded = with_estimates(table, agreement=".0%", alpha=".2f", spread=".2f", trust_rho=".2f")
    yield from listing(
        "Cohesion, with 95% intervals",
        file,
        worded.replace({"verdict": VERDICTS}),
        block="Block",
        people="People|,.0f",
        agreement="Two people agree|s",
        repeatability="One repeats themselves|.0%",
        p_differ="Tastes differ, p|.2g",
        teams="Teams|.0f",
        outliers="Outliers|.0f",
        verdict="The space",
        alpha="α|s",
        spread="Spread|s",
        trust_rho="ρ with trust|s",
    )


def paper_tables(results: Results) -> Iterator[Listing]:
    """The swarm paper's two tables."""
    table, file = results["group/population"].query("verdict != ''"), "group/population.tsv"
    in_alphas = table["centre_gap"] / table["alpha"].where(table["alpha"] > 0)
    yield from listing(
        "The mean against the population's Chebyshev centre (swarm paper, Table I)",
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
        "Centres within α and 2α of the mean (swarm paper, Table II)",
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
        teams.assign(centre=_points(teams, "x")),
        block="Block",
        team="Team|.0f",
        people="People|,.0f",
        centre="Centre|s",
        deviation="Deviation|.2f",
        **taste,
    )
    yield from listing(
        "The most cohesive team",
        "group/proposal.tsv",
        results.leading("group/proposal"),
        block="Block",
        people="People|,.0f",
        likeness="Likeness|.2f",
        cohort_likeness="Everyone's likeness|.2f",
        **taste,
    )


def people_tables(results: Results) -> Iterator[Listing]:
    """EEG against buttons, and each person."""
    patterns = {"same_order": ".0%", "same_order_others": ".0%", "gap": ".2f", "gap_others": ".2f"}
    yield from listing(
        "Centres from EEG against centres from buttons, with 95% intervals",
        "group/agreement_summary.tsv",
        with_estimates(results["group/agreement_summary"], **patterns),
        feedback="Feedback",
        people="People|,.0f",
        same_order="Pairs ordered alike|s",
        same_order_others="With others' buttons|s",
        gap="Distance|s",
        gap_others="To others' buttons|s",
    )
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
        outlier="Outlier",
        region="Region",
        distinctiveness="Distinctiveness|.2f",
        radius="Radius|.2f",
        violation="Violation|.2f",
        cycles="Cycles|.0f",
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


def _points(table: pd.DataFrame, name: str) -> list[str]:
    """The columns `name1`, `name2`, ... as text."""
    rows = table.filter(regex=rf"^{name}\d+$").to_numpy(float)
    return [", ".join(f"{value:z.2f}" for value in row if pd.notna(value)) for row in rows]
