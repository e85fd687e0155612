"""The check's result in words."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from robopref.core.errors import InputError, count, truncated_list
from robopref.core.ids import ANONYMOUS, natural
from robopref.study.checked import CheckedStudy
from robopref.study.stages import stages

MOST_LINES, MOST_PROBLEMS, MOST_IN_A_SUMMARY = 40, 100, 4
MOST_ALIKE = 3  # lines that say the same of different people or files; more become one


def check_text(study: CheckedStudy) -> str:
    """What was found, how it was understood, what will run, and all that needs attention."""
    findings, allowed = study.findings, stages(study.has)
    people = (
        f"{who or '(anonymous)'}: {', '.join(has) or 'nothing usable'}"
        for who, has in study.found.items()
    )
    failed = [f"{who}: {truncated_list(why, 3, ' ')}" for who, why in findings.failures.items()]
    items = sorted(study.items.values(), key=natural)
    blocks = sorted(study.blocks.values(), key=natural)
    stimuli = [
        f"{count(len(items), 'item')}: {truncated_list(items, 20)}",
        f"{count(len(blocks), 'block')}: {truncated_list(blocks)}",
    ]
    sections = [
        _section(f"Found {count(len(study.found.keys() - {ANONYMOUS}), 'participant')}", people),
        _section("Compared", stimuli if blocks else stimuli[: bool(items)]),
        _section("Understood", findings.understood),
        _section("Will run", (stage for stage, needs in allowed.items() if not needs)),
        _section("Will not run", (f"{s}: needs {needs}" for s, needs in allowed.items() if needs)),
        _section("Notes", findings.notes),
        _section("Excluded", (f"{who}: {why}" for who, why in study.excluded.items())),
        _section("To look at, though the run goes on", findings.doubts),
        _section("Left out until mended", failed),
        _section("To mend before anything can run", findings.blockers, MOST_PROBLEMS),
    ]
    verdict = [] if failed or findings.doubts or findings.blockers else ["No problems found.\n"]
    return "\n".join([*filter(None, sections), *verdict])


def check_summary(study: CheckedStudy, whole: str) -> str:
    """What a full run prints of the check. `whole` is where the rest is."""
    findings, people = study.findings, len(study.found.keys() - {ANONYMOUS})
    found = f"Found {count(people, 'participant')} and {count(len(study.items), 'item')}."
    remarks = _section("Notes", [*findings.doubts, *findings.notes], MOST_IN_A_SUMMARY)
    return f"{found} How the files were read is in {whole}.\n{remarks}".rstrip()


def stop_if_unusable(study: CheckedStudy) -> None:
    """Raise what stops the run: the study's own problems, or that everyone in it has failed."""
    findings = study.findings
    if findings.blockers:
        cure = "\n".join(["Mend and run again:", *findings.blockers[:MOST_PROBLEMS]])
        raise InputError("The study", f"has {count(len(findings.blockers), 'problem')}", cure)
    if findings.failures and study.found.keys() <= study.left_out:
        reasons = (f"{who}: {why[0]}" for who, why in findings.failures.items())
        cure = f"Mend and run again:\n{truncated_list(reasons, 10, chr(10))}"
        raise InputError("The study", "has no participant whose data can be used", cure)


def merged_lines(lines: Iterable[str]) -> list[str]:
    """Many lines `name: words` with the same words, as one."""
    names = defaultdict(list)
    for line in lines:
        name, colon, words = line.partition(": ")
        names[words if colon else line].append(name if colon else "")
    return [
        f"{name}: {words}" if name else words
        for words, own in names.items()
        for name in _together(list(dict.fromkeys(own)))
    ]


def _together(names: Sequence[str]) -> Sequence[str]:
    return names if len(names) <= MOST_ALIKE else [truncated_list(names, 6)]


def _section(title: str, lines: Iterable[str], most: int = MOST_LINES) -> str:
    shown = merged_lines(lines)
    rest = [f"and {len(shown) - most:,} more"] if len(shown) > most else []
    return f"{title}:\n" + "".join(f"  {line}\n" for line in shown[:most] + rest) if shown else ""
