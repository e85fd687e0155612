# The demo's planted truth, beside what the analysis found without seeing it.

from robopref.core.tables import demo

step = plan.add_step(
    "compare_with_truth", env="rank", tables=demo.RECOVERED, when=bool(plan.demo_files)
)


rule compare_with_truth:
    """Set the simulated respondents' ideal points beside their recovered centres."""
    input:
        this_run.stamp(step),
        behaviours=rules.simulate_demo.output.behaviours,
        respondents=rules.simulate_demo.output.respondents,
        space=rules.analyse_group.output.space,
        people=rules.analyse_group.output.people,
        population=rules.analyse_group.output.population,
    output:
        **step.tables,
        receipt=step.receipt,
    log:
        step.log,
    conda:
        step.conda
    threads: 1
    resources:
        **needs(mem_mb=1000, minutes=5),
    params:
        **step.params,
    script:
        "../scripts/compare_with_truth.py"
