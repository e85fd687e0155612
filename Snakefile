# robopref: what people prefer among robot behaviours, from EEG, buttons and surveys.

import atexit
import sys

from snakemake.utils import min_version

min_version("9.0")
sys.path.insert(0, str(Path(workflow.basedir, "workflow")))

from robopref.planning.console import Console, plain_errors
from robopref.planning.locate import locate
from robopref.planning.plan import Plan
from robopref.planning.resources import needs

with plain_errors():
    plan = Plan(locate(config))
config["simulated"] = plan.settings["simulated"]  # for the captions of `snakemake --report`


wildcard_constraints:
    participant=r"\w*\.[0-9a-f]+",
    source=r"\w*\.[0-9a-f]+",


include: "workflow/rules/demo.smk"
include: "workflow/rules/study.smk"
include: "workflow/rules/eeg.smk"
include: "workflow/rules/video.smk"
include: "workflow/rules/cohort.smk"
include: "workflow/rules/ranking.smk"
include: "workflow/rules/group.smk"
include: "workflow/rules/planner.smk"
include: "workflow/rules/report.smk"


rule all:
    """Everything that the study's files allow."""
    default_target: True
    input:
        rules.write_report.output.page,
        plan.missing(),


with plain_errors():
    plan.ledger.refuse_to_overwrite(plan.planned())

console = Console(plan, rules.write_report.output.summary)
if workflow.is_main_process:
    console.open(sys.argv)  # Snakemake has not settled the targets yet
    # Not `onsuccess`, which Snakemake skips when everything is up to date.
    atexit.register(
        lambda: workflow.executor_plugin
        and not workflow.dryrun
        and console.close(workflow.dag_settings.targets)
    )


onstart:
    with plain_errors():
        plan.ledger.settle(plan.planned())
