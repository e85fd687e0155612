"""Draw the figures, and write the page and the run's last lines."""

from pathlib import Path

from _job import job
from robopref import store
from robopref.atomic import write_text
from robopref.report.page import render
from robopref.report.participant_text import last_lines
from robopref.report.results import Results

results = Results(job.params.tables)
stock = store.load(job.input.stock)
page = render(job.params.study, results, stock, job.params.settings, Path(job.output.figures))
write_text(job.output.page, page)
write_text(job.output.summary, last_lines(results["participants"]))
