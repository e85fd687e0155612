"""Writing pictures as a video."""

from collections.abc import Iterable
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

FRAME_RATE = 10

Frame = NDArray[np.uint8]  # (height, width, 3), RGB


def write_video(path: Path, frames: Iterable[Frame]) -> None:
    """An H.264 file. One thread makes it the same on every machine."""
    with av.open(str(path), "w", format="mp4") as container:
        stream = container.add_stream("libx264", FRAME_RATE, {"threads": "1", "crf": "20"})
        for number, frame in enumerate(frames):
            if not number:
                stream.height, stream.width = frame.shape[:2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame, format="rgb24")))
        container.mux(stream.encode())
