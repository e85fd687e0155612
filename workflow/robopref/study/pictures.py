"""A decoded frame as a player shows it: turned and mirrored by its display matrix."""

from collections.abc import Sequence
from typing import Any

import av
import numpy as np

from robopref.core.arrays import Floats
from robopref.io.film import Frame

OBLIQUE = np.sin(np.radians(1))  # ffmpeg takes anything nearer than this for a quarter turn


def upright_size(frame: Any) -> tuple[int, int]:
    """The width and height of the frame as a player shows it."""
    swapped = _swaps_axes(_display_matrix(frame))
    return (frame.height, frame.width) if swapped else (frame.width, frame.height)


def picture(frame: Any, width: int, height: int, crop: Sequence[int] | None = None) -> Frame:
    """The frame turned upright, cropped to left, top, right and bottom, and resized."""
    matrix = _display_matrix(frame)
    if crop or _is_oblique(matrix):
        left, top, right, bottom = crop or (0, 0, frame.width, frame.height)
        part = _shown(frame.to_ndarray(format="rgb24"), matrix)[top:bottom, left:right]
        frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(part), format="rgb24")
        matrix = np.eye(2)
    width, height = (height, width) if _swaps_axes(matrix) else (width, height)
    resized = frame.to_ndarray(width=width, height=height, format="rgb24", interpolation="AREA")
    return _shown(resized, matrix)


def _display_matrix(frame: Any) -> Floats:
    """The 2 × 2 matrix M that shows the pixel (x, y) at (x, y) M, without its scaling."""
    if (data := frame.side_data.get("DISPLAYMATRIX")) is None:
        return np.eye(2)
    matrix = np.frombuffer(data, np.int32).reshape(3, 3)[:2, :2].astype(float)
    return matrix / np.hypot(*matrix) if np.linalg.det(matrix) else np.eye(2)


def _is_oblique(matrix: Floats) -> bool:
    return bool(np.abs(matrix[0]).min() > OBLIQUE)


def _swaps_axes(matrix: Floats) -> bool:
    return bool(abs(matrix[0, 0]) <= OBLIQUE)


def _shown(pixels: Frame, matrix: Floats) -> Frame:
    if _is_oblique(matrix):  # turned about its centre, in a picture of the same size
        last = np.subtract(pixels.shape[1::-1], 1)
        places = np.indices(pixels.shape[:2])[::-1].transpose(1, 2, 0)
        sources = ((places - last / 2) @ np.linalg.inv(matrix) + last / 2).round().astype(int)
        inside = sources.clip(0, last)
        seen = (inside == sources).all(axis=-1, keepdims=True)
        return np.asarray(pixels[inside[..., 1], inside[..., 0]] * seen)
    across, down = np.sign(matrix.sum(axis=0)).astype(int)
    return (pixels.swapaxes(0, 1) if _swaps_axes(matrix) else pixels)[::down, ::across]
