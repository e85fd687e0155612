"""What the report shows of a clip: a film strip, and a small movie."""

import io
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from robopref.io.film import Frame, write_video
from robopref.study.clips import Clip

LONGER_SIDE = 320
RATE, MOST_FRAMES = 12, 150
STILLS, STILL_SIDE = 6, 160


def preview(clip: Clip) -> dict[str, Any]:
    """The clip's measures, its `stills` as JPEG files, and its `movie` as an H.264 MP4 file.

    The movie lasts as long as the clip, so a long one has fewer frames a second.
    """
    about = clip.measure()
    shrink = min(1, LONGER_SIDE / max(about["width"], about["height"]))
    width, height = (2 * max(1, round(about[side] * shrink / 2)) for side in ("width", "height"))
    seconds = about["end"] - about["start"]
    frames = clip.sample(int(np.clip(seconds * RATE, STILLS, MOST_FRAMES)), width, height)
    stills = frames[np.linspace(0, len(frames) - 1, STILLS).round().astype(int)]
    rate = Fraction((len(frames) - 1) / max(seconds, 0.5)).limit_denominator(1000)
    return {"about": about, "stills": [*map(_jpeg, stills)], "movie": _mp4(frames, rate)}


def _jpeg(still: Frame) -> NDArray[np.uint8]:
    (image := Image.fromarray(still)).thumbnail((STILL_SIDE, STILL_SIDE))
    image.save(file := io.BytesIO(), "JPEG", quality=75, optimize=True)
    return np.frombuffer(file.getvalue(), np.uint8)


def _mp4(frames: NDArray[np.uint8], rate: Fraction) -> NDArray[np.uint8]:
    write_video(file := io.BytesIO(), frames, rate, crf="30", preset="veryfast")
    return np.frombuffer(file.getvalue(), np.uint8)
