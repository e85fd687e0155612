# report.html, and the page that `snakemake --report` opens with.


report: "../report/workflow.rst"


step = plan.step(
    "write_report",
    env="report",
    settings=sorted(plan.settings.keys() - {"study", "results"}),
    gathers=True,
)


rule write_report:
    """One self-contained page with the findings, the figures and the main tables."""
    input:
        stock=rules.take_stock.output.stock,
        tables=list(plan.tables().values()),
    output:
        page=report(step.result("report.html"), "../report/page.rst", category="Report"),
        figures=report(
            directory(step.work("figures")),
            "../report/figure.rst",
            category="Figures",
            patterns=["{name}.svg"],
        ),
        summary=step.work("summary.txt"),
    log:
        step.log,
    conda:
        step.conda
    resources:
        mem_mb=2000,
    params:
        **step.params,
        tables=lambda wildcards: plan.tables(),
        study=lambda wildcards: plan.study.name,
    script:
        "../scripts/write_report.py"
