"""Write the simulated study."""

from pathlib import Path

from _job import job
from robopref.simulate.write import write_study

write_study(Path(job.output.study[0]).parent, **job.params.settings)
