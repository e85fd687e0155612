"""responses/: pairwise answers from any number of files, with nobody counted twice."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from robopref.core.errors import Findings, InputError, count, suggest, truncated_list
from robopref.core.ids import ANONYMOUS, DEFAULT_BLOCK, normalise_id, person
from robopref.study.tables import Table, is_blank

TIE = "tie"
LONG_ENOUGH_TO_BE_A_COPY = 20  # anonymous files shorter than this can agree by chance


class Answer(NamedTuple):
    """One row of a responses file. `p_a` is NaN for an unanswered question."""

    participant: str
    block: str
    item_a: str
    item_b: str
    p_a: float
    file: str
    line: int


def read_responses(tables: Sequence[Table], findings: Findings) -> pd.DataFrame:
    """All answers, as a table with the columns of `Answer`."""
    by_person: dict[str, dict[str, list[Answer]]] = defaultdict(lambda: defaultdict(list))
    for table in tables:
        with findings.collecting():
            for answer in _read_answers(table, findings):
                by_person[answer.participant][table.name].append(answer)
    answers = _without_copies(by_person, findings)
    return pd.DataFrame(answers, columns=Answer._fields).astype({"p_a": float, "line": int})


def _read_answers(table: Table, findings: Findings) -> list[Answer]:
    people = _people(table, findings)
    blocks = table["block"] if any(table.get("block")) else [DEFAULT_BLOCK] * len(table)
    choices = table.get("choice") if "p_a" in table else table["choice"]
    stated = [math.nan] * len(table)
    if "p_a" in table:
        stated = table.numbers("p_a", lambda row, problem: findings.add(problem, people[row]))

    answers, with_itself = [], 0
    rows = zip(people, blocks, table["item_a"], table["item_b"], choices, stated, strict=True)
    for row, (who, block, a, b, choice, p_a) in enumerate(rows):
        try:
            if not (a and b and block) or (not who and "participant" in table):
                cure = "Fill in the participant, the block and both items in every row."
                raise InputError(table.place(row), "has an empty cell", cure)
            if a.casefold() == b.casefold():
                with_itself += 1
                continue
            p_a = _probability(table, row, a, b, choice, p_a)
            answers.append(Answer(who, block, a, b, p_a, table.name, table.lines[row]))
        except InputError as problem:
            findings.add(problem, who)
    if with_itself:
        rows_left_out = count(with_itself, "row")
        findings.notes.append(
            f"{table.name}: left out {rows_left_out} with one item on both sides."
        )
    if not len(table):
        findings.notes.append(f"{table.name} has a header and no answers.")
    return answers


def _people(table: Table, findings: Findings) -> list[str]:
    if "participant" in table:
        tidied = {cell: person(cell) for cell in set(table["participant"])}
        return [tidied[cell] for cell in table["participant"]]
    for heading in table.headings:
        if (
            heading.casefold().startswith(("partic", "subj", "respondent"))
            or normalise_id(heading) == "id"
        ):
            cure = "Call it 'participant', or remove it if the answers are anonymous."
            raise InputError(table.name, f"has a column '{heading}' but none 'participant'", cure)
    findings.notes.append(f"{table.name} has no participant column: its answers are anonymous.")
    return [ANONYMOUS] * len(table)


def _probability(table: Table, row: int, a: str, b: str, choice: str, stated: float) -> float:
    """The probability that `a` is preferred, from the row's `p_a` or else from its `choice`."""
    chosen = {TIE: 0.5, a.casefold(): 1.0, b.casefold(): 0.0}.get(choice.casefold(), math.nan)
    if math.isnan(chosen) and not is_blank(choice):
        cure = f"{suggest(choice, [a, b, TIE])}Write one of the two, '{TIE}', or nothing."
        raise InputError(
            table.place(row), f"the choice '{choice}' is neither '{a}' nor '{b}'", cure
        )
    if stated < 0 or stated > 1:
        raise InputError(table.place(row), f"p_a is {stated:g}", "Give a probability from 0 to 1.")
    if (stated - 0.5) * (chosen - 0.5) < 0:
        raise InputError(table.place(row), "p_a contradicts the choice", "Correct one of the two.")
    return chosen if math.isnan(stated) else stated


def _without_copies(
    by_person: dict[str, dict[str, list[Answer]]], findings: Findings
) -> list[Answer]:
    """Drop a person's answers in one file where another file has them all, as in a newer export."""
    kept: list[Answer] = []
    people = Counter(name for files in by_person.values() for name in files)
    copies, repeats = defaultdict(list), defaultdict(list)
    for who, files in by_person.items():
        fullest = sorted(files, key=lambda name: (-len(_content(files[name])), -people[name]))
        originals: list[str] = []
        for name in fullest:
            if copied := [o for o in originals if _is_copy(files[name], files[o])]:
                copies[name, copied[0]].append(who or "anonymous")
                continue
            if shared := [o for o in originals if _pairs(files[name]) & _pairs(files[o])]:
                repeats[name, shared[0]].append(who or "anonymous")
            originals.append(name)
        kept += [answer for name in files if name in originals for answer in files[name]]
    findings.notes += [
        f"{name} repeats answers that are in {other}; they count once "
        f"(participants: {truncated_list(who)})."
        for (name, other), who in copies.items()
    ]
    findings.notes += [
        f"{name} and {other} answer some of the same pairs, and both count (participants: "
        f"{truncated_list(who)}). Remove one if it is another export of the same answers."
        for (name, other), who in repeats.items()
    ]
    return kept


def _is_copy(answers: list[Answer], fuller: list[Answer]) -> bool:
    some_of, all_of = _content(answers), _content(fuller)
    if answers[0].participant == ANONYMOUS:
        return len(some_of) >= LONG_ENOUGH_TO_BE_A_COPY and some_of == all_of[: len(some_of)]
    return Counter(some_of) <= Counter(all_of)


def _content(answers: list[Answer]) -> list[tuple[str, str, str, float]]:
    return [
        (answer.block.casefold(), answer.item_a.casefold(), answer.item_b.casefold(), answer.p_a)
        for answer in answers
        if not math.isnan(answer.p_a)
    ]


def _pairs(answers: list[Answer]) -> set[tuple[str, frozenset[str]]]:
    return {(block, frozenset((a, b))) for block, a, b, _ in _content(answers)}
