"""Draw the figures, and write the page and the run's last lines."""

from pathlib import Path

from _job import also_made, job
from robopref.io import store
from robopref.io.atomic import write_text
from robopref.io.results import ResultTables
from robopref.report.page import Study, render
from robopref.report.results import Results
from robopref.study.checked import CheckedStudy

previews = store.load(job.input.previews[0]) if job.input.previews else {}
results = Results(
    ResultTables(job.params.tables),
    movies={item: shown["movie"].tobytes() for item, shown in previews.items()},
    stills={
        item: [still.tobytes() for still in shown["stills"]] for item, shown in previews.items()
    },
)
checked = store.load(job.input.study, CheckedStudy)
study = Study(job.params.study, job.params.settings, checked, job.params.run)
staging, record = Path(job.output.figures), Path(job.params.record)
with store.disk_cache(job.params.cache, job.params.code) as cached:
    rendered = render(study, results, staging, record, job.threads, cached)
write_text(job.output.captions, rendered.captions)
write_text(job.output.page, rendered.page)
also_made(rendered.figures)
write_text(job.output.summary, rendered.summary)
