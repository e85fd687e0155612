# The simulated study that stands in when there is no other.

from robopref.core.tables import demo

step = plan.add_step(
    "simulate_demo",
    env="simulate",
    after_check=False,
    settings=["seed", "demo"],
    tables=demo.PLANTED_TABLES,
    when=bool(plan.demo_files),
)


rule simulate_demo:
    """Write the simulated demo as an ordinary study folder, and its truth for the report."""
    input:
        this_run.stamp(step),
    output:
        **step.tables,
        study=[step.result(f"study/{name}") for name in plan.demo_files],
        receipt=step.receipt,
    log:
        step.log,
    conda:
        step.conda
    threads: 4
    resources:
        **needs(mem_mb=4000, minutes=60),
    params:
        **step.params,
        forks=True,
    script:
        "../scripts/simulate_demo.py"
