"""Predict one participant's agreement out of sample, and summarise their windows for pooling."""

from _job import job
from robopref.core.status import Outcome
from robopref.eeg.decode import decode_alone
from robopref.eeg.decoders import own_decoders
from robopref.eeg.features import Features
from robopref.io import store
from robopref.io.plugins import load_functions
from robopref.io.windows import load_repaired

own = own_decoders(load_functions(job.params.settings["decoders"]))
features = store.load(job.input.features, Outcome[Features])
windows = load_repaired(job.input.windows, job.input.repair).value
unpooled, summaries = None, None
if windows and features.value:
    unpooled, summaries = decode_alone(windows, features.value, own)
store.save(job.output.summaries, summaries)
store.save(job.output.unpooled, Outcome(features.participant, features.status, unpooled))
