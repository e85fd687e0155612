"""Read, filter and epoch one participant's EEG."""

from _job import job
from robopref.cohort.recordings import windows_of
from robopref.io import store
from robopref.study.files import as_files

files = as_files(job.params.recordings)
store.save(job.output.windows, windows_of(job.params.participant, files, job.params.settings))
