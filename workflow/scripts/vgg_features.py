"""Compute the VGG features and the pace of each video's frames; unchanged videos are cached."""

from functools import cache, partial
from typing import Any

from _job import job
from robopref.core.progress import progress
from robopref.io import store
from robopref.io.digest import checksum, digest, stamp
from robopref.study.clips import Clip, cut_clips
from robopref.study.files import as_files
from robopref.video.vgg import Backbone, Described, Extractor, arithmetic

video = job.params.settings["video"]
*files, weights = as_files(job.params.files)
clips, path = cut_clips(files, video.pop("clips")), arithmetic(video["precision"], video["gpu"])
extractor = cache(partial(Extractor.load, video["backbone"], weights.path, *path))


def compute(clip: Clip) -> Any:
    """The weights are loaded only if some clip is new."""
    return extractor().describe(clip.footage(video["frames"], video["side"], job.threads))


with store.disk_cache(job.params.cache, job.params.code) as cached:
    recipe = digest(video, path, stamp(weights.path))
    features = {
        clip.file.stem: cached(digest(recipe, clip.key), partial(compute, clip))
        for clip in progress(clips, "videos")
    }
own = (weights.path, checksum(weights.path)) if video["weights"] else ()
backbone = Backbone(video["backbone"], video["frames"], video["side"], video["precision"], *own)
store.save(job.output.features, Described(features, backbone, path._asdict()))
