# robopref: what people prefer among robot behaviours, from EEG, buttons and surveys.

import atexit
import sys

from snakemake.utils import min_version

min_version("9.0")
sys.path.insert(0, str(Path(str(workflow.current_basedir), "workflow")))

from robopref.runner.announcements import Announcements
from robopref.runner.console import plain_errors
from robopref.runner.locate import locate
from robopref.runner.plan import Plan
from robopref.runner.resources import needs
from robopref.runner.run import Run

with plain_errors():
    # A cluster's job names its rule with a colon.
    plan = Plan(locate(config, planning=bool({"planner", "planner:"} & set(sys.argv))))
this_run = Run(plan, workflow, rules, ancient)
config["simulated"] = plan.settings["simulated"]  # for the captions of `snakemake --report`
comes_first = workflow.default_target is None  # a module leaves its host's first rule the default


wildcard_constraints:
    participant=r"\w+(?:\.[0-9a-f]+)?",
    source=r"\w*\.[0-9a-f]+",


include: "workflow/rules/common.smk"
include: "workflow/rules/demo.smk"
include: "workflow/rules/download.smk"
include: "workflow/rules/study.smk"
include: "workflow/rules/eeg.smk"
include: "workflow/rules/video.smk"
include: "workflow/rules/cohort.smk"
include: "workflow/rules/ranking.smk"
include: "workflow/rules/group.smk"
include: "workflow/rules/truth.smk"
include: "workflow/rules/planner.smk"
include: "workflow/rules/design.smk"
include: "workflow/rules/report.smk"


rule all:
    """Everything that the study's files allow."""
    default_target: comes_first
    input:
        rules.write_report.output.page,


for spelling, target in this_run.other_spellings(sys.argv[1:]).items():

    rule:
        name:
            spelling
        input:
            target,


announcements = Announcements(this_run, rules.write_report.output.summary)
if workflow.is_main_process:
    announcements.open(sys.argv)  # Snakemake has not settled the targets yet
    atexit.register(announcements.close)  # `onsuccess` is skipped when all is up to date
