"""What a run says before its first job and after its last."""

import time
from collections.abc import Collection
from pathlib import Path

from robopref.core.errors import STOPPED
from robopref.io.locations import DEMO_STUDY
from robopref.runner.console import say
from robopref.runner.run import Run
from robopref.runner.terminal import shorten_log


class Announcements:
    """`summary` is the file in which the report's job leaves the run's last lines."""

    def __init__(self, run: Run, summary: str) -> None:
        self.run, self.plan, self.summary, self.opened = run, run.plan, Path(summary), time.time()

    def open(self, arguments: Collection[str]) -> None:
        """Say so when the demo stands in for a study, and keep the rest of the run brief."""
        if self.run.workflow.modifier.is_main_snakefile():
            shorten_log(self.run, lambda: bool(self.reasons()))
        if self.plan.settings["study"] == DEMO_STUDY:
            say("Analysing the SIMULATED demo.")
        elif self.plan.study.folder is None and "planner" not in arguments:
            say(
                "No study in data/: analysing the SIMULATED demo. "
                "For your own, add --config study=FOLDER."
            )

    def reasons(self) -> list[str]:
        """Why jobs of this run have stopped, from their logs; each reason once."""
        names = sorted(name for name in self.plan.ledger.recorded if name.startswith("logs/"))
        logs = (self.plan.results / name for name in names)
        fresh = (log for log in logs if log.exists() and log.stat().st_mtime >= self.opened)
        ends = (log.read_text("utf-8", "replace").partition(STOPPED)[2].rstrip() for log in fresh)
        return [reason for reason in dict.fromkeys(ends) if reason]

    def _check(self) -> str:
        """What the check found. If it refused the study, only its log has that."""
        paths = (self.plan.check, Path(self.plan.steps["check_study"].log))
        texts = (path.read_text("utf-8", "replace") for path in paths if path.exists())
        return next(texts, "").partition(STOPPED)[0]

    def close(self) -> None:
        """End with why a job stopped or, if all is done, with who was left out and the report."""
        if not self.run.executes or not self.plan.ledger.locked:
            return
        results, targets = self.plan.results, self.run.workflow.dag_settings.targets
        if "check" in targets:
            say(self._check())
        for reason in self.reasons():
            say(f"\n{STOPPED}{reason}")
        if "planner" in targets and (results / "planner" / "sizes.txt").exists():
            say(f"\n{(results / 'planner' / 'sizes.txt').read_text('utf-8')}")
            say(f"Plan: {(results / 'planner' / 'plan.svg').absolute()}, and power.svg beside it")
        elif "design" in targets and (schedule := results / "design" / "schedule.csv").exists():
            say(f"\nSchedule: {schedule.absolute()}")
        elif self.run.is_complete():
            simulated = " (simulated data)" if self.plan.settings["simulated"] else ""
            say(f"\n{self.summary.read_text('utf-8')}")
            say(f"Report{simulated}: {(results / 'report.html').absolute()}")
