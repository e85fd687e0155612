"""One invocation of Snakemake: what happens to the results folder before its first job."""

import os
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from robopref.core.errors import InputError
from robopref.runner import freshness
from robopref.runner.console import plain_errors, say
from robopref.runner.plan import Plan
from robopref.runner.step import Step


class Run:
    """The plan, joined to Snakemake's `workflow`, `rules` and `ancient`.

    It begins when Snakemake first asks for a job's stamp. A module has no `onstart`, and that would
    also come after the choice of jobs, which must be made under the lock.
    """

    def __init__(
        self, plan: Plan, workflow: Any, rules: Any, ancient: Callable[[str], str]
    ) -> None:
        self.plan, self.workflow, self.rules = plan, workflow, rules
        self._ancient = ancient
        self.asked: set[str] = set()  # the steps that the targets depend on

    @property
    def executes(self) -> bool:
        """Whether jobs are to run, unlike in a dry run or for `--report`."""
        return bool(self.workflow.executor_plugin) and not self.workflow.dryrun

    def stamp(self, step: Step) -> Callable[[Any], list[str]]:
        """The rule's inputs that rerun a job if it is out of date, once the check has passed."""

        def of_job(wildcards: Any) -> list[str]:
            with plain_errors():
                if (name := step.name, job := step.job(wildcards)) not in self._current:
                    raise self._no_work(name, job)
            self.asked.add(name)
            gate = self._gate(self._current[name, job]) if step.after_check else []
            return [str(freshness.stamp_of(step, job)), *gate]

        return of_job

    def outputs(self, step: Step) -> list[str]:
        """The outputs of all the rule's jobs."""
        patterns = [plain_pattern(path) for path in getattr(self.rules, step.name).rule.output]
        return [step.of_job(pattern, job) for pattern in patterns for job in step.fingerprints]

    def planned(self) -> set[str]:
        """Every file that the steps may make, relative to the results folder."""
        paths = []
        for step in self.plan.steps.values():
            if step.fingerprints:
                paths += [*self.outputs(step), *map(step.result, step.extras), step.packages]
                paths += [step.cache, *(step.of_job(step.log, job) for job in step.fingerprints)]
        return {os.path.relpath(path, self.plan.results) for path in paths}

    def other_spellings(self, arguments: Iterable[str]) -> dict[str, str]:
        """Each argument that names a result as no rule does, and the output to ask for instead.

        Snakemake takes an absolute and a relative path for different files, and knows nothing of
        decoders and figures, whose names depend on the data. It would call them all up to date.
        """
        results, steps = self.plan.results, self.plan.steps.values()
        inside = {word: name for word in arguments if (name := _name_in(results, word))}
        outputs = {path for step in steps for path in self.outputs(step)} if inside else set()
        makers = {
            Path(extra).parts[0]: step
            for step in steps
            if step.fingerprints
            for extra in step.extras
        }
        targets = {}
        for word, name in inside.items():
            if (path := str(results / name)) in outputs:
                if path != (word if os.path.isabs(word) else os.path.relpath(word)):
                    targets[word] = path
            elif name.parts[0] in makers:
                targets[word] = makers[name.parts[0]].receipt
            elif str(name) in self.plan.ledger.recorded:  # any job will do: it is deleted first
                targets[word] = str(self.plan.check)
        return targets

    def is_complete(self) -> bool:
        """Whether the report was asked for, and it and all behind it are up to date."""
        return "write_report" in self.asked and all(
            freshness.is_current(step, job)
            for step in map(self.plan.steps.__getitem__, self.asked)
            for job in step.fingerprints
        )

    @cached_property
    def _current(self) -> dict[tuple[str, str], bool]:
        """Lock and tidy the results folder if jobs are to run, and set every job's stamp."""
        ledger, steps, main = self.plan.ledger, self.plan.steps, self.workflow.is_main_process
        with plain_errors():
            if main and self.executes:
                ledger.lock()
            if main:
                ledger.refuse_to_overwrite(planned := self.planned())
            if main and self.executes:
                for name, copy in ledger.keep_edited().items():
                    say(f"{name} was edited by hand. It is not used; your version is now {copy}.")
                ledger.settle(planned)
            current = {
                (name, job): main and freshness.is_current(step, job)
                for name, step in steps.items()
                for job in step.fingerprints
            }
            for name, job in current if main else ():
                freshness.set_stamp(steps[name], job, current[name, job])
        return current

    def _gate(self, current: bool) -> list[str]:
        """The input that holds a job back until the study has passed the check.

        A job that is done must not be redone with the check, and `ancient` alone is no way to say
        so: Snakemake never examines a job below one that it reruns, even through such an input. It
        serves while the check holds, so that the job's list of inputs stays the same.
        """
        if not current:
            return [str(self.plan.check)]
        return [self._ancient(str(self.plan.check))] * self._current["check_study", ""]

    def _no_work(self, rule: str, job: str) -> InputError:
        whose = f" for '{job}'" * bool(job)
        hint = "The target `check` lists what will run, and what the rest needs."
        return InputError(self.plan.study.name, f"gives the rule {rule} no work{whose}", hint)


def plain_pattern(path: Any) -> str:
    """A rule's input or output, without the constraints as in {participant,[a-z]+}."""
    return re.sub(r"\{(\w+),[^}]*\}", r"{\1}", str(path))


def _name_in(results: Path, word: str) -> Path | None:
    path = Path(os.path.realpath(os.path.dirname(word)), os.path.basename(word))
    return path.relative_to(results.resolve()) if results.resolve() in path.parents else None
