"""Fetch one file of sources.csv, or the VGG weights."""

from _job import job
from robopref.io.download import download

download(**job.params.source, destination=job.output.file)
