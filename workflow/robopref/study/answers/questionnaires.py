"""questionnaires/: each person's ratings on a trust scale, or a ready trust score."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats
from robopref.core.errors import Findings, InputError, truncated_list
from robopref.core.ids import normalise_id
from robopref.study.answers.rows import Rows
from robopref.study.tables import Table, as_code, is_blank

TRUST = "trust"
RATING = ["participant", "question", "value", "least_trust", "most_trust"]
NO_QUESTION = re.compile(
    r"(?i)(.*[ _])?(age|alter|gender|sex|years?|duration|progress|finished|status|condition|group"
    r"|session|order|date|timestamp|total|sum|mean|average)([ _]\(.*\))?|(start|end|recorded)date"
)
SUMMARY = {"mean", "average", "avg", "total", "sum", "median", "stdev", "std", "mittelwert"}
BESIDE_A_SUMMARY = {"sd", "se", "min", "max", "n", "count", "standard deviation"}
NEUTRAL = ("neutral", "neither agree nor disagree", "neither disagree nor agree", "undecided")
AGREEMENT = {  # by the number of points on the scale: each word's distance from its middle
    5: {"strongly ": 2, "": 1, "somewhat ": 1},
    7: {"strongly ": 3, "": 2, "somewhat ": 1, "slightly ": 1},
}
LABELLED = re.compile(r"(-?[0-9]+) ?[-=:(] ?[^\W\d].*")  # such as 5 - Strongly agree


def read_ratings(
    table: Table, listed: Sequence[str], settings: Mapping[str, Any], findings: Findings
) -> pd.DataFrame:
    """A table's ratings, with the columns `RATING`, `file` and `line`. NaN is no answer.

    `listed` are the columns to score, if the settings say.
    """
    table = _in_numbers(_without_summaries(table, findings), settings)
    scales, rows, parts = _scales(table, listed, settings, findings), Rows(table, findings), []
    for question, ends in scales.items():
        values = _values(rows, question, min(ends), max(ends))
        cells = table["participant"], normalise_id(question), values, *ends
        parts.append(pd.DataFrame(dict(zip(RATING, cells, strict=True))).assign(line=table.lines))
    scored = [f"{name} (reversed)" if low > high else name for name, (low, high) in scales.items()]
    ends = next(iter(scales.values()))
    others = truncated_list(table.other_headings("participant", *scales))
    findings.understood.append(
        f"{table.name}: scored {truncated_list(scored, 20)} as trust, on a scale from "
        f"{min(ends):g} to {max(ends):g}.{f' Not used: {others}.' if others else ''}"
    )
    return pd.concat([part[rows.good] for part in parts]).assign(file=table.name)


def one_rating_each(tables: Sequence[pd.DataFrame], findings: Findings) -> pd.DataFrame:
    """All ratings, with the columns `RATING`. Files may split people or questions."""
    if not tables:
        return pd.DataFrame(columns=RATING)
    ratings = pd.concat(tables, ignore_index=True).drop_duplicates(RATING[:3])
    repeated = ratings.duplicated(RATING[:2], keep=False)
    ratings = ratings[~(repeated & ratings["value"].isna())]
    second = ratings.duplicated(RATING[:2])
    for row in ratings[second].drop_duplicates("participant").itertuples():
        what = f"gives a second, different answer to '{row.question}'"
        problem = InputError(f"{row.file}, line {row.line}", what, "Keep one row for each person.")
        findings.add(problem, row.participant)
    return ratings.loc[~second, RATING].reset_index(drop=True)


def _without_summaries(table: Table, findings: Findings) -> Table:
    names = [who.casefold().rstrip(":.") for who in table["participant"]]
    if SUMMARY.isdisjoint(names):
        return table
    summaries = SUMMARY | BESIDE_A_SUMMARY
    found = truncated_list(
        w for w in table["participant"] if w.casefold().rstrip(":.") in summaries
    )
    findings.notes.append(f"{table.name}: left out the rows {found}, which are no participants.")
    return table.take([row for row, name in enumerate(names) if name not in summaries])


def _in_numbers(table: Table, settings: Mapping[str, Any]) -> Table:
    """With numbers for the scale's words, and without percent signs."""
    low, high = settings["scale"] or (0, 100)
    words: dict[str, float] = {}
    if steps := AGREEMENT.get(high - low + 1):
        words = dict.fromkeys(NEUTRAL, (low + high) / 2)
        for word, sign in (("agree", 1), ("disagree", -1)):
            words |= {how + word: (low + high) / 2 + sign * step for how, step in steps.items()}
    words |= {as_code(word): number for word, number in settings["values"].items()}

    def number(cell: str) -> str:
        if as_code(cell) in words:
            return f"{words[as_code(cell)]:g}"
        labelled = LABELLED.fullmatch(cell)
        return labelled[1] if labelled else cell.removesuffix("%" * (high > 1)).strip()

    people, *columns = table.columns
    read = {cell: number(cell) for column in columns for cell in set(column)}
    return replace(table, columns=[people, *([read[cell] for cell in own] for own in columns)])


