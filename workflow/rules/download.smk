# The files of sources.csv, and the VGG weights. An output is named after its address and checksum.

step = plan.add_step("download", env="download", each="source")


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
