"""Compute one participant's tangent-space features for every outer and inner fold."""

from _job import job
from robopref import store
from robopref.eeg.features import with_features
from robopref.stimuli import Stimuli

record = store.load(job.input.windows)
store.save(job.output.features, with_features(record, Stimuli.load(job.input.stimuli)))
