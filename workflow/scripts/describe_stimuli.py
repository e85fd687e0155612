"""Trim and resample the trajectories, and compute their features."""

from _job import job
from robopref.core.errors import Findings
from robopref.core.tables.stimuli import TABLES
from robopref.io import store, tsv
from robopref.study.files import as_files
from robopref.study.stimuli import read_stimuli
from robopref.trajectories.measure import measure
from robopref.trajectories.tables import stimulus_tables

# check_study has already reported whatever the readers find.
read = read_stimuli(as_files(job.params.files), Findings(), job.params.settings["trajectories"])
stimuli, timings = measure(read)
store.save(job.output.stimuli, stimuli)
tsv.write_tables(job.output, TABLES, stimulus_tables(read, stimuli, timings))
