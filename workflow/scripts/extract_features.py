"""Compute one participant's tangent-space features for every outer and inner fold."""

from functools import partial

from _job import job
from robopref.core.status import Outcome
from robopref.eeg.features import extract_features
from robopref.eeg.windows import Windows
from robopref.io import store
from robopref.io.results import load_items

windows = store.load(job.input.windows, Outcome[Windows])
extract = partial(extract_features, windows.participant, load_items(job.input.stimuli))
store.save(job.output.features, windows.then(extract))
