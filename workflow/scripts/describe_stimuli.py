"""Trim and resample the trajectories, and compute their features."""

from _job import job
from robopref import store, tsv
from robopref.problems import Findings
from robopref.ranking.measure import measure
from robopref.ranking.stimulus_tables import path_table, target_table
from robopref.study.files import as_files
from robopref.study.stimuli import read_stimuli

# take_stock has already reported whatever the readers find.
read = read_stimuli(as_files(job.params.files), Findings())
stimuli, timings = measure(read)
store.save(job.output.stimuli, stimuli)
tsv.write(job.output.trajectories, timings)
tsv.write(job.output.paths, path_table(stimuli, timings["item"]))
tsv.write(job.output.targets, target_table(read.blocks))
