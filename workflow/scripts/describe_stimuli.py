"""Trim and resample the trajectories, and compute their features."""

from _job import job
from robopref import store, tsv
from robopref.problems import Findings
from robopref.ranking.measure import measure
from robopref.study.files import as_files
from robopref.study.stimuli import read_stimuli

# take_stock has already reported whatever the readers find.
stimuli, timings = measure(read_stimuli(as_files(job.params.files), Findings()))
store.save(job.output.stimuli, stimuli)
tsv.write(job.output.trajectories, timings)
