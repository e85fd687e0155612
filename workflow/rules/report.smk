# report.html, and the page that `snakemake --report` opens with.

from robopref.runner.provenance import describe_run


report: "../report/workflow.rst"


FIGURE_RECORD = "figures/.robopref.json"
step = plan.add_step(
    "write_report",
    env="report",
    settings=sorted(plan.settings.keys() - {"study", "results"}),
    extras=[FIGURE_RECORD],
    gathers=True,
)


rule write_report:
    """One self-contained page with the findings, the figures and the main tables."""
    input:
        this_run.stamp(step),
        study=rules.check_study.output.study,
        previews=plan.if_planned(rules.preview_videos.output.previews),
        tables=list(plan.tables().values()),
    output:
        page=report(
            step.result("report.html"),
            "../report/page.rst",
            category="Findings",
            labels={"page": "The report"},
        ),
        figures=report(
            directory(step.work("figures")),
            "../report/figure.rst",
            category="{section}",
            subcategory="Figures",
            labels={"figure": "{figure}", "of": "{of}"},
            patterns=["{section}/{figure}/{of}/{name}.svg"],
        ),
        captions=step.result("figures/captions.txt"),
        summary=step.work("summary.txt"),
        receipt=step.receipt,
    log:
        step.log,
    conda:
        step.conda
    threads: 4
    resources:
        **needs(mem_mb=2000, minutes=30, mem_per_input_mb=30, minutes_per_input_mb=0.1),
    params:
        **step.params,
        forks=True,
        cache=step.cache,
        tables=lambda wildcards: plan.tables(),
        study=lambda wildcards: plan.study.name,
        run=lambda wildcards: describe_run(this_run),
        record=lambda wildcards: str(plan.results / FIGURE_RECORD),
    script:
        "../scripts/write_report.py"
