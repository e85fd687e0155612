"""The columns of a table of answers that nothing reads."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from robopref.core.errors import Findings
from robopref.core.ids import normalise_id
from robopref.core.preferences import SIDES
from robopref.study.answers.choices import SIDE_WORDS
from robopref.study.answers.responses import HOW_CHOSEN
from robopref.study.answers.rows import Columns
from robopref.study.tables import Table

MOST_CONDITIONS = 6
CONDITION_HEADING = re.compile(r"(?i).*(condition|criterion|group|session|phase|task|scenario).*")
# A tool's own bookkeeping, which may vary as a condition does.
BOOKKEEPING = re.compile(r"(?i).*\..*|trial_type|stimulus|.*(date|time|name|mail|comment|note).*")


def unused_headings(table: Table, used: Iterable[str], settings: Mapping[str, Any]) -> list[str]:
    """Those with neither a role nor a setting."""
    named = [*settings["compare"]["within"], *settings["screening"]["attention"]]
    return table.other_headings("participant", "Finished", *HOW_CHOSEN, *used, *named)


def note_conditions(
    table: Table, unused: Sequence[str], answers: Columns, findings: Findings
) -> None:
    """Point out a column that splits the answers into a few groups, since they are being pooled."""
    if not unused:
        return
    no_condition = {normalise_id(item) for side in SIDES for item in set(answers[side])}
    no_condition |= SIDE_WORDS.keys()
    for heading, cells in zip(table.headings, table.columns, strict=True):
        if heading not in unused or BOOKKEEPING.fullmatch(heading):
            continue
        levels = set(cells) - {""}
        if not 2 <= len(levels) <= min(MOST_CONDITIONS, len(cells) // 4):
            continue
        words = all(re.match(r"[^\W\d]", level) for level in levels)
        if (words or CONDITION_HEADING.fullmatch(heading)) and no_condition.isdisjoint(
            map(normalise_id, levels)
        ):
            findings.notes.append(
                f"{table.name}: the column '{heading}' is not used, so the answers under its "
                f"{len(levels)} values are pooled. To compare them, add it to compare.within."
            )
