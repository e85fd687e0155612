"""Predict one participant's agreement out of sample, and summarise their windows for pooling."""

from _job import job
from robopref import store
from robopref.eeg.decode import with_predictions

record, summaries = with_predictions(store.load(job.input.features), store.load(job.input.windows))
store.save(job.output.summaries, summaries)
store.save(job.output.decoded, record)
