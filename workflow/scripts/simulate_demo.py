"""Write the simulated study, and beside it the truth that was planted in it."""

from pathlib import Path

from _job import job
from robopref.core.tables import demo
from robopref.io import tsv
from robopref.simulate.write import write_study

truth = write_study(Path(job.output.study[0]).parent, **job.params.settings, workers=job.threads)
tsv.write_tables(job.output, demo.PLANTED_TABLES, truth)
