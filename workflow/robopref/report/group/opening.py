"""Who differs and how cohesive the group is, in the sentences of the report's opening."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from robopref.core.errors import truncated_list
from robopref.core.significance import LEVEL
from robopref.group import verdicts
from robopref.report.group.words import estimate, span
from robopref.report.results import Results
from robopref.report.wording import every, p_value

MOST_NAMED = 4


def who_differs(results: Results) -> Iterator[str]:
    """Whether tastes differ, and the teams and outliers, of one block; then the other blocks."""
    population = results.leading("group/population").dropna(subset="people")
    for row in _shown(population):
        if row.people < 2:
            return
        yield results.heading(row.block) + _difference(results, row, population["p_differ"].count())
        if row.outliers or row.p_differ_adjusted < LEVEL:
            yield _outliers(results.by_block("group/people")[row.block], row)
        if len(others := population[population["block"] != row.block].dropna(subset="p_differ")):
            differing = others.loc[others["p_differ_adjusted"] < LEVEL, "block"]
            blocks = "the other block" if len(others) == 1 else f"the {len(others)} other blocks"
            yield (
                f"Tastes also differ in {truncated_list(differing, MOST_NAMED)}."
                if len(differing)
                else f"There is no sign that they differ in {blocks}."
            )


def how_cohesive(results: Results) -> Iterator[str]:
    """How often people answer alike; then the paper's measures, unless their space fails."""
    population = results.leading("group/population")
    for row in _shown(population.dropna(subset="agreement")):
        interval = f" (95% interval {ends})" if (ends := span(row, "agreement", ".0%")) else ""
        text = f"Two people answer a pair alike {row.agreement:.0%} of the time{interval}"
        if not math.isnan(row.repeatability):
            text += f", and one person repeats their own answer {row.repeatability:.0%} of the time"
        yield f"{results.heading(row.block)}{text}; two coins would agree 50% of the time."
        others = population.loc[population["block"] != row.block, "agreement"].dropna()
        if len(others):
            ends = " to ".join(dict.fromkeys(f"{end:.0%}" for end in (others.min(), others.max())))
            blocks = "block" if len(others) == 1 else "blocks"
            yield f"In the other {blocks}, two people agree {ends} of the time."
        yield from _in_the_space(row)
        yield from _proposal(results, row.block)


def _shown(population: pd.DataFrame) -> Iterator[Any]:
    """The largest block in which tastes differ or, failing that, the largest."""
    differing = population[population["p_differ_adjusted"] < LEVEL]
    return iter(pd.concat([differing, population]).head(1).itertuples())


def _difference(results: Results, row: Any, blocks: int) -> str:
    test = p_value(row.p_differ_adjusted) + (
        f", adjusted for {blocks} blocks" if blocks > 1 else ""
    )
    if row.p_differ_adjusted >= LEVEL:
        return f"There is no sign that people's tastes differ beyond their own noise ({test})."
    text = (
        "No test can tell taste from noise here, which takes more answers from each person."
        if math.isnan(row.p_differ)
        else f"People's tastes differ by more than their own noise explains ({test})."
    )
    if len(teams := results.by_block("group/teams")[row.block]) == 1:
        return text if math.isnan(row.p_differ) else f"{text} No separate teams were found."
    sizes = every(f"{size:,}" for size in teams["people"])
    leaders = (f"{team.item} for the {team.people:,}" for team in teams.itertuples())
    if teams["people"].duplicated().any():
        leaders = (f"{team.item} for team {team.team}" for team in teams.itertuples())
    return (
        f"{text} They form {len(teams)} teams, of {sizes} people. In the lead are {every(leaders)}."
    )


def _outliers(people: pd.DataFrame, row: Any) -> str:
    apart = people[people["outlier"] == 1].sort_values("agreement", kind="stable")
    if apart.empty:
        return "No one person was found to stand apart."
    named = (f"{own.participant} ({own.agreement:.0%})" for own in apart.itertuples())
    return (
        f"{len(apart):,} of {row.people:,.0f} people {'stands' if len(apart) == 1 else 'stand'} "
        "apart by a taste of their own, and seldom answer as the others do: "
        f"{truncated_list(named, MOST_NAMED)}."
    )


def _in_the_space(row: Any) -> Iterator[str]:
    if math.isnan(row.alpha):
        return
    if row.verdict == verdicts.NOTHING:
        yield "The swarm paper's α is left out, since its map of the items explains nothing."
        return
    confirmed = row.verdict in (verdicts.PERSONAL, verdicts.SHARED)
    yield (
        "The swarm paper's α, the least scatter of people's ideal points on a map where the items' "
        f"scatter is 1, is {estimate(row, 'alpha')}"
    ) + ("." if confirmed else "; held-out answers do not confirm that map.")
    if rho := estimate(row, "trust_rho"):
        yield f"On it, a person's distance from the group and their trust correlate at {rho}."


def _proposal(results: Results, block: str) -> Iterator[str]:
    for row in results.by_block("group/proposal").get(block, pd.DataFrame()).itertuples():
        people = results.by_block("group/people")[block]
        certain, alike = (
            people[people["place"] == 1],
            people[people["place"].between(0, 1, "neither")],
        )
        members = [truncated_list(certain["participant"], 5)] if len(certain) else []
        if len(alike):
            members.append(
                f"any {alike['place'].sum():.0f} of {truncated_list(alike['participant'], 3)}"
            )
        yield (
            f"The {row.people:,.0f} who answered most alike are {', with '.join(members)}: their "
            f"orders correlate at {row.likeness:.2f}, everyone's at {row.cohort_likeness:.2f}."
        ) + f" Their answers put {row.item} first." * bool(row.item)
