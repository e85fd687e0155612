"""Forecast what studies of several sizes would find, and draw it."""

from pathlib import Path

from _job import job, terminal
from robopref import tsv
from robopref.planner.assumptions import assume
from robopref.planner.forecast import forecast
from robopref.report.papers.planner import planner_figures
from robopref.report.results import Results

asked, seed = job.params.settings["planner"], job.params.settings["seed"]
assumed = assume(asked, job.params.files)
tables = forecast(assumed, asked["comparisons"], asked["participants"], asked["repeats"], seed)
for name, table in tables.items():
    tsv.write(job.output[name], table)
(picture,) = planner_figures(Results({f"planner/{name}": job.output[name] for name in tables}))
Path(job.output.figure).write_bytes(picture.svg(simulated=True))
print(f"Planner: {Path(job.output.figure).absolute()}", file=terminal)
