# Where each person stands among the items, and how close the group stands.

from robopref.core.tables import group as group_tables

step = plan.add_step(
    "score_trust", env="group", tables=[group_tables.TRUST], when=plan.has("questionnaires")
)


rule score_trust:
    """Each person's trust score, from 0 to 100."""
    input:
        this_run.stamp(step),
        study=rules.check_study.output.study,
        participants=rules.collect_preferences.output.participants,
    output:
        **step.tables,
        receipt=step.receipt,
    log:
        step.log,
    conda:
        step.conda
    threads: 1
    resources:
        **needs(mem_mb=1000, minutes=5, mem_per_input_mb=10),
    params:
        **step.params,
    script:
        "../scripts/score_trust.py"


step = plan.add_step(
    "analyse_group",
    env="group",
    settings=["group", "seed"],
    tables=group_tables.ANALYSIS,
    gathers=True,
)


rule analyse_group:
    """Graphs, centres, distinctiveness, cohesion and teams, and a held-out test of the space."""
    input:
        this_run.stamp(step),
        preferences=rules.collect_preferences.output.collected,
        stimuli=plan.if_planned(rules.describe_stimuli.output.stimuli),
        embeddings=plan.if_planned(rules.embed_videos.output.embeddings),
        trust=plan.if_planned(rules.score_trust.output.trust),
    output:
        **in_report(step, people="The group", population="The group"),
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
        "../scripts/analyse_group.py"
