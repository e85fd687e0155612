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
from robopref.report.wording import Detail, every, p_value, people, quoted, some

MOST_NAMED = 4
CONFIRMED = (verdicts.PERSONAL, verdicts.SHARED)


def who_differs(results: Results) -> Iterator[str]:
    """Whether tastes differ, and the teams and outliers, of one block; then the other blocks."""
    population = results.leading("group/population").dropna(subset="people")
    for row in _shown(population):
        if row.people < 2:
            return
        teams = results.by_block("group/teams")[row.block]
        yield results.within(row.block, _difference(row, teams))
        yield from _favourites(teams)
        if row.outliers or row.p_differ_adjusted < LEVEL:
            yield _outliers(results.by_block("group/people")[row.block], row)
        if not math.isnan(row.p_differ):
            blocks = population["p_differ"].count()
            test = p_value(row.p_differ_adjusted) + f", adjusted for {blocks} blocks" * int(
                blocks > 1
            )
            text = f"The test of whether everyone shares one order of the items gives {test}."
            yield Detail(results.within(row.block, text))
        if len(others := population[population["block"] != row.block].dropna(subset="p_differ")):
            differing = others.loc[others["p_differ_adjusted"] < LEVEL, "block"]
            which = "the other block" if len(others) == 1 else f"the {len(others)} other blocks"
            yield (
                f"Tastes also differ in {some(map(quoted, differing), MOST_NAMED)}."
                if len(differing)
                else Detail(f"There is no sign that tastes differ in {which}.")
            )


def how_cohesive(results: Results) -> Iterator[str]:
    """How often people answer alike."""
    population = results.leading("group/population")
    for row in _shown(population.dropna(subset="agreement")):
        text = (
            f"Two people choose the same item of a pair {row.agreement:.0%} of the time, where "
            "tossing coins would give 50%."
        )
        yield results.within(row.block, text)
        if not math.isnan(row.repeatability):
            yield f"Asked twice, a person answers alike {row.repeatability:.0%} of the time."
        if ends := span(row, "agreement", ".0%"):
            text = f"Two people agree {row.agreement:.0%} of the time (95% interval {ends})."
            yield Detail(results.within(row.block, text))
        if len(others := population.loc[population["block"] != row.block, "agreement"].dropna()):
            ends = " to ".join(dict.fromkeys(f"{end:.0%}" for end in (others.min(), others.max())))
            blocks = "block" if len(others) == 1 else "blocks"
            yield Detail(f"In the other {blocks}, two people agree {ends} of the time.")
        yield from _proposal(results, row.block)


def on_the_map(results: Results) -> Iterator[str]:
    """How trust goes with taste, and the swarm paper's α, unless the map that they need fails."""
    population = results.leading("group/population").dropna(subset="alpha")
    for row in _shown(population[population["verdict"] != verdicts.NOTHING]):
        if not math.isnan(row.trust_rho):
            yield results.within(row.block, _trust(row))
            rho = estimate(row, "trust_rho")
            yield Detail(f"The rank correlation of distinctiveness with trust is {rho}.")
        text = f"The scatter of people's ideal points, α, is {estimate(row, 'alpha')} map units."
        doubt = " Withheld answers do not confirm that map." * (row.verdict not in CONFIRMED)
        yield Detail(results.within(row.block, text) + doubt + " Brackets hold 95% intervals.")


def _shown(population: pd.DataFrame) -> Iterator[Any]:
    """The largest block in which tastes differ or, failing that, the largest."""
    differing = population[population["p_differ_adjusted"] < LEVEL]
    return iter(pd.concat([differing, population]).head(1).itertuples())


def _difference(row: Any, teams: pd.DataFrame) -> str:
    if row.p_differ_adjusted >= LEVEL:
        return "There is no sign that people's tastes differ: they disagree no more than by chance."
    if len(teams) > 1:
        sizes = every(f"{size:,}" for size in teams["people"])
        return f"People fall into {len(teams)} teams with different tastes, of {sizes} people."
    if math.isnan(row.p_differ):
        return "Each person gave too few answers to tell differences in taste from chance."
    return "People's tastes differ by more than chance, but they form no separate teams (camps)."


def _favourites(teams: pd.DataFrame) -> Iterator[str]:
    """Of the teams that have a single one."""
    alike = teams["people"].duplicated().any()
    leaders = [
        f"{quoted(team.item)} in "
        + (f"team {team.team}" if alike else f"the team of {team.people:,}")
        for team in teams.itertuples()
        if _is_single(team.item)
    ]
    if len(teams) > 1 and leaders:
        yield f"The leading item is {every(leaders)}."


def _is_single(item: str) -> bool:
    return bool(item) and " = " not in item


def _outliers(everyone: pd.DataFrame, row: Any) -> str:
    apart = everyone[everyone["outlier"] == 1].sort_values("agreement", kind="stable")
    if apart.empty:
        return Detail("No one person was found to stand apart from the others.")
    return (
        f"{len(apart):,} of {people(row.people)} {'stands' if len(apart) == 1 else 'stand'} apart, "
        "with consistent answers that are unlike the others': "
        f"{some(apart['participant'], MOST_NAMED)}."
    )


def _trust(row: Any) -> str:
    if row.verdict != verdicts.PERSONAL:
        return "This cannot be said, because the map of tastes that it needs is not confirmed."
    if row.trust_rho_high < 0 or row.trust_rho_low > 0:
        side = "less" if row.trust_rho < 0 else "more"
        return f"People whose taste is further from the group's tend to report {side} trust."
    return "There is no clear link between how unusual a person's taste is and how much they trust."


def _proposal(results: Results, block: str) -> Iterator[str]:
    for row in results.by_block("group/proposal").get(block, pd.DataFrame()).itertuples():
        everyone = results.by_block("group/people")[block]
        certain = everyone[everyone["place"] == 1]
        alike = everyone[everyone["place"].between(0, 1, "neither")]
        members = [truncated_list(certain["participant"], 5)] if len(certain) else []
        if len(alike):
            names = truncated_list(alike["participant"], 3)
            members.append(f"any {alike['place'].sum():.0f} of {names}")
        yield f"The {people(row.people)} who answered most alike are {', with '.join(members)}."
        yield Detail(
            f"The orders of the {people(row.people)} who answered most alike correlate at "
            f"{row.likeness:.2f}, and everyone's at {row.cohort_likeness:.2f}."
            + f" Their answers put {quoted(row.item)} first."
            * _is_single(row.item)
        )
