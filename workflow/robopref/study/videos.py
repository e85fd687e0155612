"""stimuli/videos/: frames, chosen by their own time stamps."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, groupby
from typing import Any

import av
import numpy as np

from robopref.core.arrays import Floats, Ints
from robopref.core.errors import InputError, unreadable_as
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
    pixels: int  # of one frame

    @classmethod
    def of(cls, file: File) -> "Timeline":
        """From the packets' own stamps: containers' durations are often absent or wrong."""
        packets = []
        with _opened(file) as (container, stream):
            tick, rate = float(stream.time_base), float(stream.guessed_rate or 25)
            pixels = stream.width * stream.height
            for packet in _packets(container, stream):
                if packet.is_corrupt:
                    raise InputError(file.name, "is cut short or damaged", CURE)
                packets.append((packet.pts, packet.dts, packet.is_keyframe, not packet.is_discard))
                length = ((packet.pts or packet.dts or 0) - (stream.start_time or 0)) * tick
                cure = "Cut it to the part that people saw."
                limits.enforce(file.name, length, limits.VIDEO_SECONDS, "seconds", cure)
        presented, decoded, keys, shown = np.array(packets, float).reshape(-1, 4).T
        shown = shown.astype(bool)
        if not any(shown):
            raise InputError(file.name, "has no frames", CURE)
        stamps: Floats = tick * np.where(np.isnan(presented), decoded, presented)
        # A key frame is no fresh start if a later packet is shown before it, and so looks back.
        fresh = keys * (tick * presented == np.minimum.accumulate(stamps[::-1])[::-1])
        if np.isnan(stamps).any():
            stamps, fresh = _filled_in(tick * decoded, rate), np.zeros(len(stamps))
        earlier = np.cumsum(shown) - shown
        times = np.sort(stamps[shown])
        return cls(times - times[0], np.maximum.accumulate(np.where(fresh, earlier, 0)), pixels)

    @property
    def interval(self) -> float:
        """How long a frame usually stays on screen."""
        return float(np.median(np.diff(self.times))) if len(self.times) > 1 else 0.0

    def showing(self, moments: Floats) -> Ints:
        """The frame that is on screen at each moment."""
        return np.searchsorted(self.times, moments + NUDGE, side="right") - 1


def duration(file: File) -> float:
    """How long the video plays, in seconds."""
    timeline = Timeline.of(file)
    return float(timeline.times[-1]) + timeline.interval


def frames_at(file: File, timeline: Timeline, moments: Floats, threads: int = 1) -> Iterator[Any]:
    """PyAV's frame for each of the rising moments. Stretches without one are never decoded."""
    wanted = deque(timeline.showing(moments).tolist())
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
            if wanted[0] < end:
                for index, frame in enumerate(_decoded(stream, (p for _, p in packets)), first):
                    while wanted and wanted[0] <= index:
                        wanted.popleft()
                        yield frame
                    if not wanted or wanted[0] >= end:
                        break
        if frame is None:
            raise InputError(file.name, "has no frames that can be decoded", CURE)
        yield from [frame] * len(wanted)  # a packet without a frame


def _filled_in(stamps: Floats, rate: float) -> Floats:
    """An MPEG program stream stamps only some packets, and leaves the rest to the frame rate."""
    known = np.flatnonzero(~np.isnan(stamps))
    even = np.arange(len(stamps)) / rate
    lag = np.interp(even, even[known], (stamps - even)[known]) if len(known) else 0
    return np.asarray(even + lag)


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
