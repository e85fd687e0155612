# All feedback becomes one table of pairwise preferences.

step = plan.step("collect_preferences", env="rank", gathers=True)


rule collect_preferences:
    """Settle who is included, score the decoders, and gather every preference."""
    input:
        stock=rules.take_stock.output.stock,
        decoded=plan.if_planned(rules.pool_decoders.output.decoded),
    output:
        participants=report(
            step.result("participants.tsv"), "../report/participants.rst", category="Data quality"
        ),
        quality=step.result("decoding/quality.tsv"),
        channels=step.result("decoding/channels.tsv"),
        spectra=step.result("decoding/spectra.tsv"),
        predictions=step.result("decoding/predictions.tsv"),
        scores=report(
            step.result("decoding/scores.tsv"), "../report/decoding.rst", category="Decoding"
        ),
        comparison=step.result("decoding/comparison.tsv"),
        checks=step.result("decoding/checks.tsv"),
        patterns=step.result("decoding/patterns.tsv"),
        time_courses=step.result("decoding/time_courses.tsv"),
        evoked=step.result("decoding/evoked.tsv"),
        topographies=step.result("decoding/topographies.tsv"),
        learning_curve=step.result("decoding/learning_curve.tsv"),
        alignment=step.result("decoding/alignment.tsv"),
        table=step.result("preferences.tsv"),
        preferences=step.work("preferences.npz"),
    log:
        step.log,
    conda:
        step.conda
    threads: 1
    resources:
        **needs(mem_mb=2000, minutes=10, mem_a_mb=20, minutes_a_mb=0.1),
    params:
        **step.params,
    script:
        "../scripts/collect_preferences.py"


# EEG has enough kinds of feedback to keep every core busy in ranking, and then in the group
# analysis. A survey may be one block, so the two share the cores and run side by side.
half_the_cores = max(1, (workflow.resource_settings.cores or 1) // 2)
cohort_threads = 4 if plan.participants else min(4, half_the_cores)
