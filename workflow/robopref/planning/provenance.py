"""What a run is made of: its rules and how they feed each other, their code and their packages."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from robopref.planning.plan import Plan
from robopref.planning.step import Step

PIN = re.compile(r"^ *- ([\w.-]+)==?(\S+)", re.MULTILINE)


def describe_run(plan: Plan, rules: Iterable[Any]) -> dict[str, Any]:
    """From Snakemake's rules: those that this study gives work, and their environments."""
    steps = {name: step for name, step in plan.steps.items() if step.needed}
    maker = {str(plan.results / path): name for name in steps for path in steps[name].targets}
    return {
        "rules": [
            {
                "rule": rule.name,
                "does": " ".join(rule.docstring.split()),
                "jobs": len(_wildcards(step)),
                "after": sorted({maker[path] for path in _inputs(rule, step) if path in maker}),
                "code": step.code,
            }
            for rule in rules
            if (step := steps.get(rule.name))
        ],
        "environments": {
            step.env: {
                "pins": dict(PIN.findall(Path(step.conda).read_text(encoding="utf-8"))),
                "installed": step.params["packages"](None),
            }
            for step in steps.values()
        },
    }


def _wildcards(step: Step) -> list[dict[str, str]]:
    return [{name: key} for name, keys in step.keys.items() for key in keys] or [{}]


def _inputs(rule: Any, step: Step) -> Iterator[str]:
    """What the rule's jobs read. An `ancient` input only holds a job back, and is left out."""
    for given in rule.input:
        for values in () if getattr(given, "is_ancient", False) else _wildcards(step):
            if callable(given):
                yield from map(str, given(SimpleNamespace(**values)))
            else:
                yield _filled(str(given), values)


def _filled(path: str, values: dict[str, str]) -> str:
    """A wildcard may carry its constraint, as in {participant,[a-z]+}."""
    return re.sub(r"\{(\w+)[^}]*\}", lambda found: values[found[1]], path)
