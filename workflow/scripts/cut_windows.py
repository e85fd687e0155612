"""Read, filter and epoch one participant's EEG, and apply the artifact rule."""

from _job import job
from robopref import store
from robopref.eeg.participant import with_windows
from robopref.study.files import as_files

files = as_files(job.params.recordings)
store.save(job.output.windows, with_windows(job.params.participant, files, job.params.settings))
