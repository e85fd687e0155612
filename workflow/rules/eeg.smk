# From recordings to decoded agreement: four jobs for each participant, then one for all.
#
# Each job passes on an outcome with the participant's status, so bad input never fails a job.

from robopref.io.locations import decoder_file

step = plan.add_step(
    "cut_windows",
    env="study",
    settings=["eeg", "events", "trials", "compare.within"],
    each="participant",
)


rule cut_windows:
    """Read, filter and epoch a participant's EEG."""
    input:
        this_run.stamp(step),
        lambda wildcards: plan.made_by_jobs(plan.eeg_files(wildcards.participant)),
    output:
        windows=step.work("{participant}.npz"),
        receipt=step.receipt,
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
            mem_per_input_mb=1,
            minutes_per_input_mb=0.01,
        ),
    params:
        **step.params,
        participant=lambda wildcards: plan.participants[wildcards.participant],
        recordings=lambda wildcards: plan.eeg_files(wildcards.participant),
    script:
        "../scripts/cut_windows.py"


step = plan.add_step(
    "repair_artifacts", env="study", settings=["eeg.reference", "artifacts"], each="participant"
)


rule repair_artifacts:
    """Fit the repair of noisy channels, blinks and pops, and judge the signal before and after."""
    input:
        this_run.stamp(step),
        windows=rules.cut_windows.output.windows,
    output:
        repair=step.work("{participant}.npz"),
        quality=step.work("quality/{participant}.npz"),
        receipt=step.receipt,
    log:
        step.log,
    conda:
        step.conda
    threads: 1
    resources:
        **needs(mem_mb=1000, minutes=10, mem_per_input_mb=5, minutes_per_input_mb=0.02),
    params:
        **step.params,
    script:
        "../scripts/repair_artifacts.py"


step = plan.add_step(
    "extract_features",
    env="decode",
    settings=["trajectories"],
    files=plan.inventory.files("blocks", "features", "trajectories"),
    each="participant",
)


rule extract_features:
    """xDAWN covariances in the tangent space, for the outer and the nested inner folds."""
    input:
        this_run.stamp(step),
        windows=rules.cut_windows.output.windows,
        repair=rules.repair_artifacts.output.repair,
        stimuli=plan.if_planned(rules.describe_stimuli.output.stimuli),
    output:
        features=step.work("{participant}.npz"),
        receipt=step.receipt,
    log:
        step.log,
    conda:
        step.conda
    threads: 1
    resources:
        **needs(mem_mb=1500, minutes=20, mem_per_input_mb=20, minutes_per_input_mb=0.5),
    params:
        **step.params,
    script:
        "../scripts/extract_features.py"


step = plan.add_step("classify", env="decode", settings=["decoders"], each="participant")


rule classify:
    """Predict agreement from observation, statement and combined feedback, out of sample."""
    input:
        this_run.stamp(step),
        windows=rules.cut_windows.output.windows,
        repair=rules.repair_artifacts.output.repair,
        features=rules.extract_features.output.features,
    output:
        unpooled=step.work("{participant}.npz"),
        summaries=step.work("summaries/{participant}.npz"),
        receipt=step.receipt,
    log:
        step.log,
    conda:
        step.conda
    threads: 1
    resources:
        **needs(mem_mb=1500, minutes=10, mem_per_input_mb=10, minutes_per_input_mb=0.1),
    params:
        **step.params,
    script:
        "../scripts/classify.py"


step = plan.add_step(
    "pool_decoders",
    env="decode",
    settings=["decoding"],
    extras=map(decoder_file, plan.participants.values()),
    when=bool(plan.participants),
    gathers=True,
)


rule pool_decoders:
    """Fit the ensemble decoder with what participants learn from each other, and save it."""
    input:
        this_run.stamp(step),
        study=rules.check_study.output.study,
        unpooled=plan.for_everyone(rules.classify.output.unpooled),
        summaries=plan.for_everyone(rules.classify.output.summaries),
    output:
        decoded=step.work("decoded.npz"),
        receipt=step.receipt,
    log:
        step.log,
    conda:
        step.conda
    threads: 4
    resources:
        **needs(mem_mb=2000, minutes=20, mem_per_input_mb=0.5, minutes_per_input_mb=0.02),
    params:
        **step.params,
        forks=True,
    script:
        "../scripts/pool_decoders.py"
