"""A survey tool's export, with one row a person, as ordinary tables of answers and ratings.

Only the columns that the `survey` setting names leave this module. Names, addresses and places
stay in the export: they reach neither the results nor any message.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from robopref.core.errors import Findings, InputError, count, truncated_list
from robopref.core.ids import DEFAULT_BLOCK, normalise_id
from robopref.study.responses import TIE
from robopref.study.tables import Table, has_columns

NOT_A_RESPONSE = {  # Qualtrics marks previews, tests and spam by word or by code
    "Status": ("survey preview", "survey test", "spam", "preview spam", "1", "2", "8", "9"),
    "DistributionChannel": ("preview", "test"),
}
UNANSWERED = ("n/a", "-99")  # the second is Qualtrics' code for a question seen and skipped
PERSONAL_HEADING = re.compile(r"(?i)e-?mail|(?<!user)name|ip ?addr|latitude|longitude|phone")
PERSONAL_VALUE = re.compile(r"\S+@\S+\.\S+|(\d{1,3}\.){3}\d{1,3}")


@dataclass
class Surveys:
    """Converts a study's exports, one after another, as the `survey` setting describes them."""

    settings: Mapping[str, Any]
    findings: Findings
    seen: Counter[tuple[str, ...]] = field(default_factory=Counter)  # rows of earlier exports

    @property
    def columns(self) -> list[str]:
        """The columns that are asked for."""
        return [*self.settings["pairs"], *self.settings["questionnaire"]]

    def is_header(self, cells: list[str]) -> bool:
        """Whether a row is an export's header."""
        codes = _codes(cells, self.columns)
        return any(has_columns(codes, column) for column in self.columns)

    def convert(self, export: Table) -> tuple[list[Table], list[Table]]:
        """The export's table of answers and its table of ratings, where it has their columns."""
        export = _without_extra_headers(export, self.settings)
        asked = {
            part: {column: export[column] for column in self.settings[part]}
            for part in ("pairs", "questionnaire")
            if any(column in export for column in self.settings[part])
        }
        asked = {
            part: {c: _cleaned(cells) for c, cells in own.items()} for part, own in asked.items()
        }
        rows = self._responses(export, [cells for own in asked.values() for cells in own.values()])
        people = self._people(export, rows)
        answers, ratings = [], []
        if "pairs" in asked:
            answers.append(self._answers(export, people, asked["pairs"]))
        if rated := asked.get("questionnaire"):
            columns = [
                [*people.values()],
                *([cells[row] for row in people] for cells in rated.values()),
            ]
            lines = [export.lines[row] for row in people]
            ratings.append(
                Table(export.name, ["participant", *rated], columns, lines, export.separator)
            )
        return answers, ratings

    def _responses(self, export: Table, asked: Sequence[list[str]]) -> list[int]:
        """The rows that are real, new and not empty. The others are counted."""
        marks = {
            name: export[name]
            for name in NOT_A_RESPONSE
            if _is_qualtrics(export) and name in export
        }
        earlier, kept, left_out = self.seen.copy(), [], Counter[str]()
        for row, cells in enumerate(zip(*export.columns, strict=True)):
            if any(
                normalise_id(column[row]) in NOT_A_RESPONSE[name] for name, column in marks.items()
            ):
                left_out["preview"] += 1
            elif not any(column[row] for column in asked):
                left_out["empty response"] += 1
            elif earlier[cells]:
                earlier[cells] -= 1
                left_out["already counted response"] += 1
            else:
                self.seen[cells] += 1
                kept.append(row)
        if left_out:
            counts = truncated_list(count(number, what) for what, number in left_out.items())
            self.findings.notes.append(f"{export.name}: left out {counts}.")
        return kept

    def _people(self, export: Table, rows: Sequence[int]) -> dict[int, str]:
        if not (column := self.settings["participant"]):
            first = self.seen.total() - len(rows) + 1
            return {row: f"respondent-{number}" for number, row in enumerate(rows, first)}
        ids = export[column]
        if PERSONAL_HEADING.search(column) or any(
            PERSONAL_VALUE.fullmatch(ids[row]) for row in rows
        ):
            what = f"the column '{column}' holds personal details, which must not reach the results"
            cure = "Name a column of codes in survey.participant, or leave that setting out."
            raise InputError(export.name, what, cure)
        return {row: ids[row] for row in rows}

    def _answers(
        self, export: Table, people: Mapping[int, str], asked: Mapping[str, list[str]]
    ) -> Table:
        rows, lines, block = [], [], self.settings["block"] or DEFAULT_BLOCK
        for column, cells in asked.items():
            meaning = {
                _value(value): item for value, item in self.settings["pairs"][column].items()
            }
            items = list(
                {normalise_id(i): i for i in meaning.values() if normalise_id(i) != TIE}.values()
            )
            if len(items) != 2:
                what = f"names {count(len(items), 'item')}"
                raise InputError(
                    f"survey.pairs, {column}", what, f"Name two, and '{TIE}' for neither."
                )
            given = [row for row in people if cells[row]]
            unknown = [row for row in given if _value(cells[row]) not in meaning]
            for row in unknown:
                what = f"the answer in column '{column}' is none of {truncated_list(meaning)}"
                problem = InputError(export.place(row), what, "Give it a meaning in survey.pairs.")
                if len(unknown) > 1:  # no one person's slip
                    raise problem
                self.findings.add(problem, people[row])
            rows += [
                (who, block, *items, meaning.get(_value(cells[row]), ""))
                for row, who in people.items()
            ]
            lines += [export.lines[row] for row in people]
        headings = ["participant", "block", "item_a", "item_b", "choice"]
        return Table(export.name, headings, [[row[i] for row in rows] for i in range(5)], lines)


def _without_extra_headers(export: Table, settings: Mapping[str, Any]) -> Table:
    """Under its headings Qualtrics has a row of questions, and then may have one of import IDs."""
    wanted = [*settings["pairs"], *settings["questionnaire"], settings["participant"] or ""]
    headings, top = _codes(export.headings, wanted), [column[:2] for column in export.columns]
    skip = 0
    if imports := [
        r for cells in top for r, cell in enumerate(cells) if re.match("{.ImportId", cell)
    ]:
        skip = max(imports) + 1
    elif headings[:2] == ["V1", "V2"] and len(export):  # the legacy layout names these one row down
        skip = 1
        named = zip(headings, top, strict=True)
        headings = [c[0] if re.fullmatch(r"V\d+", h) and h not in wanted else h for h, c in named]
    elif _is_qualtrics(export) and len(export) and not export["ResponseId"][0].startswith("R_"):
        skip = 1  # its workbooks have no import IDs
    columns = [column[skip:] for column in export.columns]
    return replace(export, headings=headings, columns=columns, lines=export.lines[skip:])


def _is_qualtrics(export: Table) -> bool:
    return all(name in export for name in ("ResponseId", "Status", "StartDate"))


def _codes(headings: Sequence[str], wanted: Sequence[str]) -> list[str]:
    """LimeSurvey's `code[part]. Question` as `code[part]`, unless it is asked for in full."""
    whole = set(map(normalise_id, wanted))
    return [
        h if normalise_id(h) in whole else re.sub(r"^([\w\[\]#]+)\. .*", r"\1", h) for h in headings
    ]


def _cleaned(cells: list[str]) -> list[str]:
    return ["" if cell.casefold() in UNANSWERED else cell for cell in cells]


def _value(cell: str) -> str:
    return normalise_id(cell).removesuffix(".0")
