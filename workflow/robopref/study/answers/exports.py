"""What survey tools put round the answers: rows of questions, previews, and their own columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from robopref.core.errors import Findings, count
from robopref.core.ids import normalise_id
from robopref.study.tables import NO, YES, Table, as_code, is_blank

# Qualtrics' `Status` is a sum of bits: 1 preview, 2 test, 8 spam, 256 synthetic. The others say how
# a real response came in. Exported as text, it is in the account's language.
NOT_REAL_BITS = 1 | 2 | 8 | 256
NOT_REAL = re.compile(r"(?i)preview|\btest|spam|synthetic|vorschau|aperçu|vista previa|anteprima")
QUALTRICS = ("ResponseId", "DistributionChannel", "RecordedDate", "UserLanguage", "IPAddress")
NEVER_WORDS = ("StartDate", "EndDate", "RecordedDate", "Progress", "Finished")
TIMES = ("Timestamp", "StartDate", "RecordedDate", "Start time", "Date started", "Zeitstempel")


class Export(NamedTuple):
    """The rows of real responses, and each column's question where the file has those."""

    table: Table
    questions: dict[str, str]

    def question(self, heading: str) -> str:
        """A column's question, or nothing."""
        return self.questions.get(self.table.heading(heading), "") if heading in self.table else ""


def unwrapped(table: Table, wanted: Sequence[str], findings: Findings) -> Export:
    """Any table without what a tool added. The `wanted` headings keep their spelling."""
    table = replace(table, headings=question_codes(table.headings, wanted))
    top = [[column[row] for column in table.columns] for row in range(min(2, len(table)))]
    imports = [n for n, cells in enumerate(top, 1) if any(re.match("{.ImportId", c) for c in cells)]
    legacy = (
        table.headings[:2] == ["V1", "V2"]
        and bool(top)
        and "responseid" in map(normalise_id, top[0])
    )
    if legacy:  # it names its own columns one row down
        named = zip(table.headings, top[0], strict=True)
        headings = [c if re.fullmatch(r"V\d+", h) and h not in wanted else h for h, c in named]
        table = replace(table, headings=headings)
    known = sum(2 * (name in table) for name in QUALTRICS) + sum(n in table for n in NEVER_WORDS)
    if not imports and known < 2:
        return Export(table, {})
    above = max(imports, default=int(legacy or _starts_with_questions(table)))
    questions = dict(zip(table.headings, top[0], strict=True)) if above else {}
    marks = [table.get("Status (1)"), table.get("DistributionChannel (1)")]
    unreal = {cell for column in marks for cell in set(column) if _is_not_real(cell)}
    real = [r for r in range(above, len(table)) if not unreal & {marks[0][r], marks[1][r]}]
    if left_out := len(table) - above - len(real):
        what = f"{count(left_out, 'row')} marked as preview, test, spam or synthetic"
        findings.notes.append(f"{table.name}: left out {what}.")
    return Export(table.take(real), questions)


def question_codes(headings: Sequence[str], wanted: Sequence[str]) -> list[str]:
    """LimeSurvey's `code[part]. Question` as `code[part]`, unless it is asked for in full."""
    whole = set(map(normalise_id, wanted))
    return [
        h if normalise_id(h) in whole else re.sub(r"^([\w\[\]#]+)\. .*", r"\1", h) for h in headings
    ]


def response_keys(table: Table) -> list[tuple[object, ...]] | None:
    """What tells each response apart in every export of it: the tool's ID, or else its time."""
    if "ResponseId" in table and all(c and not c.isdigit() for c in table["ResponseId"]):
        return [(cell,) for cell in table["ResponseId"]]
    for heading in TIMES:
        if heading in table and all(":" in cell for cell in table[heading]):
            return numbered([(cell,) for cell in table[heading]])
    return None


def numbered(keys: Sequence[tuple[object, ...]]) -> list[tuple[object, ...]]:
    """The keys, each with how often it has come so far."""
    seen, counted = Counter[tuple[object, ...]](), []
    for key in keys:
        seen[key] += 1
        counted.append((*key, seen[key]))
    return counted


def finished(table: Table) -> list[bool] | None:
    """Whether each row's person reached the end, if the tool recorded that."""
    if "Finished (1)" in table:
        return [as_code(cell) not in NO for cell in table["Finished (1)"]]
    if "Progress" in table and "ResponseId" in table:
        return [not percent < 100 for percent in table.numbers("Progress", lambda *_: None)]
    for heading in ("submitdate", "Date submitted"):
        if heading in table:
            return [not is_blank(cell) for cell in table[heading]]
    return None


def _starts_with_questions(table: Table) -> bool:
    """A workbook has no import IDs to mark that row, but it has words where data has none."""
    for heading in (*NEVER_WORDS, "ResponseId"):
        if len(table) and (cell := table.get(f"{heading} (1)")[0]):
            return not re.search(r"\d|^R_", cell) and normalise_id(cell) not in YES | NO
    return False


def _is_not_real(mark: str) -> bool:
    is_code = re.fullmatch("[0-9]{1,9}", code := as_code(mark))
    return bool(int(code) & NOT_REAL_BITS if is_code else NOT_REAL.search(mark))
