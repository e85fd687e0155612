# Checking the study, and describing its stimuli.

from robopref.core.tables import stimuli, study

step = plan.add_step(
    "check_study",
    env="study",
    after_check=False,
    settings=[
        "eeg",
        "events",
        "trials",
        "decoding",
        "compare",
        "responses",
        "screening",
        "questionnaire",
        "survey",
        "trajectories",
        "group.space",
        "video.clips",
    ],
    files=plan.all_files(),
    tables=study.TABLES,
)


rule check_study:
    """Find the participants, read the tables, and list every problem before any heavy job."""
    input:
        this_run.stamp(step),
        plan.made_by_jobs(step.files),
    output:
        **step.tables,
        check=report(
            step.result("check.txt"),
            "../report/check.rst",
            category="Data quality",
            subcategory="Files",
            labels={"file": "The check of the study"},
        ),
        study=step.work("study.npz"),
        receipt=step.receipt,
    log:
        step.log,
    conda:
        step.conda
    threads: 2
    resources:
        **needs(step.files, mem_mb=4000, minutes=30, minutes_per_input_mb=0.01),
    params:
        **step.params,
        cache=step.cache,
    script:
        "../scripts/check_study.py"


rule check:
    """Only the check: `snakemake --cores 1 check`."""
    input:
        rules.check_study.output,


step = plan.add_step(
    "describe_stimuli",
    env="study",
    settings=["trajectories"],
    files=plan.inventory.files("blocks", "features", "trajectories", "scenes"),
    tables=stimuli.TABLES,
    when=plan.has("blocks", "features", "trajectories"),
)


rule describe_stimuli:
    """Trim and resample the trajectories, and compute their features."""
    input:
        this_run.stamp(step),
        plan.made_by_jobs(step.files),
    output:
        **step.tables,
        stimuli=step.work("stimuli.npz"),
        receipt=step.receipt,
    log:
        step.log,
    conda:
        step.conda
    threads: 1
    resources:
        **needs(step.files, mem_mb=1000, minutes=10, mem_per_input_mb=20, minutes_per_input_mb=0.2),
    params:
        **step.params,
    script:
        "../scripts/describe_stimuli.py"
