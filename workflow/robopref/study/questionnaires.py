"""questionnaires/: each person's ratings on a trust scale, or a ready trust score."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from robopref.core.errors import Findings, InputError
from robopref.core.ids import normalise_id, person
from robopref.study.tables import Table

TRUST = "trust"


class Rating(NamedTuple):
    """One cell of a questionnaire, with the ends of its scale. NaN is an unanswered question."""

    participant: str
    question: str
    value: float
    least_trust: float
    most_trust: float


def read_questionnaires(
    tables: Sequence[Table], settings: Mapping[str, Any], findings: Findings
) -> pd.DataFrame:
    """All ratings, as a table with the columns of `Rating`. Files may split people or questions."""
    ratings: dict[tuple[str, str], Rating] = {}
    for table in tables:
        with findings.collecting():
            for row, rating in _ratings(table, settings, findings):
                key = rating.participant, rating.question
                if key not in ratings or math.isnan(ratings[key].value):
                    ratings[key] = rating
                elif abs(ratings[key].value - rating.value) > 0:
                    what = f"gives a second, different answer to '{rating.question}'"
                    problem = InputError(table.place(row), what, "Keep one row for each person.")
                    findings.add(problem, rating.participant)
    scored = [table for table in tables if TRUST not in table]
    for setting in ("reverse", "items"):
        for question in settings[setting] or []:
            if scored and not any(question in t for t in scored):
                with findings.collecting():
                    scored[0][question]  # raises, naming the nearest column
    return pd.DataFrame(list(ratings.values()), columns=Rating._fields)


def _ratings(
    table: Table, settings: Mapping[str, Any], findings: Findings
) -> Iterator[tuple[int, Rating]]:
    table = replace(
        table, columns=[[c.removesuffix("%").strip() for c in own] for own in table.columns]
    )
    people = [person(cell) for cell in table["participant"]]
    if "" in people:
        raise InputError(table.place(people.index("")), "names no participant", "Fill it in.")
    for question, ends in _scales(table, settings, findings).items():
        faults: dict[int, InputError] = {}
        values = table.numbers(question, faults.__setitem__)
        for row, value in enumerate(values):
            if value < min(ends) or value > max(ends):
                what = f"{value:g} in '{question}' is not from {min(ends):g} to {max(ends):g}"
                faults[row] = InputError(
                    table.place(row), what, "Correct it, or questionnaire.scale."
                )
        if len(faults) > max(1, len(table) / 2) or (faults and all(map(math.isnan, values))):
            raise InputError(
                table.name,
                f"column '{question}' does not hold ratings from {min(ends):g} to {max(ends):g}",
                "Correct questionnaire.scale, or list the rated columns in questionnaire.items.",
            )
        for row, who in enumerate(people):
            if row in faults:
                findings.add(faults[row], who)
            else:
                yield row, Rating(who, normalise_id(question), values[row], *ends)


def _scales(
    table: Table, settings: Mapping[str, Any], findings: Findings
) -> dict[str, tuple[float, float]]:
    """For each column to score, the values that stand for the least and the most trust."""
    if TRUST in table:
        return {TRUST: (0, 100)}
    if settings["scale"] is None or settings["reverse"] is None:
        raise InputError(
            table.name,
            "cannot be scored without both questionnaire.scale and questionnaire.reverse",
            "Set them in study.yaml, like `scale: [0, 100]` and `reverse: [q3]` or `reverse: []`.",
        )
    low, high = settings["scale"]
    if low >= high:
        raise InputError(
            "questionnaire.scale", f"{low} is not below {high}", "Write it as [min, max]."
        )
    forward = table.other_headings("participant", *settings["reverse"])
    unlisted = table.other_headings(*settings["items"]) if settings["items"] else []
    return {
        question: (low, high) if question in forward else (high, low)
        for question in table.numeric_headings("participant", findings)
        if question not in unlisted
    }
