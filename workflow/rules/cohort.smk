# All feedback becomes one table of pairwise preferences.

from robopref.core.tables import cohort, decoding, effects

step = plan.add_step(
    "collect_preferences",
    env="rank",
    settings=["compare", "seed"],
    tables=cohort.TABLES + decoding.TABLES + effects.TABLES,
    gathers=True,
)


rule collect_preferences:
    """Settle who is included, score the decoders, gather every preference, and test the factors."""
    input:
        this_run.stamp(step),
        study=rules.check_study.output.study,
        quality=plan.for_everyone(rules.repair_artifacts.output.quality),
        decoded=plan.if_planned(rules.pool_decoders.output.decoded),
    output:
        **in_report(step, participants="Data quality", scores="Decoding"),
        collected=step.work("preferences.npz"),
        receipt=step.receipt,
    log:
        step.log,
    conda:
        step.conda
    threads: 1
    resources:
        **needs(mem_mb=2000, minutes=10, mem_per_input_mb=20, minutes_per_input_mb=0.1),
    params:
        **step.params,
    script:
        "../scripts/collect_preferences.py"


# EEG has enough kinds of feedback to keep every core busy in ranking, and then in the group
# analysis. A survey may be one block, so the two share the cores and run side by side.
half_the_cores = max(1, (workflow.resource_settings.cores or 1) // 2)
cohort_threads = 4 if plan.participants else min(4, half_the_cores)
