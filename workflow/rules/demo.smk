# The simulated study that stands in when there is no other.

from robopref.simulate.layout import TRUTH

step = plan.step(
    "simulate_demo", env="simulate", settings=["seed", "demo"], when=bool(plan.demo_files)
)


rule simulate_demo:
    """Write the simulated demo as an ordinary study folder, and its truth for the report."""
    output:
        study=[step.result(f"study/{name}") for name in plan.demo_files],
        truth=[step.result(f"truth/{name}.tsv") for name in TRUTH],
        receipt=touch(step.receipt()),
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
