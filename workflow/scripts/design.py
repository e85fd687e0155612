"""Write the schedule of a study that is yet to be run."""

import pandas as pd

from _job import job
from robopref.core.ids import normalise_id
from robopref.design.candidates import read_candidates
from robopref.design.schedule import make_schedule
from robopref.io import tsv
from robopref.study.files import as_files

settings = job.params.settings
candidates = read_candidates(as_files(job.params.files), settings["trajectories"])
table = pd.DataFrame(make_schedule(candidates.blocks, settings["design"], settings["seed"]))
names = {item: file.name for item, file in candidates.videos.items()}
for side in "ab" if names else "":
    table[f"video_{side}"] = table[f"item_{side}"].map(normalise_id).map(names)
tsv.write(job.output.schedule, table, separator=",")
