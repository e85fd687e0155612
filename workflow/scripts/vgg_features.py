"""Compute the VGG features of each video's frames; unchanged videos are remembered."""

from functools import cache, partial

from _job import job
from robopref import store
from robopref.digest import digest, stamp
from robopref.study.files import as_files
from robopref.study.videos import sample_frames
from robopref.video.vgg import frame_features, load_backbone

video = job.params.settings["video"]
*clips, weights = as_files(job.params.files)
network = cache(partial(load_backbone, video["backbone"], weights.path))
features = {}
with store.remembering(job.params.memory) as recall:
    for clip in clips:
        features[clip.stem] = recall(
            digest(video, stamp(clip.path), stamp(weights.path)),
            lambda: frame_features(network(), sample_frames(clip, video["frames"], video["side"])),  # noqa: B023
        )
store.save(job.output.features, features)
