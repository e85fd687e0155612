"""Qualtrics' loop and merge over robopref's schedule.

Its export has a column for each loop and question, such as `12_Q1`, and does not say what the loop
showed. That is row 12 of the schedule, which lies beside the export.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from robopref.core.errors import InputError, truncated_list
from robopref.study.answers.surveys import SKIPPED
from robopref.study.tables import Table, as_code, has_columns

SCHEDULED = ("block", "comparison", "item_a", "item_b", "better", "repeat_of", "video_a", "video_b")
LOOPED = re.compile(r"([0-9]{1,9})_(?!.*(?:Click|Submit|Click Count|_DO)$)(.+)")  # less its timing
# An option's code or, in an export of the options' texts, the loop's field that it showed.
OPTIONS = {"1": "first", "2": "second", "${lm://field/4}": "first", "${lm://field/5}": "second"}


def is_schedule(table: Table) -> bool:
    """Whether a table is the schedule as it was written, with no answers in it."""
    named = "schedule" in table.name.casefold() and "better" in table
    return named and not table.other_headings("participant", *SCHEDULED)


def has_loops(headings: Sequence[str]) -> bool:
    """Whether a row is the header of a Qualtrics export with looped questions."""
    return has_columns(headings, "ResponseId") and any(map(LOOPED.fullmatch, headings))


def with_pairs(export: Table, schedule: Table | None, question: str | None) -> Table:
    """A row for each answer to the loop's `question`, or else to its only one, with its pair."""
    if schedule is None:
        cure = "Put the schedule.csv that the loop was filled from beside it."
        raise InputError(
            export.name, "has a loop and merge, but not the pairs that it showed", cure
        )
    loops: dict[str, dict[int, str]] = defaultdict(dict)
    for parts in filter(None, map(LOOPED.fullmatch, export.headings)):
        loops[parts[2]][int(parts[1])] = parts[0]
    asked = [name for name in loops if not question or has_columns([name], question)]
    if len(asked) != 1:
        what = f"the answer may be in any of the loop's questions {truncated_list(loops)}"
        raise InputError(export.name, what, "Name one in responses.columns.choice.")
    if (turns := loops[asked[0]]).keys() != set(range(1, len(schedule) + 1)):
        what = f"has {len(turns)} loops, and {schedule.name} has {len(schedule)} rows"
        raise InputError(export.name, what, "Use the very schedule that the loop was filled from.")
    given = [
        (row, turn - 1, OPTIONS.get(as_code(cell), cell))
        for turn, heading in turns.items()
        for row, cell in enumerate(export[heading])
        if cell not in ("", SKIPPED)
    ]
    looped = [heading for heading in export.headings if re.match("[0-9]+_", heading)]
    people = export.without(*looped, *SCHEDULED).take([row for row, _, _ in given])
    pairs = schedule.take([turn for _, turn, _ in given])
    shown = {name: pairs[name] for name in ("block", "item_a", "item_b")}
    shown[question or "choice"] = [choice for _, _, choice in given]
    return replace(
        people, headings=[*people.headings, *shown], columns=[*people.columns, *shown.values()]
    )
