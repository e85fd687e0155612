"""How fast the picture changes in real time, which frames spread over a whole clip cannot show."""

import torch

from robopref.core.arrays import Floats
from robopref.core.footage import Footage
from robopref.video.smoothing import averaging

SOFTNESS = 1 / 40  # the blur's standard deviation, as a share of the side
FLAT = 0.1  # grey levels a pixel: a blank picture has no speed to measure


def pace(footage: Footage) -> Floats:
    """(steps, 2): round each step, the speed of what moves and its unsteadiness, in sides a second.

    A picture I that moves at v changes by ∂I/∂t = -v·∇I (Horn and Schunck 1981), so the speed is
    ‖∂I/∂t‖ / ‖∇I‖, whatever the light and the frame rate. The unsteadiness is the same for the
    change of ∂I/∂t from one glimpse to the next, and so sees a tremor or a jolt.
    """
    side, steps = footage.glimpses.shape[1], len(footage.frames)
    blur = averaging(side, side, SOFTNESS)
    pictures = blur @ torch.from_numpy(footage.glimpses).permute(0, 3, 1, 2).float() @ blur.T
    slope = sum(pictures.diff(dim=axis).square().mean() for axis in (2, 3)) ** 0.5
    times = torch.from_numpy(footage.times).float()
    gaps, linked = times.diff(), torch.from_numpy(footage.bursts).diff() == 0
    rates = pictures.flatten(1).diff(dim=0) / (gaps[:, None] * side * (slope + FLAT))
    courses = [
        (rates, times[1:] - gaps / 2, gaps * linked),
        (rates.diff(dim=0), times[1:-1], (gaps[1:] + gaps[:-1]) * linked[1:] * linked[:-1]),
    ]
    columns = []
    for changes, moments, lasting in courses:
        offsets = torch.arange(steps)[:, None] - moments / footage.seconds * (steps - 1)
        weights = lasting / (1 + offsets**4)
        sizes = changes.square().mean(dim=1).sqrt()
        columns.append(weights @ sizes / weights.sum(dim=1).clamp(min=1e-12))
    return torch.stack(columns, dim=1).numpy()
