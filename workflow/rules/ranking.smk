# From pairwise preferences to rankings.

step = plan.step("rank_items", env="rank", settings=["ranking", "seed"], gathers=True)


rule rank_items:
    """Each person's ranking by every ranker, its regret, and the population's scores."""
    input:
        preferences=rules.collect_preferences.output.preferences,
        stimuli=plan.if_planned(rules.describe_stimuli.output.stimuli),
        embeddings=plan.if_planned(rules.embed_videos.output.embeddings),
    output:
        ranks=step.result("ranking/ranks.tsv"),
        scores=report(
            step.result("ranking/scores.tsv"),
            "../report/regret.rst",
            category="Against the targets",
        ),
        population=report(
            step.result("ranking/population.tsv"), "../report/worth.rst", category="Preferences"
        ),
        next_pairs=step.result("ranking/next_pairs.tsv"),
        explanations=step.result("ranking/explanations.tsv"),
        cares=step.result("ranking/cares.tsv"),
        receipt=touch(step.receipt()),
    log:
        step.log,
    conda:
        step.conda
    threads: cohort_threads
    resources:
        **needs(mem_mb=2000, minutes=60, mem_a_mb=50, minutes_a_mb=10),
    params:
        **step.params,
        forks=True,
    script:
        "../scripts/rank_items.py"
