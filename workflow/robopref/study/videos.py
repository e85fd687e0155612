"""stimuli/videos/: frames, upright and chosen by their own time stamps."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, groupby
from typing import Any

import av
import numpy as np

from robopref.core.arrays import Floats, Ints
from robopref.core.errors import InputError, unreadable_as
from robopref.io.film import Frame
from robopref.study import limits
from robopref.study.files import File

CURE = "Copy it in again, or convert it to MP4."
CONTAINERS = "mov,matroska,webm,avi,gif,mpeg,mpegts,asf,ogg"  # no playlists: they open other files
NUDGE = 1e-6  # seconds, against rounding


@dataclass(frozen=True)
class Timeline:
    """When a file's frames appear, and where its decoding can start afresh."""

    times: Floats  # seconds from the first frame, rising
    restarts: Ints  # for each packet, the first frame of the stretch that it belongs to

    @classmethod
    def of(cls, file: File) -> "Timeline":
        """From the packets' own stamps: containers' durations are often absent or wrong."""
        stamps, keys, shown = [], [], []
        with _opened(file) as (container, stream):
            for packet in _packets(container, stream):
                if packet.is_corrupt:
                    raise InputError(file.name, "is cut short or damaged", CURE)
                ticks = packet.dts if packet.pts is None else packet.pts
                stamps.append(float(ticks * stream.time_base))
                keys.append(packet.is_keyframe and packet.pts is not None)
                shown.append(not packet.is_discard)
                length, cure = stamps[-1] - stamps[0], "Cut it to the part that people saw."
                limits.enforce(file.name, length, limits.VIDEO_SECONDS, "seconds", cure)
        if not any(shown):
            raise InputError(file.name, "has no frames", CURE)
        # A key frame is no fresh start if a later packet is shown before it, and so looks back.
        fresh = np.array(keys) & (stamps == np.minimum.accumulate(stamps[::-1])[::-1])
        earlier = np.cumsum(shown) - shown
        times = np.sort(np.array(stamps)[shown])
        return cls(times - times[0], np.maximum.accumulate(np.where(fresh, earlier, 0)))

    def showing(self, moments: Floats) -> Ints:
        """The frame that is on screen at each moment."""
        return np.searchsorted(self.times, moments + NUDGE, side="right") - 1


def duration(file: File) -> float:
    """How long the video plays, in seconds."""
    times = Timeline.of(file).times
    return float(times[-1] + (np.median(np.diff(times)) if len(times) > 1 else 0))


def frames_at(file: File, timeline: Timeline, moments: Floats, threads: int = 1) -> Iterator[Any]:
    """PyAV's frame for each of the rising moments. Stretches without one are never decoded."""
    wanted = Counter(timeline.showing(moments).tolist())
    frame = None
    with _opened(file) as (container, stream):
        stream.codec_context.thread_type, stream.codec_context.thread_count = "AUTO", threads
        stretches = groupby(
            zip(timeline.restarts, _packets(container, stream), strict=True), lambda p: p[0]
        )
        ends = np.r_[np.unique(timeline.restarts)[1:], len(timeline.times)]
        for (first, packets), end in zip(stretches, ends, strict=False):
            if not wanted:
                break
            if min(wanted) < end:
                for index, frame in enumerate(_decoded(stream, (p for _, p in packets)), first):
                    while wanted and min(wanted) <= index:
                        yield from [frame] * wanted.pop(min(wanted))
                    if not wanted or min(wanted) >= end:
                        break
        if frame is None:
            raise InputError(file.name, "has no frames that can be decoded", CURE)
        yield from [frame] * wanted.total()  # a packet without a frame


def upright_size(frame: Any) -> tuple[int, int]:
    """The width and height of the frame as a player shows it."""
    return (frame.height, frame.width) if _turns(frame) % 2 else (frame.width, frame.height)


def picture(frame: Any, width: int, height: int, crop: Sequence[int] | None = None) -> Frame:
    """The frame turned upright, cropped to left, top, right and bottom, and resized."""
    turns = _turns(frame)
    if crop:
        left, top, right, bottom = crop
        part = np.rot90(frame.to_ndarray(format="rgb24"), turns)[top:bottom, left:right]
        frame, turns = av.VideoFrame.from_ndarray(np.ascontiguousarray(part), format="rgb24"), 0
    width, height = (height, width) if turns % 2 else (width, height)
    resized = frame.to_ndarray(width=width, height=height, format="rgb24", interpolation="AREA")
    return np.rot90(resized, turns)


def _turns(frame: Any) -> int:
    return round(float(frame.rotation) / 90)


def _decoded(stream: Any, packets: Iterable[Any]) -> Iterator[Any]:
    stream.codec_context.flush_buffers()
    for packet in chain(packets, [None]):
        yield from stream.codec_context.decode(packet)


def _packets(container: Any, stream: Any) -> Iterator[Any]:
    return (packet for packet in container.demux(stream) if packet.size)


@contextmanager
def _opened(file: File) -> Iterator[tuple[Any, Any]]:
    file.size()
    with (
        unreadable_as(file.name, CURE),
        av.open(file.path, container_options={"format_whitelist": CONTAINERS}) as container,
    ):
        if not container.streams.video:
            raise InputError(file.name, "holds no video", CURE)
        stream = container.streams.video[0]
        pixels = stream.width * stream.height
        limits.enforce(file.name, pixels, limits.VIDEO_PIXELS, "pixels a frame", "Scale it down.")
        yield container, stream
