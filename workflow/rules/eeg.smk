# From recordings to decoded agreement: three jobs for each participant, then one for all.
#
# Each job passes on a record with the participant's status, so bad input never fails a job.

from robopref.eeg.decoder_file import decoder_file

step = plan.step(
    "cut_windows",
    env="study",
    settings=["eeg", "events", "trials", "artifacts"],
    each="participant",
)


rule cut_windows:
    """Read, filter and epoch a participant's EEG, and apply the artifact rule."""
    input:
        lambda wildcards: plan.made_by_jobs(plan.eeg_files(wildcards.participant)),
        ancient(plan.after_check(step.work("{participant}.npz"))),
    output:
        windows=step.work("{participant}.npz"),
    log:
        step.log,
    conda:
        step.conda
    threads: 1
    resources:
        **needs(
            lambda wildcards: plan.eeg_files(wildcards.participant),
            mem_mb=1000,
            minutes=10,
            mem_a_mb=1,
            minutes_a_mb=0.01,
        ),
    params:
        **step.params,
        participant=lambda wildcards: plan.participants[wildcards.participant],
        recordings=lambda wildcards: plan.eeg_files(wildcards.participant),
    script:
        "../scripts/cut_windows.py"


step = plan.step(
    "extract_features",
    env="decode",
    files=plan.inventory.files("blocks", "features", "trajectories"),
    each="participant",
)


rule extract_features:
    """xDAWN covariances in the tangent space, for the outer and the nested inner folds."""
    input:
        windows=rules.cut_windows.output.windows,
        stimuli=plan.if_planned(rules.describe_stimuli.output.stimuli),
    output:
        features=step.work("{participant}.npz"),
    log:
        step.log,
    conda:
        step.conda
    threads: 1
    resources:
        **needs(mem_mb=1500, minutes=20, mem_a_mb=20, minutes_a_mb=0.5),
    params:
        **step.params,
    script:
        "../scripts/extract_features.py"


step = plan.step("classify", env="decode", each="participant")


rule classify:
    """Predict agreement from observation, statement and combined feedback, out of sample."""
    input:
        windows=rules.cut_windows.output.windows,
        features=rules.extract_features.output.features,
    output:
        decoded=step.work("{participant}.npz"),
        summaries=step.work("summaries/{participant}.npz"),
    log:
        step.log,
    conda:
        step.conda
    threads: 1
    resources:
        **needs(mem_mb=1500, minutes=10, mem_a_mb=10, minutes_a_mb=0.1),
    params:
        **step.params,
    script:
        "../scripts/classify.py"


step = plan.step(
    "pool_decoders", env="decode", settings=["decoding"], when=bool(plan.participants), gathers=True
)
decoders = {who: step.extra(decoder_file(who)) for who in plan.participants.values()}


rule pool_decoders:
    """Finish the ensemble decoder with what participants learn from each other, and save it."""
    input:
        stock=rules.take_stock.output.stock,
        decoded=plan.for_everyone(rules.classify.output.decoded),
        summaries=plan.for_everyone(rules.classify.output.summaries),
    output:
        decoded=step.work("decoded.npz"),
    log:
        step.log,
    conda:
        step.conda
    threads: 4
    resources:
        **needs(mem_mb=2000, minutes=20, mem_a_mb=0.5, minutes_a_mb=0.02),
    params:
        **step.params,
        forks=True,
        decoders=lambda wildcards: decoders,
    script:
        "../scripts/pool_decoders.py"
