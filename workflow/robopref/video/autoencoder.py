"""The swarm paper's LSTM variational auto-encoder, over sequences of frame features.

A plain one is free to stretch its latent space as it likes, and does so differently for each seed.
The group analysis measures distances there, so ours is also trained to keep the distances between
sequences.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
import torch
from torch import Tensor, nn

from robopref.core.arrays import Floats
from robopref.core.errors import InputError
from robopref.core.footage import ClipFeatures
from robopref.core.progress import progress
from robopref.video.motion import Projection

HIDDEN, BATCH, RATE = 64, 32, 5e-3
LATE_BATCH = 96  # whole clips, in the second half of training
EASE = 0.001  # what is left of the other two losses' weight at the end
KEPT_SPAN = 0.8  # a training window covers at least this share of its clip
NOISE = 0.05  # the decoder's standard deviation, against a mean squared length of one
SCALE = 2.0  # latent units for one unit of distance between sequences
STIFFNESS = 4000.0  # nats for a distortion of the distances as large as the distances themselves
LOSSES = ("reconstruction", "divergence", "distortion")


class AutoEncoder(nn.Module):
    """Sequences (batch, steps, d) to a Gaussian posterior (batch, latent), and back."""

    def __init__(self, steps: int, features: int, latent: int) -> None:
        super().__init__()
        self.encoder = nn.LSTM(features, HIDDEN, batch_first=True)
        self.posterior = nn.Linear(steps * HIDDEN, 2 * latent)
        self.decoder = nn.LSTM(latent + 1, HIDDEN, batch_first=True)
        self.output = nn.Linear(HIDDEN, features)

    def encode(self, sequences: Tensor) -> tuple[Tensor, Tensor]:
        """The posterior's mean and log-variance, from the states of all steps."""
        states = self.encoder(sequences)[0].flatten(1)
        mean, log_variance = self.posterior(states).chunk(2, dim=1)
        return mean, log_variance

    def decode(self, codes: Tensor, steps: int) -> Tensor:
        """The decoder sees only the code and a clock, so it cannot do without the code."""
        clock = torch.linspace(-1, 1, steps).expand(len(codes), steps)[..., None]
        inputs = torch.cat([codes[:, None].expand(-1, steps, -1), clock], dim=2)
        sequences: Tensor = self.output(self.decoder(inputs)[0])
        return sequences

    def losses(self, windows: Tensor) -> Tensor:
        """Each of `LOSSES`, in nats a clip."""
        mean, log_variance = self.encode(windows)
        codes = mean + (log_variance / 2).exp() * torch.randn_like(mean)
        errors = (self.decode(codes, windows.shape[1]) - windows) / NOISE
        divergence = mean.square() + log_variance.exp() - log_variance - 1
        wanted = SCALE * distances(windows)
        # As in Sammon's mapping, short distances count for more: those within a block are short.
        stress = (torch.pdist(mean) - wanted).square() / (wanted + 0.1)
        return torch.stack(
            [
                errors.square().sum(dim=2).mean() / 2,
                divergence.sum(dim=1).mean() / 2,
                STIFFNESS * stress.sum() / (wanted + 0.1).sum().clamp(min=0.1),
            ]
        )


@dataclass(frozen=True)
class Encoder:
    """All that it takes to embed a clip's features."""

    projection: Projection
    parameters: dict[str, Floats]  # the auto-encoder's

    @torch.no_grad()
    def encode(self, clips: Sequence[ClipFeatures]) -> Floats:
        """The posterior means (clips, latent)."""
        sequences = self.projection.sequences(clips)
        _, steps, features = sequences.shape
        with torch.device("meta"):
            model = AutoEncoder(steps, features, len(self.parameters["posterior.bias"]) // 2)
        state = {name: torch.from_numpy(values) for name, values in self.parameters.items()}
        model.load_state_dict(state, assign=True)
        return model.encode(sequences)[0].numpy()


@dataclass
class Embedding:
    """The clips' posterior means (clips, latent), and the losses during training."""

    means: Floats
    encoder: Encoder
    training: pd.DataFrame
    quality: dict[str, float]  # `separation` and `fidelity`


def embed(features: Sequence[ClipFeatures], latent: int, steps: int, seed: int) -> Embedding:
    """Train on the clips' features, and encode the whole clips."""
    torch.manual_seed(seed)
    projection = Projection.fit(features)
    clips = projection.sequences(features)
    model = AutoEncoder(clips.shape[1], clips.shape[2], latent)
    optimiser = torch.optim.Adam(model.parameters(), lr=RATE)
    losses = []
    for step in progress(range(steps), "training steps"):
        # In the second half, the distances between whole clips come to outweigh all else.
        late = max(0, 2 * step / steps - 1)
        batch = clips[torch.randperm(len(clips))[:LATE_BATCH]] if late else _random_windows(clips)
        optimiser.param_groups[0]["lr"] = RATE * (1 - late)
        optimiser.zero_grad()
        now = model.losses(batch)
        (now @ torch.tensor([EASE**late, EASE**late, 1.0])).backward()
        optimiser.step()
        losses.append(now.tolist())
    with torch.no_grad():
        mean, log_variance = model.encode(clips)
    quality = {"separation": separation(mean, log_variance), "fidelity": fidelity(mean, clips)}
    if len(clips) > 1 and not quality["separation"] > 1:
        raise InputError(
            "stimuli/videos/",
            "the auto-encoder cannot tell the clips apart (its posterior has collapsed)",
            "Check that the clips differ, or raise video.steps.",
        )
    training = pd.DataFrame(losses, pd.RangeIndex(1, steps + 1, name="step"), LOSSES)
    parameters = {name: values.numpy() for name, values in model.state_dict().items()}
    return Embedding(mean.numpy(), Encoder(projection, parameters), training.reset_index(), quality)


def distances(clips: Tensor) -> Tensor:
    """The root-mean-square gap over time between each two sequences (clips, steps, d)."""
    return torch.pdist(clips.flatten(1)) / math.sqrt(clips.shape[1])


def separation(means: Tensor, log_variances: Tensor) -> float:
    """The clips' spread along their widest direction, in units of one clip's own uncertainty."""
    whitened = (means - means.mean(dim=0)) / log_variances.exp().mean(dim=0).sqrt()
    return float(torch.linalg.matrix_norm(whitened.nan_to_num(), 2) / len(means) ** 0.5)


def fidelity(means: Tensor, clips: Tensor) -> float:
    """One less the relative error of the embedding's distances against the sequences'."""
    wanted = SCALE * distances(clips)
    return float(1 - (torch.pdist(means) - wanted).norm() / wanted.norm())


def _random_windows(clips: Tensor) -> Tensor:
    """Random stretches of random clips, resampled in time: five clips give endless examples."""
    chosen = torch.randint(len(clips), (BATCH, 1))
    last = clips.shape[1] - 1
    start, cut = (2 * torch.rand(2, BATCH, 1) - 1).relu() * (1 - KEPT_SPAN) / 2
    times = last * (start + (1 - start - cut) * torch.linspace(0, 1, last + 1))
    before = times.floor().long().clamp(max=last - 1)
    return torch.lerp(clips[chosen, before], clips[chosen, before + 1], (times - before)[..., None])
