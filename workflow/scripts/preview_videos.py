"""Make a film strip and a small movie of each video; unchanged videos are remembered."""

from functools import partial

import pandas as pd

from _job import job
from robopref import store, tsv
from robopref.progress import progress
from robopref.study.clips import cut_clips
from robopref.study.files import as_files
from robopref.video.previews import preview

clips = cut_clips(as_files(job.params.files), job.params.settings["video"]["clips"])
with store.remembering(job.params.memory) as recall:
    previews = {
        clip.file.stem: recall(clip.key, partial(preview, clip))
        for clip in progress(clips, "videos")
    }
rows = [{"item": item} | one.pop("about") for item, one in previews.items()]
tsv.write(job.output.clips, pd.DataFrame(rows))
store.save(job.output.previews, previews)
