"""A survey tool's export, with one row a person, as ordinary tables of answers and ratings.

Only the columns that the settings name are used. Names, addresses and places stay in the export:
they reach neither the results nor any message.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from robopref.core.errors import Findings, InputError, count, truncated_list
from robopref.core.ids import DEFAULT_BLOCK, normalise_id
from robopref.study.answers.choices import TIE
from robopref.study.answers.exports import Export, numbered, question_codes, response_keys
from robopref.study.participant_ids import identified, with_people
from robopref.study.tables import Table, as_code, has_columns, is_blank

SKIPPED = "-99"  # Qualtrics' code for a question that was seen and not answered
PARTS = ("pairs", "ranking", "questionnaire")


@dataclass
class Surveys:
    """Converts a study's exports, one after another, as the `survey` setting describes them."""

    settings: Mapping[str, Any]
    conditions: Sequence[str]  # the factors of `compare.within`
    findings: Findings
    respondents: dict[tuple[object, ...], str] = field(default_factory=dict)  # those without IDs

    @property
    def columns(self) -> list[str]:
        """The columns that are asked for."""
        return [column for part in PARTS for column in self.settings[part]]

    def is_header(self, cells: list[str]) -> bool:
        """Whether a row is an export's header."""
        codes = question_codes(cells, self.columns)
        return any(has_columns(codes, column) for column in self.columns)

    def people(self, export: Export) -> Table:
        """The responses that are not empty, with one row a person and the column `participant`."""
        table = export.table
        asked = [column for column in self.columns if column in table]
        given = zip(*(self._given(table, column) for column in asked), strict=True)
        filled = [row for row, cells in enumerate(given) if any(cells)]
        if empty := len(table) - len(filled):
            self.findings.notes.append(f"{table.name}: left out {count(empty, 'empty response')}.")
        table = table.take(filled)
        if heading := self.settings["participant"]:
            question = export.question(heading)
            return self._once_each(identified(table, heading, self.findings, question=question))
        keys = response_keys(table)
        if keys is None and not all(any(c in table for c in self.settings[p]) for p in self._parts):
            what = "holds one part of the survey, and nothing to match its rows with the others by"
            raise InputError(table.name, what, "Name a column of codes in survey.participant.")
        people = self.names(keys or numbered(list(zip(*table.columns, strict=True))))
        return self._once_each(with_people(table, people))

    def names(self, keys: Iterable[tuple[object, ...]]) -> list[str]:
        """An ID for each of the people who have none, which is the same for the same key."""
        known = self.respondents
        return [known.setdefault(key, f"respondent-{len(known) + 1}") for key in keys]

    def pairs(self, table: Table) -> Table:
        """A row for each answer to the columns of `survey.pairs`."""
        rows: list[int] = []
        cells: dict[str, list[str]] = {"item_a": [], "item_b": [], "choice": []}
        for column in (column for column in self.settings["pairs"] if column in table):
            meaning = {as_code(cell): item for cell, item in self.settings["pairs"][column].items()}
            given = self._given(table, column)
            chosen = {cell: meaning.get(as_code(cell)) for cell in set(given) if cell}
            known = [row for row, cell in enumerate(given) if chosen.get(cell)]
            unknown = [row for row, cell in enumerate(given) if cell and not chosen[cell]]
            for row in unknown:
                what = f"the answer in column '{column}' is none of {truncated_list(meaning)}"
                cure = "Correct it, or give it a meaning in survey.pairs."
                if len(unknown) > max(1, len(known)):  # no one person's slip
                    raise InputError(table.place(row), what, cure)
                self.findings.add(
                    InputError(table.place(row), what, cure), table["participant"][row]
                )
            for side, item in zip(("item_a", "item_b"), _two_items(column, meaning), strict=True):
                cells[side] += [item] * len(known)
            cells["choice"] += [str(chosen[given[row]]) for row in known]
            rows += known
        return self._long(table, rows, cells)

    def rankings(self, table: Table) -> Table:
        """A row for each rank in the columns of `survey.ranking`."""
        ranked = {c: item for c, item in self.settings["ranking"].items() if c in table}
        cells = {
            "item": [item for item in ranked.values() for _ in table.lines],
            "rank": [cell for column in ranked for cell in self._given(table, column)],
            "trial": ["1"] * len(table) * len(ranked),
        }
        return self._long(table, list(range(len(table))) * len(ranked), cells)

    def ratings(self, table: Table) -> Table:
        """Only the columns of `survey.questionnaire`."""
        rated = [column for column in self.settings["questionnaire"] if column in table]
        columns = [table["participant"], *(self._given(table, column) for column in rated)]
        return replace(table, headings=["participant", *rated], columns=columns)

    @property
    def _parts(self) -> list[str]:
        return [part for part in PARTS if self.settings[part]]

    def _given(self, table: Table, column: str) -> list[str]:
        """The column's cells, empty where the question was not answered."""
        meant, cells = set(map(as_code, self.settings["pairs"].get(column, ()))), table[column]
        blank = {c for c in set(cells) if is_blank(c) or as_code(c) == SKIPPED}
        blank = {cell for cell in blank if as_code(cell) not in meant}
        return ["" if cell in blank else cell for cell in cells]

    def _long(self, table: Table, rows: list[int], cells: Mapping[str, list[str]]) -> Table:
        shared = {name: table[name] for name in ("participant", *self.conditions) if name in table}
        columns = {name: [column[row] for row in rows] for name, column in shared.items()}
        columns |= {"block": [self.settings["block"] or DEFAULT_BLOCK] * len(rows), **cells}
        lines = [table.lines[row] for row in rows]
        return Table(table.name, list(columns), list(columns.values()), lines, table.separator)

    def _once_each(self, table: Table) -> Table:
        """A row that comes again counts once. Two different rows under one ID fail that person."""
        keys = [table[name] for name in ("participant", *self.conditions) if name in table]
        by_person = defaultdict(list)
        for row, key in enumerate(zip(*keys, strict=True)):
            by_person[key].append(row)
        copies = 0
        for (who, *_), rows in by_person.items():
            if len(rows) > 1 and any(len({c[row] for row in rows}) > 1 for c in table.columns):
                place = f"{table.name}, lines {truncated_list(table.lines[row] for row in rows)}"
                cure = "Keep one of the rows or, if they are different people, give each a code."
                self.findings.add(InputError(place, f"'{who}' responded more than once", cure), who)
            else:
                copies += len(rows) - 1
        if copies:
            self.findings.notes.append(f"{table.name}: left out {count(copies, 'repeated row')}.")
        return table.take([rows[0] for rows in by_person.values()])


def _two_items(column: str, meaning: Mapping[str, str]) -> list[str]:
    items = {normalise_id(item): item for item in meaning.values() if normalise_id(item) != TIE}
    if len(items) != 2:
        what = f"names {count(len(items), 'item')}"
        raise InputError(f"survey.pairs, {column}", what, f"Name two, and '{TIE}' for neither.")
    return list(items.values())
