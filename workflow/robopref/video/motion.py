"""From clips' features to the sequences that the auto-encoder learns: what changes, how fast."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from robopref.core.arrays import Floats
from robopref.core.footage import ClipFeatures
from robopref.video.smoothing import averaging

STILL = 0.15  # the weight that is left to a clip's average, which is mostly its background
BLUR = 0.08  # the standard deviation of the smoothing in time, as a share of the clip
ALIKE = 0.1  # differences below this share of the motion itself are not magnified
COMPONENTS = 96
# What a factor of e in duration, speed and unsteadiness weighs, as a share of the motion itself.
TIMING = (0.3, 0.25, 0.25)
SLOWEST = 1e-3  # sides a second: the noise of still pictures is not magnified either


@dataclass(frozen=True)
class Projection:
    """How a clip differs from a study's average clip, step by step."""

    looks: Floats  # (steps, d): the average clip's
    axes: Floats  # (d, components): the principal axes of the differences from it
    pace: float  # the clips' mean speed
    timing: Floats  # (steps, 3): the average clip's
    scenery: float  # how far the oddest clip's average picture lies from the average clip's
    size: float = 1.0

    @classmethod
    def fit(cls, clips: Sequence[ClipFeatures]) -> "Projection":
        """The sequences of these clips get a mean squared length of one, unless they are alike."""
        looks = _looks(clips)
        average, motion = looks.mean(dim=0), _root_mean_square(looks) or 1.0
        frames = (looks - average).flatten(0, 1)
        left, lengths, axes = torch.svd_lowrank(frames, min(2 * COMPONENTS, *frames.shape), niter=4)
        signs = torch.where(left.pow(3).sum(dim=0) < 0, -1, 1)
        axes = (axes * signs * (lengths > 1e-4 * lengths[0]))[:, :COMPONENTS] / motion
        pace = SLOWEST + float(np.mean([clip.pace[:, 0] for clip in clips]))
        scenery = max(float((looks - average).mean(dim=1).norm(dim=1).max()), 0.01 * motion)
        timing = _timing(clips, pace).mean(dim=0)
        unscaled = cls(average.numpy(), axes.numpy(), pace, timing.numpy(), scenery)
        return replace(unscaled, size=max(_root_mean_square(unscaled.sequences(clips)), ALIKE))

    def sequences(self, clips: Sequence[ClipFeatures]) -> Tensor:
        """(clips, steps, components + 3)."""
        looks = (_looks(clips) - torch.from_numpy(self.looks)) @ torch.from_numpy(self.axes)
        timing = _timing(clips, self.pace) - torch.from_numpy(self.timing)
        return torch.cat([looks, timing], dim=2) / self.size

    def strangeness(self, clips: Sequence[ClipFeatures]) -> Floats:
        """How unlike the study each clip's average picture is; the study's oddest clip has 1.

        The sequences cannot tell: whatever is off the study's axes leaves no trace in them.
        """
        offsets = (_looks(clips) - torch.from_numpy(self.looks)).mean(dim=1)
        return np.asarray(offsets.norm(dim=1).numpy() / self.scenery)


def _looks(clips: Sequence[ClipFeatures]) -> Tensor:
    features = torch.as_tensor(np.stack([clip.looks for clip in clips]), dtype=torch.float32)
    # Dim light weakens all of a clip's features alike.
    features /= features.norm(dim=(1, 2), keepdim=True).clamp(min=1e-12)
    return _smoothed(features - (1 - STILL) * features.mean(dim=1, keepdim=True))


def _timing(clips: Sequence[ClipFeatures], pace: float) -> Tensor:
    """In logarithms, so that twice as long or as fast is the same step for any clip."""
    courses = [
        np.column_stack([np.full(len(clip.pace), np.log(clip.seconds)), np.log1p(clip.pace / pace)])
        for clip in clips
    ]
    return _smoothed(torch.as_tensor(np.multiply(courses, TIMING), dtype=torch.float32))


def _smoothed(sequences: Tensor) -> Tensor:
    return averaging(steps := sequences.shape[1], steps, BLUR) @ sequences


def _root_mean_square(sequences: Tensor) -> float:
    return float(sequences.square().sum(dim=2).mean().sqrt())
