"""Fit one participant's repair, and judge their signal before and after it."""

from _job import job
from robopref.core.status import Outcome
from robopref.eeg.screening import screen
from robopref.eeg.windows import Windows
from robopref.io import store

screened = screen(store.load(job.input.windows, Outcome[Windows]), job.params.settings)
store.save(job.output.repair, screened.repair)
store.save(job.output.quality, screened.quality)
