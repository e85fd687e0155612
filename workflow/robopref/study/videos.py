"""stimuli/videos/: frames, upright and chosen by their own time stamps."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from robopref.arrays import Floats
from robopref.problems import Problem, unreadable_as
from robopref.study import limits
from robopref.study.files import File

CURE = "Copy it in again, or convert it to MP4."
CONTAINERS = "mov,matroska,webm,avi,gif,mpeg,mpegts,asf,ogg"  # no playlists: they open other files


def frame_times(file: File) -> Floats:
    """When each frame appears, in seconds. Containers' own durations are often absent or wrong."""
    with _opened(file) as (container, stream):
        times = []
        for packet in container.demux(stream):
            if packet.is_corrupt:
                raise Problem(file.name, "is cut short or damaged", CURE)
            if packet.size and not packet.is_discard:
                ticks = packet.dts if packet.pts is None else packet.pts
                times.append(float(ticks * stream.time_base))
                length, cure = times[-1] - times[0], "Cut it to the part that people saw."
                limits.enforce(file.name, length, limits.VIDEO_SECONDS, "seconds", cure)
    if not times:
        raise Problem(file.name, "has no frames", CURE)
    return np.sort(times)


def duration(file: File) -> float:
    """How long the video plays, in seconds."""
    times = frame_times(file)
    return float(np.ptp(times) + (np.median(np.diff(times)) if len(times) > 1 else 0))


def sample_frames(file: File, number: int, side: int) -> NDArray[np.uint8]:
    """What is on screen at `number` evenly spaced moments, as RGB (number, side, side, 3)."""
    times = frame_times(file)
    moments = np.linspace(times[0], times[-1], number)
    wanted = np.searchsorted(times, moments + 1e-6, side="right") - 1
    pictures = []
    with _opened(file) as (container, stream):
        for index, frame in enumerate(container.decode(stream)):
            if repeats := int(np.sum(wanted == index)):
                pictures += [_upright(frame, side)] * repeats
        if not pictures:
            raise Problem(file.name, "has no frames that can be decoded", CURE)
        pictures += [_upright(frame, side)] * (number - len(pictures))  # a packet without a frame
    return np.stack(pictures)


def _upright(frame: Any, side: int) -> NDArray[np.uint8]:
    picture = frame.to_ndarray(width=side, height=side, format="rgb24", interpolation="AREA")
    return np.rot90(picture, round(frame.rotation / 90))


@contextmanager
def _opened(file: File) -> Iterator[tuple[Any, Any]]:
    file.size()
    with (
        unreadable_as(file.name, CURE),
        av.open(file.path, container_options={"format_whitelist": CONTAINERS}) as container,
    ):
        if not container.streams.video:
            raise Problem(file.name, "holds no video", CURE)
        stream = container.streams.video[0]
        pixels = stream.width * stream.height
        limits.enforce(file.name, pixels, limits.VIDEO_PIXELS, "pixels a frame", "Scale it down.")
        yield container, stream
