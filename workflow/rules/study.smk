# Getting the study's files, and taking stock of them.
#
# Each rule stands under its step, which fingerprints the code, settings and files that the rule
# may use, and names its outputs. See robopref/planning/step.py.

step = plan.step("download", env="download", each="source")


rule download:
    """Fetch a file of sources.csv, or the VGG weights, and verify its checksum."""
    output:
        file=step.result("work/downloads/{source}"),
    log:
        step.log,
    localrule: True  # a cluster's nodes may have no network
    conda:
        step.conda
    threads: 1
    resources:
        **needs(mem_mb=500, minutes=120),
    params:
        **step.params,
        source=lambda wildcards: vars(plan.downloads[wildcards.source]),
    script:
        "../scripts/download.py"


step = plan.step(
    "take_stock",
    env="study",
    settings=[
        "eeg",
        "events",
        "trials",
        "decoding",
        "questionnaire",
        "survey",
        "group.space",
        "video.clips",
    ],
    files=plan.all_files(),
)


rule take_stock:
    """Find the participants, read the tables, and list every problem before any heavy job."""
    input:
        plan.made_by_jobs(step.files),
    output:
        check=report(step.result("check.txt"), "../report/check.rst", category="Data quality"),
        inputs=step.result("inputs.tsv"),
        stock=step.work("stock.npz"),
    log:
        step.log,
    conda:
        step.conda
    threads: 2
    resources:
        **needs(step.files, mem_mb=4000, minutes=30, minutes_a_mb=0.01),
    params:
        **step.params,
        memory=step.memory(),
    script:
        "../scripts/take_stock.py"


rule check:
    """Only take stock: `snakemake --cores 1 check`."""
    input:
        rules.take_stock.output,


step = plan.step(
    "describe_stimuli",
    env="study",
    files=plan.inventory.files("blocks", "features", "trajectories", "scenes"),
    when=plan.has("blocks", "features", "trajectories"),
)


rule describe_stimuli:
    """Trim and resample the trajectories, and compute their features."""
    input:
        plan.made_by_jobs(step.files),
        ancient(plan.after_check(step.work("stimuli.npz"))),
    output:
        stimuli=step.work("stimuli.npz"),
        trajectories=step.result("stimuli/trajectories.tsv"),
        paths=step.result("stimuli/paths.tsv"),
        targets=step.result("stimuli/targets.tsv"),
    log:
        step.log,
    conda:
        step.conda
    threads: 1
    resources:
        **needs(step.files, mem_mb=1000, minutes=10, mem_a_mb=20, minutes_a_mb=0.2),
    params:
        **step.params,
    script:
        "../scripts/describe_stimuli.py"
