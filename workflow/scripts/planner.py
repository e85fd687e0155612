"""Forecast what studies of several sizes would find, and draw it."""

from pathlib import Path

from _job import job, terminal
from robopref.core.tables.planner import TABLES
from robopref.io import tsv
from robopref.planner.assumptions import assume
from robopref.planner.forecast import forecast
from robopref.report.papers.planner import planner_figures
from robopref.report.results import Results
from robopref.report.style import look

asked, seed = job.params.settings["planner"], job.params.settings["seed"]
assumed = assume(asked, job.params.files)
tables = forecast(assumed, asked["comparisons"], asked["participants"], asked["repeats"], seed)
tsv.write_tables(job.output, TABLES, tables)
with look():
    (picture,) = planner_figures(Results({table.name: tables[table.key] for table in TABLES}))
    Path(job.output.figure).write_bytes(picture.svg(simulated=True))
print(f"Planner: {Path(job.output.figure).absolute()}", file=terminal)
