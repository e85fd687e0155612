"""Read, filter and epoch one participant's EEG, and apply the artifact rule."""

from _job import job
from robopref.cohort.recordings import screened_windows
from robopref.io import store
from robopref.study.files import as_files

files = as_files(job.params.recordings)
screened = screened_windows(job.params.participant, files, job.params.settings)
store.save(job.output.windows, screened.windows)
store.save(job.output.quality, screened.quality)
