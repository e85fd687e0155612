"""Write the simulated study, and beside it the truth that was planted in it."""

from pathlib import Path

from _job import job
from robopref import tsv
from robopref.simulate.write import write_study

truth = write_study(Path(job.output.study[0]).parent, **job.params.settings, workers=job.threads)
for path in job.output.truth:
    tsv.write(path, truth[Path(path).stem])
