"""Draw the figures, and write the page and the run's last lines."""

from pathlib import Path

from _job import job
from robopref import store
from robopref.atomic import write_text
from robopref.report.page import Study, render
from robopref.report.people.text import last_lines
from robopref.report.results import Results

previews = store.load(job.input.previews[0]) if job.input.previews else {}
results = Results(
    job.params.tables,
    movies={item: one["movie"].tobytes() for item, one in previews.items()},
    stills={item: [still.tobytes() for still in one["stills"]] for item, one in previews.items()},
)
study = Study(job.params.study, job.params.settings, store.load(job.input.stock), job.params.run)
staging, record = Path(job.output.figures), Path(job.params.record)
page, captions = render(study, results, staging, record, job.threads)
write_text(job.output.captions, captions)
write_text(job.output.page, page)
write_text(job.output.summary, last_lines(results["participants"]))
