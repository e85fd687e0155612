"""The group analysis, in sentences. None reports on a space that explains nothing."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from robopref.core.errors import count, truncated_list
from robopref.group import verdicts
from robopref.report.group.space import drawn_blocks
from robopref.report.group.words import PREDICTORS, VERDICTS, by_verdict, estimate, span
from robopref.report.results import Results
from robopref.report.wording import every

MOST_IN_FULL = 4  # blocks whose failed test is spelt out
STATES = VERDICTS | {verdicts.WEAK: "is weakly supported", verdicts.UNTESTED: "is untested"}
WARNINGS = {
    verdicts.NOTHING: (
        "the space explains nothing that held-out answers can show, since shuffled item positions "
        "predict them about as well. Its centres, distinctiveness, cohesion and teams are not "
        "findings; the preference graphs do not depend on it"
    ),
    verdicts.WEAK: (
        "the space is only weakly supported. It beats the average shuffle of the items' positions, "
        "but not every one"
    ),
    verdicts.SHARED: (
        "the space fits what people share, but their own centres predict no better than the "
        "population's ranking, so the differences between them may be noise"
    ),
    verdicts.UNTESTED: (
        "the space could not be tested, which takes four items and named people with two answers "
        "each. What is measured in it may mean nothing"
    ),
}


def caveats(results: Results) -> Iterator[str]:
    """What a reader must know before looking at the figures."""
    population, spaces = results.leading("group/population"), results["group/blocks"]
    for verdict, warning in WARNINGS.items():
        if blocks := list(population.loc[population["verdict"] == verdict, "block"]):
            in_full = verdict == verdicts.NOTHING and len(blocks) <= MOST_IN_FULL
            scores = [f" {results.heading(b)}{_scores(results, b)}" for b in blocks if in_full]
            yield _about(results, blocks, warning) + "".join(scores)
    shares = results.leading("group/validation")
    better = shares[(shares["predictor"] == verdicts.LEARNT) & (shares["lead_high"] < 0)]
    if len(better):
        advice = (
            "a space learnt from the answers predicts clearly better: set group.space to learnt"
        )
        yield _about(results, better["block"], advice)
    if undrawn := len(population) - len(drawn_blocks(results)):
        yield f"Only the best-supported blocks are mapped; the tables hold {undrawn} more."
    if len(learnt := spaces[spaces["source"] == verdicts.LEARNT]):
        fitted = (
            "the space is learnt from these same answers, and α and the spread take it as given"
        )
        yield _about(results, learnt["block"], fitted)
    for note, names in spaces.groupby("note", sort=False)["block"]:
        if note:
            yield _about(results, names, note)


def who_differs(results: Results) -> Iterator[str]:
    """The most distinctive people of the best-supported block, and how far that can be believed."""
    population = by_verdict(results.leading("group/population").dropna(subset="people"))
    for row in population.head(1).itertuples():
        if row.verdict == verdicts.NOTHING:
            scores = f" {_scores(results, row.block)}" if len(population) == 1 else ""
            yield _unknown(population) + scores
            return
        table = results.by_block("group/people")[row.block]
        apart = table[table["distinctiveness"] > 0]
        furthest = ", ".join(
            f"{row.participant} ({row.distinctiveness:.2f})"
            for row in apart.nlargest(3, "distinctiveness").itertuples()
        )
        text = (
            f"{len(apart):,} of {len(table):,} people stand apart from the group's reference point"
        )
        text += (
            f", and furthest {'are' if len(apart) > 1 else 'is'} {furthest}." if furthest else "."
        )
        if rho := estimate(row, "trust_rho"):
            text += f" Distinctiveness and trust have a rank correlation of {rho}."
        yield results.heading(row.block) + text
        if row.verdict == verdicts.UNTESTED:
            yield "The space could not be tested."
        else:
            noise = " So the differences may be noise." * (row.verdict != verdicts.PERSONAL)
            yield _scores(results, row.block, verdicts.RANKING) + noise
    if len(others := population.iloc[1:]):
        tally = others.groupby("verdict", sort=False).size()
        found = every(f"{STATES[verdict]} in {number}" for verdict, number in tally.items())
        blocks = count(len(others), "other block")
        if len(tally) == 1:
            yield f"In the {blocks}, the space {STATES[tally.index[0]]}."
        else:
            yield f"Of the {blocks}, the space {found}."


def how_cohesive(results: Results) -> Iterator[str]:
    """How widely the best-supported block's people scatter, and which teams they form."""
    population = by_verdict(results.leading("group/population").dropna(subset="alpha"))
    for row in population.head(1).itertuples():
        if row.verdict == verdicts.NOTHING:
            yield _unknown(population)
            return
        if math.isnan(row.spread):
            text = "The answers fix no estimate of how far people's ideal points deviate."
        else:
            text = (
                f"People's ideal points deviate by {row.spread:.2f} (95% interval "
                f"{span(row, 'spread')}), where the items' own scatter is 1."
            )
        text += f" The paper's α is {estimate(row, 'alpha')}."
        if row.verdict in (verdicts.WEAK, verdicts.UNTESTED):
            text += " The space behind these is not confirmed."
        yield " ".join([results.heading(row.block) + text, *_teams(results, row.block)])


def _about(results: Results, blocks: Any, text: str) -> str:
    """A sentence, which names its blocks if the study has several."""
    return (
        f"{truncated_list(blocks, 4)}: {text}."
        if len(results.leads) > 1
        else f"{text[0].upper()}{text[1:]}."
    )


def _unknown(population: pd.DataFrame) -> str:
    where = f"in all {len(population)} blocks, " * (len(population) > 1)
    return f"This cannot be said: {where}the space explains nothing that held-out answers can show."


def _scores(results: Results, block: str, *only: str) -> str:
    """The held-out score of the space in use, which comes first, against all or `only` some."""
    used, *others = results.by_block("group/validation")[block].itertuples()
    others = [row for row in others if row.predictor in only or not only]
    rest = ", ".join(f"{row.share:.0%} for {PREDICTORS[row.predictor]}" for row in others)
    interval = f" (95% interval {ends})" if (ends := span(used, "share", ".0%")) else ""
    return (
        f"{PREDICTORS[used.predictor].capitalize()} predict {used.share:.0%}{interval} of "
        f"{count(int(used.answers), 'held-out answer')}, against {rest}."
    )


def _teams(results: Results, block: str) -> Iterator[str]:
    if (teams := results.by_block("group/teams").get(block)) is None:
        return
    people = results.by_block("group/people")[block]
    if len(teams) == 1:
        yield "The answers show no separate teams."
    else:
        tastes = truncated_list(f"{row.people:,.0f} for {row.item}" for row in teams.itertuples())
        sure = people["team_probability"].mean()
        yield f"They form {len(teams)} teams ({tastes}), on average {sure:.0%} sure of each member."
    for row in results.by_block("group/proposal").get(block, pd.DataFrame()).itertuples():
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
            f"The most cohesive {row.people:,.0f} are {', with '.join(members)}: their orders "
            f"correlate at {row.likeness:.2f}, everyone's at {row.cohort_likeness:.2f}."
        )
        if row.item:
            yield f"They prefer {row.item} most, which wins {row.wins:.0%} of its comparisons."
