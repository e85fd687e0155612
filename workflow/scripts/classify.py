"""Predict one participant's agreement with each statement, out of sample."""

from _job import job
from robopref import store
from robopref.eeg.classify import with_predictions

store.save(job.output.decoded, with_predictions(store.load(job.input.features)))
