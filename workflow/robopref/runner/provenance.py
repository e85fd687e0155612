"""What a run is made of: its rules and how they feed each other, their code and their packages."""

import re
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from robopref.runner.run import Run, plain_pattern
from robopref.runner.step import Step

PIN = re.compile(r"^ *- ([\w.-]+)==?(\S+)", re.MULTILINE)


def describe_run(run: Run) -> dict[str, Any]:
    """The rules that this study gives work, and their environments."""
    steps = run.plan.default_steps()
    rules = {step.name: getattr(run.rules, step.name).rule for step in steps}
    maker = {path: step.name for step in steps for path in run.outputs(step)}
    del maker[str(run.plan.check)]  # it only holds jobs back
    return {
        "rules": [
            {
                "rule": step.name,
                "does": " ".join(rules[step.name].docstring.split()),
                "jobs": len(step.fingerprints),
                "after": sorted({maker[p] for p in _inputs(rules[step.name], step) if p in maker}),
                "code": step.code,
            }
            for step in steps
        ],
        "environments": {
            step.env: {
                "pins": dict(PIN.findall(Path(step.conda).read_text(encoding="utf-8"))),
                "installed": step.packages,
            }
            for step in steps
        },
    }


def _inputs(rule: Any, step: Step) -> Iterator[str]:
    """What the rule's jobs read."""
    for given in rule.input:
        for job in step.fingerprints:
            if callable(given):
                yield from map(str, given(SimpleNamespace(**{step.wildcard: job})))
            else:
                yield step.of_job(plain_pattern(given), job)
