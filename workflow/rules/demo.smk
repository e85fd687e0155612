# The simulated study that stands in when there is no other.

step = plan.step(
    "simulate_demo", env="simulate", settings=["seed", "demo"], when=bool(plan.demo_files)
)


rule simulate_demo:
    """Write the simulated demo as an ordinary study folder."""
    output:
        study=[step.result(f"study/{name}") for name in plan.demo_files],
        receipt=touch(step.receipt()),
    log:
        step.log,
    conda:
        step.conda
    resources:
        mem_mb=1000,
    params:
        **step.params,
    script:
        "../scripts/simulate_demo.py"
