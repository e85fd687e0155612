"""Compute the VGG features and the pace of each video's frames; unchanged videos are cached."""

from functools import cache, partial
from threading import Lock

from _job import job
from robopref.core.footage import ClipFeatures
from robopref.io import store
from robopref.io.digest import checksum, digest, stamp
from robopref.study.clips import Clip, cut_clips
from robopref.study.files import as_files
from robopref.video.vgg import Backbone, Described, Extractor, arithmetic
from robopref.video.workers import for_each_clip

video = job.params.settings["video"]
*files, weights = as_files(job.params.files)
clips, path = cut_clips(files, video.pop("clips")), arithmetic(video["precision"], video["gpu"])
extractor = cache(partial(Extractor.load, video["backbone"], weights.path, *path))
loading = Lock()


def compute(clip: Clip, threads: int) -> ClipFeatures:
    """The weights are loaded only if some clip is new."""
    footage = clip.footage(video["frames"], video["side"], threads)
    with loading:
        loaded = extractor()
    return loaded.describe(footage)


def recall(clip: Clip, threads: int) -> ClipFeatures:
    """From the cache, if the clip and the settings are unchanged."""
    stored = cached(digest(recipe, clip.key), partial(compute, clip, threads))
    return ClipFeatures(**stored)


with store.disk_cache(job.params.cache, job.params.code) as cached:
    recipe = digest(video, path, stamp(weights.path))
    described = for_each_clip(recall, clips, job.threads)
features = {clip.file.stem: own for clip, own in zip(clips, described, strict=True)}
own = (weights.path, checksum(weights.path)) if video["weights"] else ()
backbone = Backbone(video["backbone"], video["frames"], video["side"], video["precision"], *own)
store.save(job.output.features, Described(features, backbone, path._asdict()))
