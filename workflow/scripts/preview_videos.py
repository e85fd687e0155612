"""Make a film strip and a small movie of each video; unchanged videos are cached."""

from functools import partial

import pandas as pd

from _job import job
from robopref.core.progress import progress
from robopref.core.tables.video import CLIPS
from robopref.io import store, tsv
from robopref.study.clips import cut_clips
from robopref.study.files import as_files
from robopref.video.previews import preview

clips = cut_clips(as_files(job.params.files), job.params.settings["video"]["clips"])
with store.disk_cache(job.params.cache, job.params.code) as cached:
    previews = {
        clip.file.stem: cached(clip.key, partial(preview, clip))
        for clip in progress(clips, "videos")
    }
rows = [{"item": item} | shown.pop("about") for item, shown in previews.items()]
tsv.write_tables(job.output, [CLIPS], {"clips": pd.DataFrame(rows)})
store.save(job.output.previews, previews)
