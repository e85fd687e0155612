"""From frame features to the sequences that the auto-encoder learns: what changes in each clip."""

import torch
from torch import Tensor

from robopref.video.smoothing import averaging

STILL = 0.15  # the weight that is left to a clip's average, which is mostly its background
BLUR = 0.08  # the standard deviation of the smoothing in time, as a share of the clip
ALIKE = 0.1  # differences below this share of the motion itself are not magnified
COMPONENTS = 96


def sequences(features: Tensor) -> Tensor:
    """How clips' features (clips, frames, d) differ from the average clip's, step by step.

    They are principal components, with a mean squared length of one unless the clips are alike.
    """
    # Dim light weakens all of a clip's features alike.
    level = features / features.norm(dim=(1, 2), keepdim=True).clamp(min=1e-12)
    moving = level - (1 - STILL) * level.mean(dim=1, keepdim=True)
    smooth = averaging(steps := moving.shape[1], steps, BLUR) @ moving
    frames = (smooth - smooth.mean(dim=0)).flatten(0, 1)
    left, lengths, _ = torch.svd_lowrank(frames, min(2 * COMPONENTS, *frames.shape), niter=4)
    scores: Tensor = (left * lengths)[:, :COMPONENTS]
    scores *= torch.where(scores.pow(3).sum(dim=0) < 0, -1, 1)
    size = max(scores.norm(), ALIKE * smooth.norm()) / len(scores) ** 0.5
    scores /= size or 1
    return scores.reshape(*features.shape[:2], -1)
