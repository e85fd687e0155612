"""Writing pictures as a video."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from numpy.typing import NDArray

FRAME_RATE = 10  # of the simulated videos

Frame = NDArray[np.uint8]  # (height, width, 3), RGB


def write_video(
    file: Path | BinaryIO,
    frames: Iterable[Frame],
    rate: int | Fraction = FRAME_RATE,
    **options: str,
) -> None:
    """An H.264 MP4 file, with x264's `options`. One thread makes it the same on every machine."""
    with av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("libx264", rate, {"threads": "1", "crf": "20"} | options)
        for number, frame in enumerate(frames):
            if not number:
                stream.height, stream.width = frame.shape[:2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame, format="rgb24")))
        container.mux(stream.encode())
