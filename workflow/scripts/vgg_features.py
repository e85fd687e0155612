"""Compute the VGG features of each video's frames; unchanged videos are remembered."""

from functools import cache, partial

from _job import job
from robopref import store
from robopref.arrays import Floats
from robopref.digest import digest, stamp
from robopref.study.files import File, as_files
from robopref.study.videos import sample_frames
from robopref.video.vgg import frame_features, load_backbone

video = job.params.settings["video"]
*clips, weights = as_files(job.params.files)
network = cache(partial(load_backbone, video["backbone"], weights.path))


def compute(clip: File) -> Floats:
    """The weights are loaded only if some clip is new."""
    return frame_features(network(), sample_frames(clip, video["frames"], video["side"]))


with store.remembering(job.params.memory) as recall:
    keys = {clip: digest(video, clip.name, stamp(clip.path), stamp(weights.path)) for clip in clips}
    features = {clip.stem: recall(keys[clip], partial(compute, clip)) for clip in clips}
store.save(job.output.features, features)
