# Where each person stands among the items, and how close the group stands.

step = plan.step("score_trust", env="group", when=plan.has("questionnaires"))


rule score_trust:
    """Each person's trust score, from 0 to 100."""
    input:
        stock=rules.take_stock.output.stock,
        participants=rules.collect_preferences.output.participants,
    output:
        trust=step.result("group/trust.tsv"),
        receipt=touch(step.receipt()),
    log:
        step.log,
    conda:
        step.conda
    threads: 1
    resources:
        **needs(mem_mb=1000, minutes=5, mem_a_mb=10),
    params:
        **step.params,
    script:
        "../scripts/score_trust.py"


step = plan.step("analyse_group", env="group", settings=["group", "seed"], gathers=True)


rule analyse_group:
    """Graphs, centres, distinctiveness, cohesion and teams, and a held-out test of the space."""
    input:
        preferences=rules.collect_preferences.output.preferences,
        stimuli=plan.if_planned(rules.describe_stimuli.output.stimuli),
        embeddings=plan.if_planned(rules.embed_videos.output.embeddings),
        trust=plan.if_planned(rules.score_trust.output.trust),
    output:
        blocks=step.result("group/blocks.tsv"),
        space=step.result("group/space.tsv"),
        graph=step.result("group/graph.tsv"),
        edges=step.result("group/edges.tsv"),
        validation=step.result("group/validation.tsv"),
        teams=step.result("group/teams.tsv"),
        proposal=step.result("group/proposal.tsv"),
        agreement=step.result("group/agreement.tsv"),
        agreement_summary=step.result("group/agreement_summary.tsv"),
        people=report(step.result("group/people.tsv"), "../report/people.rst", category="The group"),
        population=report(
            step.result("group/population.tsv"), "../report/cohesion.rst", category="The group"
        ),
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
        "../scripts/analyse_group.py"
