"""What a run says on the terminal before its first job and after its last."""

import sys
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from robopref.locations import DEMO_STUDY
from robopref.planning.plan import Plan
from robopref.problems import STOPPED, Problem


@contextmanager
def plain_errors() -> Iterator[None]:
    """End the run on bad input or an unwritable folder with its message alone, and no traceback."""
    try:
        yield
    except* (Problem, OSError) as group:
        raise SystemExit("\n".join([STOPPED, *map(str, group.exceptions)])) from None


class Console:
    """`summary` is the file in which the report's job leaves the run's last lines."""

    def __init__(self, plan: Plan, summary: str) -> None:
        self.plan, self.summary, self.opened = plan, Path(summary), time.time()

    def open(self, arguments: Collection[str]) -> None:
        """Say so when the demo stands in for a study."""
        if self.plan.settings["study"] == DEMO_STUDY:
            _say("Analysing the SIMULATED demo.")
        elif self.plan.study.folder is None and "planner" not in arguments:
            _say(
                "No study in data/: analysing the SIMULATED demo. "
                "For your own, add --config study=FOLDER."
            )

    def close(self, targets: Collection[str]) -> None:
        """End with why a job stopped or, if all is done, with who was left out and the report."""
        results = self.plan.results
        check = results / "check.txt"
        if "check" in targets and check.exists() and check.stat().st_mtime < self.opened:
            _say(check.read_text("utf-8"))  # still valid, so no job has just printed it
        logs = [results / name for name in sorted(self.plan.planned()) if name.startswith("logs/")]
        for log in logs:
            if log.exists() and log.stat().st_mtime >= self.opened:
                _, stopped, reason = log.read_text("utf-8", "replace").partition(STOPPED)
                if stopped:
                    _say(f"\n{stopped}{reason.rstrip()}")
        if "planner" in targets and (results / "planner" / "plan.svg").exists():
            _say(f"\nPlan: {(results / 'planner' / 'plan.svg').absolute()}")
        elif all(Path(target).exists() for target in self.plan.targets()):
            simulated = " (simulated data)" if self.plan.settings["simulated"] else ""
            _say(f"\n{self.summary.read_text('utf-8')}")
            _say(f"Report{simulated}: {(results / 'report.html').absolute()}")


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
