"""Clips in a form that every browser plays."""

from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from robopref.core.errors import unreadable_as
from robopref.io.film import write_video
from robopref.study import videos
from robopref.study.clips import Clip
from robopref.study.pictures import picture

PLAYED_AS_IT_IS = {(".mp4", "h264"), (".m4v", "h264"), (".webm", "vp8"), (".webm", "vp9")}
LONGER_SIDE, RATE = 1280, 30  # the most that a converted clip has


def playable(clip: Clip, converted: Path) -> Path:
    """The clip's own file or, if it is cut or of another kind, an H.264 copy at `converted`."""
    (width, height), (start, end) = clip.size(), clip.span()
    with unreadable_as(clip.file.name, videos.CURE), av.open(clip.file.path) as container:
        codec = container.streams.video[0].codec_context
        kind, colours = (clip.file.suffix, codec.codec.canonical_name), codec.pix_fmt
    if kind in PLAYED_AS_IT_IS and colours in ("yuv420p", "yuvj420p") and clip == Clip(clip.file):
        return Path(clip.file.path)
    shrink = min(1, LONGER_SIDE / max(width, height))
    width, height = (2 * max(1, round(side * shrink / 2)) for side in (width, height))
    moments = start + np.arange(max(2, int((end - start) * RATE) + 1)) / RATE
    frames = videos.frames_at(clip.file, clip.timeline, moments)
    pictures = (picture(frame, width, height, clip.crop) for frame in frames)
    write_video(converted, map(np.ascontiguousarray, pictures), Fraction(RATE), preset="veryfast")
    return converted
