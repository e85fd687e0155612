"""The column that says who a row is about. It must hold codes, and never names or addresses."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain

from robopref.core.errors import Findings, InputError, truncated_list
from robopref.core.ids import person
from robopref.study.tables import Table

ID_HEADINGS = (  # the first that a table has is taken
    *("participant", "participant_id", "PROLIFIC_PID", "prolific_id", "worker_id", "subject"),
    *("subject_id", "respondent", "respondent_id", "observer", "rater", "annotator", "pid"),
    *("user_id", "run_id", "ResponseId"),
)
# What tools leave where they have no ID. `NA` is not among them, since it may be initials.
NO_ID = re.compile(
    r"(?i)|#?n/a|nan|none|null|undefined|-9{2,}(\.0)?|[-?.]+|\$?\{.*\}|\[.*\]|%.*%|%7B.*"
)
ASKS_FOR_DETAILS = re.compile(
    r"(?i)e-?mail|(?<!user)(?<!user[ _])name(?![a-z])|ip[ _]?addr|latitude|longitude|phone"
    r"|\b(?:nom|prénom|nombre|nome|naam)\b|姓名|名前"
)
ASKS_FOR_A_CODE = re.compile(r"(?i)\b(?:p?id|code|pseudonym)\b")
ADDRESS = re.compile(r"[^\s@]@[^\s@]+\.\w|^(?:\d{1,3}\.){3}\d{1,3}$")
FULL_NAME = re.compile(
    r"(?i)(?!(?:participant|subject|person|pilot|test|user|group|team|rater)\b)"
    r"[^\W\d_][^\W\d_]+(?:[-'.,]? [^\W\d_]+|[-'][^\W\d_]+)*,? [^\W\d_][-'\w]*[^\W\d_]"
)


def id_heading(table: Table, *named: str | None) -> str | None:
    """The first of the `named` and then the usual headings that the table has and fills."""
    present = [name for name in (*filter(None, named), *ID_HEADINGS) if name in table]
    filled = (name for name in present if name in named or any(table[name]))
    return next(chain(filled, present), None)


def identified(
    table: Table, heading: str, findings: Findings, needed: Sequence[str] = (), question: str = ""
) -> Table:
    """The rows that have an ID, with the IDs as the column `participant`.

    A row without one is named, unless its `needed` cells are empty too. `question` is the column's
    wording in a survey.
    """
    cells = table[heading]
    ids = {cell: "" if NO_ID.fullmatch(cell) else person(cell) for cell in set(cells)}
    refuse_personal(table.name, set(ids.values()), table.heading(heading), question)
    named = with_people(table, [ids[cell] for cell in cells], heading)
    if all(ids.values()):
        return named
    missing = defaultdict(list)
    columns = [table[name] for name in needed]
    for row in (row for row, cell in enumerate(cells) if not ids[cell]):
        if not columns or any(column[row] for column in columns):
            missing[cells[row]].append(table.lines[row])
    for cell, lines in missing.items():
        place = f"{table.name}, line{'s' * (len(lines) > 1)} {truncated_list(lines)}"
        what = f"'{table.heading(heading)}' " + (
            f"is '{cell}', which is no ID" if cell else "is empty"
        )
        cure = "Give each person a code of their own, or delete such rows."
        findings.add_row(InputError(place, what, cure))
    return named.take([row for row, cell in enumerate(cells) if ids[cell]])


def with_people(table: Table, people: list[str], *replaced: str) -> Table:
    """The table with `people` as its column `participant`, and without the `replaced` columns."""
    rest = table.without("participant", *replaced)
    return replace(rest, headings=["participant", *rest.headings], columns=[people, *rest.columns])


def refuse_personal(place: str, ids: Collection[str], heading: str, question: str = "") -> None:
    """IDs are shown in every result, so they must say nothing about who people are."""
    ids = [cell for cell in ids if cell]
    if ASKS_FOR_DETAILS.search(heading) and not ASKS_FOR_A_CODE.search(heading):
        why = "its heading asks for them"
    elif ASKS_FOR_DETAILS.search(question) and not ASKS_FOR_A_CODE.search(question):
        why = "its question asks for them"
    elif any(map(ADDRESS.search, ids)):
        why = "at least one cell is an e-mail or IP address"
    elif 2 * sum(bool(FULL_NAME.fullmatch(cell)) for cell in ids) > len(ids):
        why = "its cells look like people's names"
    else:
        return
    raise InputError(
        place,
        f"the column '{heading}' holds personal details ({why}), which must not reach the results",
        "Give people codes without spaces, such as P01, in a column called participant. For a "
        "survey tool's export, leave survey.participant out, or name a column of codes in it.",
    )
