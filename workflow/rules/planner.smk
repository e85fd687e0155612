# How many participants and comparisons a study needs: `snakemake --cores 1 planner`.
#
# The demo runs it unasked, for its report.

from robopref.planner.earlier import earlier_tables
from robopref.study.files import as_files

step = plan.step(
    "planner",
    env="planner",
    settings=["seed", "planner"],
    files=as_files(earlier_tables(plan.settings["planner"]["results"])),
    when=bool(plan.demo_files),
)


rule planner:
    """Expected regret, and the error of the cohesion estimate, against a study's size."""
    output:
        figure=step.result("planner/plan.svg"),
        person=step.result("planner/person.tsv"),
        group=step.result("planner/group.tsv"),
        receipt=touch(step.receipt()),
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
