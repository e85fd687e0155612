"""The findings with which the page opens, and with which a run ends in the terminal."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from robopref.report import effects, respondents
from robopref.report.decoding.text import against_chance
from robopref.report.group.opening import how_cohesive, on_the_map, who_differs
from robopref.report.people.design import what_was_studied
from robopref.report.people.text import who_took_part
from robopref.report.ranking.opening import what_is_preferred
from robopref.report.ranking.regret import how_near_the_targets
from robopref.report.results import Results
from robopref.report.reward.text import why
from robopref.report.wording import Caution, Detail

COLUMNS, MOST_LINES = 100, 25  # in the terminal


@dataclass(frozen=True)
class Finding:
    """A question, and the key of the section that has the evidence.

    `said` is the answer and then what a reader must know beside it. `details` go to the section.
    """

    question: str
    section: str
    said: list[str]
    details: list[str]


def findings(results: Results, settings: Mapping[str, Any]) -> list[Finding]:
    """Each question, with the sentences that answer it; with none if the study cannot."""
    questions: list[tuple[str, str, Iterable[str]]] = [
        ("What was studied?", "methods", what_was_studied(results)),
        ("Who took part?", "quality", who_took_part(results, settings["artifacts"])),
        ("Who may have been careless?", "attention", respondents.who_was_inattentive(results)),
        ("Can the EEG be decoded?", "decoding", against_chance(results)),
        ("What is preferred?", "preferences", what_is_preferred(results)),
        ("Why is it preferred?", "why", why(results)),
        ("What changes the preference?", "effects", effects.what_changes_it(results)),
        ("How good are the rankings?", "targets", how_near_the_targets(results)),
        ("Do people differ?", "group", who_differs(results)),
        ("How well do they agree?", "group", how_cohesive(results)),
        ("Does trust go with taste?", "map", on_the_map(results)),
    ]
    found = []
    for question, section, made in questions:
        sentences = list(made)
        said = [sentence for sentence in sentences if not isinstance(sentence, Detail)]
        details: list[str] = [sentence for sentence in sentences if isinstance(sentence, Detail)]
        found.append(Finding(question, section, said, details))
    return found


def as_text(found: Sequence[Finding]) -> str:
    """Every answer, and as much of the rest as fits a terminal's screen."""
    shown = [_wrapped(f"{f.question} {f.said[0]}", "") if f.said else [] for f in found]
    room, left_out = MOST_LINES - 1 - sum(map(len, shown)), False
    notes = [(place, note) for place, finding in enumerate(found) for note in finding.said[1:]]
    for place, note in sorted(
        notes, key=lambda pair: _urgency(found[pair[0]], pair[1]), reverse=True
    ):
        if len(lines := _wrapped(note, "  ")) <= room:
            shown[place] += lines
            room -= len(lines)
        else:
            left_out = True
    ending = ["More findings are in the report."] * left_out
    return "\n".join([line for lines in shown for line in lines] + ending)


def _urgency(finding: Finding, note: str) -> tuple[bool, bool]:
    return isinstance(note, Caution), finding.section == "preferences"


def _wrapped(text: str, indent: str) -> list[str]:
    printable = "".join(sign if sign.isprintable() else " " for sign in text)
    return textwrap.wrap(
        printable, COLUMNS, initial_indent=indent, subsequent_indent="  ", break_on_hyphens=False
    )
