"""Forecast what studies of several sizes would find, and draw it."""

from pathlib import Path

from _job import job
from robopref.core.tables.planner import TABLES
from robopref.io import tsv
from robopref.planner.assumptions import assume
from robopref.planner.forecast import forecast
from robopref.planner.power import power
from robopref.report.papers.planner import planner_figures
from robopref.report.papers.power import power_figures, sizes_needed
from robopref.report.results import Results
from robopref.report.style import look

asked, seed = job.params.settings["planner"], job.params.settings["seed"]
assumed = assume(asked, job.params.files)
sizes = asked["comparisons"], asked["participants"], asked["repeats"], seed
tables = forecast(assumed, *sizes) | {
    "power": power(assumed, *sizes, asked["lead"], asked["effect"])
}
tsv.write_tables(job.output, TABLES, tables)
results = Results({table.name: tables[table.key] for table in TABLES})
with look():
    pictures = [*planner_figures(results), *power_figures(results)]
    Path(job.output.figure).write_bytes(pictures[0].svg(simulated=True))
    Path(job.output.power_figure).write_bytes(pictures[-1].svg(simulated=True))
Path(job.output.sizes).write_text("".join(f"{line}\n" for line in sizes_needed(tables["power"])))
