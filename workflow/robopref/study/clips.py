"""The part of each video that is analysed, as `video.clips` trims and crops it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from robopref.core.arrays import Ints
from robopref.core.errors import InputError, suggest, unreadable_as
from robopref.core.footage import Footage
from robopref.core.ids import normalise_id
from robopref.io.digest import digest, stamp
from robopref.study import videos
from robopref.study.files import File
from robopref.study.pictures import picture, upright_size

GLIMPSE_SIDE, GLIMPSE_SECONDS = 48, 0.06  # a glimpse is a small frame, at least this long after one
MOST_GLIMPSES, GLIMPSED_PIXELS = 160, 100_000_000  # beyond these, they come in bursts


@dataclass(frozen=True)
class Clip:
    """Times are seconds from the first frame. The crop is in pixels of the upright picture."""

    file: File
    start: float = 0
    end: float | None = None
    crop: Sequence[int] | None = None  # left, top, right, bottom

    @property
    def key(self) -> str:
        """A digest that changes with the file and with the cut."""
        return digest(self.file.name, stamp(self.file.path), self.start, self.end, self.crop)

    @cached_property
    def timeline(self) -> videos.Timeline:
        """Of the whole file."""
        return videos.Timeline.of(self.file)

    def span(self) -> tuple[float, float]:
        """The first and the last moment. An end past the video's is the video's."""
        last = float(self.timeline.times[-1])
        end = last if self.end is None else min(self.end, last)
        if self.start > end or self.start == self.end:
            what = f"starts at {self.start:g} s and ends at {end:g} s, which leaves nothing"
            raise InputError(
                self._setting, what, "Give start and end in seconds from its beginning."
            )
        return self.start, end

    def size(self) -> tuple[int, int]:
        """The width and the height, after cropping."""
        (first,) = videos.frames_at(self.file, self.timeline, np.zeros(1))
        width, height = upright_size(first)
        left, top, right, bottom = self.crop or (0, 0, width, height)
        if not (left < right <= width and top < bottom <= height):
            what = f"the crop {self.crop} is no box within its {width} × {height} pixels"
            raise InputError(self._setting, what, "Give [left, top, right, bottom].")
        return right - left, bottom - top

    def sample(self, number: int, width: int, height: int, threads: int = 1) -> NDArray[np.uint8]:
        """What is on screen at evenly spaced moments, as RGB (number, height, width, 3)."""
        moments = np.linspace(*self.span(), number)
        frames = videos.frames_at(self.file, self.timeline, moments, threads)
        with unreadable_as(self.file.name, videos.CURE):
            return np.stack([picture(frame, width, height, self.crop) for frame in frames])

    def footage(self, steps: int, side: int, threads: int = 1) -> Footage:
        """The frames of `sample` and the glimpses between them, from one pass over the file."""
        timeline, (start, end) = self.timeline, self.span()
        sampled = timeline.showing(np.linspace(start, end, steps))
        glimpsed, bursts = _glimpses(timeline, sampled)
        wanted = np.union1d(sampled, glimpsed)
        large, small = {}, []
        decoded = videos.frames_at(self.file, timeline, timeline.times[wanted], threads)
        with unreadable_as(self.file.name, videos.CURE):
            for index, frame in zip(wanted, decoded, strict=True):
                if index in sampled:
                    large[index] = picture(frame, side, side, self.crop)
                if index in glimpsed:
                    small.append(picture(frame, GLIMPSE_SIDE, GLIMPSE_SIDE, self.crop))
        frames = np.stack([large[index] for index in sampled])
        seconds = max(end - start + timeline.interval, GLIMPSE_SECONDS)
        return Footage(seconds, frames, np.stack(small), timeline.times[glimpsed] - start, bursts)

    def measure(self) -> dict[str, float]:
        """Its extent in time and in pixels, or a problem with the file or the cut."""
        names = ("start", "end", "width", "height")
        return dict(zip(names, (*self.span(), *self.size()), strict=True))

    @property
    def _setting(self) -> str:
        return f"video.clips.{self.file.stem}"


def _glimpses(timeline: videos.Timeline, sampled: Ints) -> tuple[Ints, Ints]:
    """The frames to glimpse, and their bursts: all through the clip, or by each sampled frame."""
    stride = int(np.ceil(GLIMPSE_SECONDS / (timeline.interval or 1)))
    most = min(MOST_GLIMPSES, GLIMPSED_PIXELS // max(1, timeline.pixels))
    burst = stride * np.arange(max(3, most // len(sampled)))
    frames = np.arange(sampled[0], sampled[-1] + 1, stride)
    if len(frames) > len(burst) * len(sampled):
        # On the way from a key frame to the sampled one, these are decoded anyway.
        keys = timeline.restarts[np.searchsorted(timeline.restarts, sampled, "right") - 1]
        firsts = np.maximum(sampled - burst[-1], keys).clip(sampled[0], sampled[-1] - burst[-1])
        frames = np.unique(firsts[:, None] + burst)
    frames = frames[np.unique(timeline.times[frames], return_index=True)[1]]
    return frames, np.cumsum(np.diff(frames, prepend=0) > stride)


def cut_clips(files: Iterable[File], cuts: Mapping[str, Mapping[str, Any]]) -> list[Clip]:
    """Each video with its cut, which names it with or without its suffix."""
    files = list(files)
    names = {
        normalise_id(name): file for file in files for name in (file.stem + file.suffix, file.stem)
    }
    chosen: dict[File, Mapping[str, Any]] = {}
    for name, cut in cuts.items():
        if normalise_id(name) not in names:
            cure = f"{suggest(name, (file.stem for file in files))}Name a file of stimuli/videos/."
            raise InputError("video.clips", f"there is no video '{name}'", cure)
        if chosen.setdefault(names[normalise_id(name)], cut) is not cut:
            raise InputError("video.clips", f"'{name}' is given twice", "Keep one of the two.")
    return [Clip(file, **chosen.get(file, {})) for file in files]
