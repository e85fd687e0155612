# How many participants and comparisons a study needs: `robopref plan DIR`.
#
# The demo runs it unasked, for its report.

from robopref.core.tables import planner as planner_tables
from robopref.planner.earlier import earlier_tables
from robopref.study.files import as_files

step = plan.add_step(
    "planner",
    env="planner",
    after_check=False,
    settings=["seed", "planner"],
    files=as_files(earlier_tables(plan.settings["planner"]["results"])),
    tables=planner_tables.TABLES,
    on_request=not plan.demo_files,
)


rule planner:
    """Power, expected regret, and the error of the cohesion estimate, against a study's size."""
    input:
        this_run.stamp(step),
    output:
        **step.tables,
        figure=step.result("planner/plan.svg"),
        power_figure=step.result("planner/power.svg"),
        sizes=step.result("planner/sizes.txt"),
        receipt=step.receipt,
    log:
        step.log,
    conda:
        step.conda
    threads: 1
    resources:
        **needs(mem_mb=1000, minutes=60),
    params:
        **step.params,
    script:
        "../scripts/planner.py"
