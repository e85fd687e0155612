"""From tables in any layout to all the answers and ratings that they hold."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from robopref.core.errors import Findings, InputError, suggest, truncated_list
from robopref.core.ids import ANONYMOUS
from robopref.study.answers import layouts, loops
from robopref.study.answers.attention import read_attention
from robopref.study.answers.copies import doubt_if_doubled, joined, without_copies
from robopref.study.answers.exports import Export, unwrapped
from robopref.study.answers.questionnaires import one_rating_each, read_ratings
from robopref.study.answers.responses import ITEM_ROLES, read_answers
from robopref.study.answers.rows import Columns
from robopref.study.answers.surveys import PARTS, Surveys
from robopref.study.answers.unused import note_conditions, unused_headings
from robopref.study.checked import Attention
from robopref.study.participant_ids import ID_HEADINGS, id_heading, identified, with_people
from robopref.study.tables import Table, has_columns

MAYBE_AN_ID = re.compile(
    r"(?i)id|(partic|subj|respondent|prolific|worker|user|person).*|.*e-?mail.*|(full )?name"
)


class Answered(NamedTuple):
    """`answers` has the columns of the table of preferences that apply, with `file` and `line`."""

    answers: pd.DataFrame
    ratings: pd.DataFrame
    attention: Attention


@dataclass
class AnswerReader:
    """Takes a study's tables one after another, and then gives all that they hold."""

    settings: Mapping[str, Any]
    findings: Findings
    answers: list[tuple[str, Columns]] = field(default_factory=list)
    ratings: list[pd.DataFrame] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)  # each with the column `participant`
    headings: dict[str, None] = field(default_factory=dict)  # of all the tables
    schedule: Table | None = None  # what a survey's loop showed

    def __post_init__(self) -> None:
        within = self.settings["compare"]["within"]
        self.surveys = Surveys(self.settings["survey"], within, self.findings)
        self.named = self.settings["responses"]["columns"]
        self.named_ids = self.named["participant"], self.settings["survey"]["participant"]

    def heads_answers(self, cells: list[str]) -> bool:
        """Whether a row is the header of a table in responses/."""
        exported = self.surveys.is_header(cells) or loops.has_loops(cells)
        return exported or layouts.is_header(cells, self.named)

    def heads_ratings(self, cells: list[str]) -> bool:
        """Whether a row is the header of a table in questionnaires/."""
        names = (*filter(None, self.named_ids), *ID_HEADINGS)
        has_ids = sum(map(bool, cells)) > 1 and any(has_columns(cells, name) for name in names)
        return has_ids or self.surveys.is_header(cells)

    def add_answers(self, table: Table) -> None:
        """Take a table of responses/."""
        if loops.is_schedule(table) and not self.schedule:
            self.schedule = table
            self.findings.understood.append(f"{table.name}: a schedule, with no answers in it.")
            return
        export = self._unwrapped(table)
        looped = loops.has_loops(table.headings) and not layouts.is_header(
            table.headings, self.named
        )
        if self.surveys.is_header(table.headings) and not has_columns(table.headings, "item_a"):
            self._add_survey(export)
            if not (looped and self.schedule):
                return
        if looped:
            table = loops.with_pairs(export.table, self.schedule, self.named["choice"])
        else:
            table = layouts.one_pair_a_row(export.table, self.named)
        self.headings |= dict.fromkeys(table.headings)
        columns = layouts.columns_of(table, self.named)
        if not len(table):
            self.findings.notes.append(f"{table.name} has a header and no answers.")
        if heading := id_heading(table, *self.named_ids):
            items = [columns[role] for role in ITEM_ROLES if role in columns]
            table = identified(table, heading, self.findings, items, export.question(heading))
        else:
            table = self._anonymous(table, columns)
        doubt_if_doubled(table, self.findings)
        answers, remarks = read_answers(table, columns, self.settings, self.findings)
        if not heading and "rank" in columns:  # the pairs of one ranking are one person's
            people = self.surveys.names((table.name, number) for number in answers["ranking"])
            answers["participant"] = np.array(people, object)
        unused = unused_headings(table, columns.values(), self.settings)
        note_conditions(table, unused, answers, self.findings)
        roles = {"participant": heading} | columns if heading else columns
        used = (role if role == name else f"{name} as {role}" for role, name in roles.items())
        self._describe(table, [", ".join(used), *remarks], unused)
        self.answers.append((table.name, answers))
        self.tables.append(table)
        return

    def add_ratings(self, table: Table) -> None:
        """Take a table of questionnaires/."""
        export = self._unwrapped(table)
        if self.surveys.is_header(table.headings):
            return self._add_survey(export)
        heading = id_heading(export.table, *self.named_ids) or "participant"
        table = identified(export.table, heading, self.findings, question=export.question(heading))
        self.tables.append(table)
        return self._rate(table.without(*self.settings["screening"]["attention"]), ())

    def result(self) -> Answered:
        """All answers and ratings. Each column that a setting names must be in some table."""
        questionnaire, checks = (
            self.settings["questionnaire"],
            self.settings["screening"]["attention"],
        )
        asked = {
            "responses.columns": filter(None, self.named.values()),
            **{f"survey.{part}": self.settings["survey"][part] for part in PARTS},
            **{
                f"questionnaire.{key}": questionnaire[key] or ()
                for key in ("reverse", "items")
                if self.ratings
            },
            "screening.attention": checks,
        }
        headings = list(self.headings)
        for setting, names in asked.items() if headings or checks else ():
            for name in (name for name in names if not has_columns(headings, name)):
                cure = (
                    f"{suggest(name, headings)}Correct the setting, or add the export that has it."
                )
                self.findings.add(InputError(setting, f"the study has no column '{name}'", cure))
        return Answered(
            without_copies(joined(self.answers), self.findings),
            one_rating_each(self.ratings, self.findings),
            read_attention(self.tables, checks, self.findings),
        )

    def _unwrapped(self, table: Table) -> Export:
        wanted = [*self.surveys.columns, *self.named.values(), *self.named_ids]
        wanted += [*self.settings["screening"]["attention"], *self.settings["compare"]["within"]]
        export = unwrapped(table, list(filter(None, wanted)), self.findings)
        self.headings |= dict.fromkeys([*export.table.headings, *export.table.nth_headings()])
        return export

    def _anonymous(self, table: Table, columns: Mapping[str, str]) -> Table:
        if self.named["participant"]:
            table[self.named["participant"]]  # raises, naming the nearest column
        for heading in filter(MAYBE_AN_ID.fullmatch, table.without(*columns.values()).headings):
            cure = (
                "If it holds people's codes, name it in responses.columns.participant. If the "
                "answers are anonymous, remove it."
            )
            raise InputError(table.name, f"has a column '{heading}' but none 'participant'", cure)
        who = "each ranking is a person" if "rank" in columns else "its answers are anonymous"
        self.findings.notes.append(f"{table.name} has no participant column: {who}.")
        return with_people(table, [ANONYMOUS] * len(table))

    def _add_survey(self, export: Export) -> None:
        survey, table = self.settings["survey"], self.surveys.people(export)
        present = {part: [name for name in survey[part] if name in table] for part in PARTS}
        plain = {**self.settings, "responses": {"choice_values": {}, "scale": None}}
        for part, long in (("pairs", self.surveys.pairs), ("ranking", self.surveys.rankings)):
            if present[part]:
                rows = long(table)
                columns = layouts.columns_of(rows, dict.fromkeys(self.named))
                self.answers.append(
                    (table.name, read_answers(rows, columns, plain, self.findings)[0])
                )
        if present["questionnaire"]:
            self._rate(self.surveys.ratings(table), present["questionnaire"])
        self.tables.append(table)
        people = (
            f"{survey['participant']} as participant" if survey["participant"] else "a person a row"
        )
        used = (f"{truncated_list(names)} as {part}" for part, names in present.items() if names)
        self._describe(
            table, [people, *used], unused_headings(table, self.surveys.columns, self.settings)
        )

    def _describe(self, table: Table, used: Sequence[str], unused: Sequence[str]) -> None:
        rest = f" Not used: {truncated_list(unused, 12)}." if unused else ""
        self.findings.understood.append(f"{table.name}: read {'; '.join(used)}.{rest}")

    def _rate(self, table: Table, surveyed: Sequence[str]) -> None:
        settings = self.settings["questionnaire"]
        if len(table):
            listed = settings["items"] or surveyed
            self.ratings.append(read_ratings(table, listed, settings, self.findings))
