# From recordings to decoded agreement: three jobs for each participant.
#
# Each job passes on a record with the participant's status, so bad input never fails a job.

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
    resources:
        mem_mb=1000,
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
    resources:
        mem_mb=1000,
    params:
        **step.params,
    script:
        "../scripts/extract_features.py"


step = plan.step("classify", env="decode", each="participant")


rule classify:
    """Predict agreement from observation, statement and combined feedback, out of sample."""
    input:
        features=rules.extract_features.output.features,
    output:
        decoded=step.work("{participant}.npz"),
    log:
        step.log,
    conda:
        step.conda
    resources:
        mem_mb=1000,
    params:
        **step.params,
    script:
        "../scripts/classify.py"
