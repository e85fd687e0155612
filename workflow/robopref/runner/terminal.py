"""A line for each job on the terminal, in the place of Snakemake's own account.

That account is still written to .snakemake/log/, and `--verbose` leaves it on the terminal too.
"""

import logging
import textwrap
from collections.abc import Callable
from typing import Any

from robopref.runner.console import say
from robopref.runner.run import Run

LONGEST_LINE = 200
INSTALLING = "Creating conda environment "


def shorten_log(run: Run, explained: Callable[[], bool]) -> None:
    """`explained()` says whether a job has stopped with a reason, which then suffices."""
    settings = run.workflow.output_settings
    if not (settings.verbose or settings.dryrun or settings.quiet or settings.printshellcmds):
        for handler in logging.getLogger("snakemake.logging").handlers:
            if handler.name == "DefaultStreamHandler":
                handler.addFilter(_JobLines(run, explained))


class _JobLines(logging.Filter):
    def __init__(self, run: Run, explained: Callable[[], bool]) -> None:
        super().__init__()
        self.run, self.explained, self.started, self.total = run, explained, 0, 0

    def filter(self, record: Any) -> bool:
        event, message = str(getattr(record, "event", "")), str(record.msg)
        if message.startswith(INSTALLING):
            name = message.removesuffix("...").rpartition("/")[2].removesuffix(".yaml")
            say(
                f"Installing the environment '{name}'. That is done once, and takes a minute or so."
            )
        elif not self.run.executes:
            return event != "workflow_started"
        elif record.levelno >= logging.WARNING:
            return not self.explained()
        elif event == "run_info":
            needed = self.run.workflow.dag.needrun_jobs()
            self.total = sum(job.rule.name in self.run.plan.steps for job in needed)
        elif event == "job_info" and record.rule_name in self.run.plan.steps:
            self.started += 1
            say(self._line(record.rule_name, dict(record.wildcards)))
        elif message.startswith("Nothing to be done"):
            say("Nothing to be done: everything is up to date.")
        return False

    def _line(self, rule: str, wildcards: dict[str, str]) -> str:
        plan = self.run.plan
        names = plan.participants | {key: source.name for key, source in plan.downloads.items()}
        whose = "".join(f"{names[value]}: " for value in wildcards.values())
        line = f"rule {rule}: {whose}{getattr(self.run.rules, rule).rule.docstring}"
        counter = f" [{self.started}/{max(self.started, self.total)}]"
        return textwrap.shorten(line, LONGEST_LINE, placeholder="…") + counter