def _scales(
    table: Table, listed: Sequence[str], settings: Mapping[str, Any], findings: Findings
) -> dict[str, tuple[float, float]]:
    """For each column to score, the values that stand for the least and the most trust."""
    questions = [name for name in listed if name in table]
    if _has_ready_trust(table, questions, settings):
        values = table.numbers(TRUST, lambda *_: None)
        if max((value for value in values if not math.isnan(value)), default=100) <= 10:
            findings.notes.append(
                f"{table.name}: no trust is above 10, and it is read as out of 100. If it has "
                "another scale, set questionnaire.scale and questionnaire.reverse."
            )
        return {TRUST: (0, 100)}
    if settings["scale"] is None or settings["reverse"] is None:
        raise InputError(
            table.name,
            "cannot be scored without both questionnaire.scale and questionnaire.reverse",
            "Set them in study.yaml, like `scale: [0, 100]` and `reverse: [q3]` or `reverse: []`.",
        )
    low, high = settings["scale"]
    if low >= high:
        what = f"{low} is not below {high}"
        raise InputError("questionnaire.scale", what, "Write it as [min, max].")
    if listed and not questions:
        table[listed[0]]  # raises, naming the nearest column
    reverse = {table.heading(name) for name in settings["reverse"] if name in table}
    return {
        name: (high, low) if table.heading(name) in reverse else (low, high)
        for name in questions or _evident_questions(table, findings)
    }


def _has_ready_trust(table: Table, questions: Sequence[str], settings: Mapping[str, Any]) -> bool:
    """The settings win over a column called trust, unless its values are off their scale."""
    if TRUST not in table or any(normalise_id(name) != TRUST for name in questions):
        return False
    if settings["scale"] is None:
        return True
    (low, high), values = settings["scale"], np.array(table.numbers(TRUST, lambda *_: None))
    return bool(
        np.sum((values < low) | (values > high)) > np.sum((values >= low) & (values <= high))
    )


def _evident_questions(table: Table, findings: Findings) -> list[str]:
    """The columns of numbers, less those such as age. One that breaks a series is ambiguous."""
    cure = (
        "List the rated columns in questionnaire.items, and number words in questionnaire.values."
    )
    others = table.other_headings("participant")
    rated = table.without(*filter(NO_QUESTION.fullmatch, others))
    if not any(re.search(r"\d", "".join(set(cells))) for cells in rated.columns[1:]):
        raise InputError(table.name, "has no column of ratings", cure)
    questions = rated.numeric_headings("participant", findings)
    questions = [name for name in questions if not all(map(is_blank, table[name]))]
    stems = [re.sub(r"\d+.*", "#", name.casefold()) for name in questions]
    series = {stem for stem, number in Counter(stems).items() if number > 1}
    if series and (odd := [q for q, s in zip(questions, stems, strict=True) if s not in series]):
        what = f"has numbered questions, and {truncated_list(odd)} may be questions too or not"
        raise InputError(table.name, what, cure)
    return questions


def _values(rows: Rows, question: str, low: float, high: float) -> Floats:
    table, unreadable = rows.table, np.zeros(len(rows.table), bool)
    values = np.array(table.numbers(question, lambda row, _: unreadable.put(row, True)))
    bad, scale = unreadable | (values < low) | (values > high), f"from {low:g} to {high:g}"
    if bad.sum() > max(1, int(np.sum(~bad & ~np.isnan(values)))):
        raise InputError(
            table.name,
            f"column '{question}' does not hold ratings {scale}",
            "Correct questionnaire.scale, list the rated columns in questionnaire.items, or give "
            "words their numbers in questionnaire.values, like {Never: 1, Always: 5}.",
        )

    def problem(row: int) -> tuple[str, str]:
        if unreadable[row]:
            return f"'{question}' holds no number", "Correct it, or add it to questionnaire.values."
        return (
            f"{values[row]:g} in '{question}' is not {scale}",
            "Correct it, or questionnaire.scale.",
        )

    rows.refuse(bad, problem)
    return values
