# From pairwise preferences to rankings.

from robopref.core.tables import ranking, reward

step = plan.add_step(
    "rank_items",
    env="rank" if not plan.settings["rankers"] else "decode",  # one file may hold decoders too
    settings=["ranking", "rankers", "seed"],
    tables=(*ranking.TABLES, *reward.TABLES),
    gathers=True,
)


rule rank_items:
    """Each person's ranking by every ranker, its regret, the population's scores, and the reward."""
    input:
        this_run.stamp(step),
        preferences=rules.collect_preferences.output.collected,
        stimuli=plan.if_planned(rules.describe_stimuli.output.stimuli),
        embeddings=plan.if_planned(rules.embed_videos.output.embeddings),
        embedder=rules.embed_videos.output.embedder if plan.has("videos") else [],
    output:
        **in_report(step, scores="Against the targets", population="Preferences"),
        reward=step.result(reward.REWARD_FILE),
        receipt=step.receipt,
    log:
        step.log,
    conda:
        step.conda
    threads: cohort_threads
    resources:
        **needs(mem_mb=2000, minutes=60, mem_per_input_mb=50, minutes_per_input_mb=10),
    params:
        **step.params,
        forks=True,
    script:
        "../scripts/rank_items.py"
