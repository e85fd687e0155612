# The schedule of a study that is yet to be run: `snakemake --cores 1 design`.

step = plan.add_step(
    "design",
    env="study",
    settings=["seed", "design", "trajectories"],
    files=plan.inventory.files("blocks", "features", "trajectories", "scenes", "videos"),
    on_request=True,
    after_check=False,
)


rule design:
    """Who compares which pairs, on which sides, in what order, and what each statement claims."""
    input:
        this_run.stamp(step),
        plan.made_by_jobs(step.files),
    output:
        schedule=step.result("design/schedule.csv"),
        receipt=step.receipt,
    log:
        step.log,
    conda:
        step.conda
    threads: 1
    resources:
        **needs(step.files, mem_mb=1000, minutes=10),
    params:
        **step.params,
    script:
        "../scripts/design.py"
