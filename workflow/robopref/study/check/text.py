"""The check's result in words."""

from robopref.core.errors import count, truncated_list
from robopref.study.checked import CheckedStudy
from robopref.study.stages import stages

MOST_PEOPLE, MOST_PROBLEMS = 60, 100


def check_text(study: CheckedStudy) -> str:
    """What was found, what will run, and everything that needs attention."""
    findings = study.findings
    people = [
        f"{who or '(anonymous)'}: {', '.join(has) or 'nothing usable'}"
        for who, has in study.found.items()
    ]
    failed = [
        f"{who}: {truncated_list(reasons, 3, ' ')}" for who, reasons in findings.failures.items()
    ]
    allowed = stages(study.has)
    sections = [
        _section(
            f"Found {count(len(study.found.keys() - {''}), 'participant')}", people, MOST_PEOPLE
        ),
        _section("Will run", [stage for stage, needs in allowed.items() if not needs]),
        _section("Will not run", [f"{s}: needs {needs}" for s, needs in allowed.items() if needs]),
        _section("Notes", findings.notes, MOST_PEOPLE),
        _section("Left out until mended", failed),
        _section("To mend before anything can run", findings.blockers),
    ]
    verdict = [] if failed or findings.blockers else ["No problems found.\n"]
    return "\n".join([*filter(None, sections), *verdict])


def _section(title: str, lines: list[str], most: int = MOST_PROBLEMS) -> str:
    rest = [f"and {len(lines) - most:,} more"] if len(lines) > most else []
    return f"{title}:\n" + "".join(f"  {line}\n" for line in lines[:most] + rest) if lines else ""
