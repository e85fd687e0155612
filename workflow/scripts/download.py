"""Fetch one file of sources.csv, or the VGG weights."""

from _job import job
from robopref.io.download import download
from robopref.study.sources import Source, with_address

source = with_address(Source(**job.params.source))
download(source.name, source.url, source.sha256, job.output.file)
