"""What the files say of each person's attention: their checks, and whether they finished."""

from collections.abc import Iterable, Mapping

from robopref.core.errors import Findings, InputError, count
from robopref.study.answers.exports import finished
from robopref.study.answers.surveys import SKIPPED
from robopref.study.checked import Attention
from robopref.study.tables import Table, as_code, is_blank


def read_attention(
    tables: Iterable[Table], checks: Mapping[str, str], findings: Findings
) -> Attention:
    """From tables with the column `participant`. `checks` has each column's right answer."""
    attention = Attention()
    for table in tables:
        with findings.collecting():
            people = table["participant"]
            for who, done in zip(people, finished(table) or (), strict=False):
                attention.finished[who] = done or attention.finished.get(who, False)
            for heading in (heading for heading in checks if heading in table):
                for who, cell in set(zip(people, table[heading], strict=True)):
                    right = as_code(cell) == as_code(checks[heading])
                    if right or not (is_blank(cell) or as_code(cell) == SKIPPED):
                        attention.passed[who] = right and attention.passed.get(who, True)
    if unfinished := sum(not done for done in attention.finished.values()):
        findings.notes.append(f"{count(unfinished, 'participant')} did not finish.")
    if checks and attention.passed:
        failed, asked = sum(not ok for ok in attention.passed.values()), len(attention.passed)
        findings.understood.append(f"screening.attention: {failed:,} of {asked:,} fail a check.")
        if "" in attention.passed:
            what = "cannot screen anonymous answers"
            findings.add(InputError("screening.attention", what, "Add a participant column."))
        elif failed == asked > 1:
            cure = "Write each right answer as the export has it: its code, or its text."
            findings.add(InputError("screening.attention", "nobody passes", cure))
    return attention
