"""Compute one participant's tangent-space features for every outer and inner fold."""

from functools import partial

from _job import job
from robopref.eeg.features import extract_features
from robopref.io import store
from robopref.io.results import load_items
from robopref.io.windows import load_repaired

windows = load_repaired(job.input.windows, job.input.repair)
extract = partial(extract_features, windows.participant, load_items(job.input.stimuli))
store.save(job.output.features, windows.then(extract))
