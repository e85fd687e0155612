# report.html, and the page that `snakemake --report` opens with.

from robopref.planning.provenance import describe_run


report: "../report/workflow.rst"


step = plan.step(
    "write_report",
    env="report",
    settings=sorted(plan.settings.keys() - {"study", "results"}),
    gathers=True,
)
figure_record = step.extra("figures/.robopref.json")


rule write_report:
    """One self-contained page with the findings, the figures and the main tables."""
    input:
        stock=rules.take_stock.output.stock,
        previews=plan.if_planned(rules.preview_videos.output.previews),
        tables=list(plan.tables().values()),
    output:
        page=report(step.result("report.html"), "../report/page.rst", category="Report"),
        figures=report(
            directory(step.work("figures")),
            "../report/figure.rst",
            category="{section}",
            patterns=["{section}/{name}.svg"],
        ),
        captions=step.result("figures/captions.txt"),
        summary=step.work("summary.txt"),
    log:
        step.log,
    conda:
        step.conda
    threads: 4
    resources:
        **needs(mem_mb=2000, minutes=30, mem_a_mb=30, minutes_a_mb=0.1),
    params:
        **step.params,
        forks=True,
        tables=lambda wildcards: plan.tables(),
        study=lambda wildcards: plan.study.name,
        run=lambda wildcards: describe_run(plan, workflow.rules),
        record=lambda wildcards: figure_record,
    script:
        "../scripts/write_report.py"
