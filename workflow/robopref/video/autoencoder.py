"""The swarm paper's LSTM variational auto-encoder, over sequences of frame features."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from robopref.arrays import Floats
from robopref.problems import Problem

COMPONENTS, HIDDEN, BATCH = 32, 64, 32
NOISE = 0.2  # on the inputs, whose mean variance is one
KEPT_SPAN = 0.8  # a training window covers at least this share of its clip


class AutoEncoder(nn.Module):
    """Sequences (batch, steps, d) to a Gaussian posterior (batch, latent), and back."""

    def __init__(self, features: int, latent: int) -> None:
        super().__init__()
        self.encoder = nn.LSTM(features, HIDDEN, batch_first=True)
        self.posterior = nn.Linear(HIDDEN, 2 * latent)
        self.decoder = nn.LSTM(latent + 1, HIDDEN, batch_first=True)
        self.output = nn.Linear(HIDDEN, features)

    def encode(self, sequences: Tensor) -> tuple[Tensor, Tensor]:
        """The posterior's mean and log-variance."""
        mean, log_variance = self.posterior(self.encoder(sequences)[0].mean(dim=1)).chunk(2, dim=1)
        return mean, log_variance

    def decode(self, codes: Tensor, steps: int) -> Tensor:
        """The decoder sees only the code and a clock, so it cannot do without the code."""
        clock = torch.linspace(-1, 1, steps).expand(len(codes), steps)[..., None]
        inputs = torch.cat([codes[:, None].expand(-1, steps, -1), clock], dim=2)
        sequences: Tensor = self.output(self.decoder(inputs)[0])
        return sequences


@dataclass
class Embedding:
    """The clips' posterior means (clips, latent), and the losses during training."""

    means: Floats
    training: pd.DataFrame


def embed(features: Floats, latent: int, steps: int, seed: int) -> Embedding:
    """Train on frame features (clips, frames, d), and encode the whole clips."""
    torch.manual_seed(seed)
    clips = torch.from_numpy(_reduced(features))
    model = AutoEncoder(clips.shape[2], latent)
    optimiser = torch.optim.Adam(model.parameters(), lr=5e-3)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps)
    losses = []
    for step in range(steps):
        windows = _random_windows(clips)
        mean, log_variance = model.encode(windows + NOISE * torch.randn_like(windows))
        codes = mean + (log_variance / 2).exp() * torch.randn_like(mean)
        error = (model.decode(codes, windows.shape[1]) - windows).square().sum(
            dim=(1, 2)
        ).mean() / 2
        divergence = (mean.square() + log_variance.exp() - log_variance - 1).sum(dim=1).mean() / 2
        optimiser.zero_grad()
        (error + min(1, 3 * step / steps) * divergence).backward()  # the prior's pull is eased in
        nn.utils.clip_grad_norm_(model.parameters(), 100)
        optimiser.step()
        schedule.step()
        losses.append((step + 1, error.item(), divergence.item()))
    with torch.no_grad():
        mean, log_variance = model.encode(clips)
    check_not_collapsed(mean.numpy(), log_variance.exp().numpy())
    return Embedding(
        mean.numpy(), pd.DataFrame(losses, columns=["step", "reconstruction", "divergence"])
    )


def check_not_collapsed(means: Floats, variances: Floats) -> None:
    """In some direction, the clips must differ by more than one clip's own uncertainty."""
    whitened = (means - means.mean(axis=0)) / np.sqrt(variances.mean(axis=0))
    if len(means) > 1 and not np.linalg.norm(np.nan_to_num(whitened), 2) > np.sqrt(len(means)):
        raise Problem(
            "stimuli/videos/",
            "the auto-encoder cannot tell the clips apart (its posterior has collapsed)",
            "Check that the clips differ, or raise video.steps.",
        )


def _reduced(features: Floats) -> Floats:
    """The leading principal components of all frames, with a mean variance of one."""
    frames = features.reshape(-1, features.shape[2]).astype(float)
    left, lengths, _ = np.linalg.svd(frames - frames.mean(axis=0), full_matrices=False)
    scores = (left * lengths)[:, :COMPONENTS]
    scores *= np.where(np.sum(scores**3, axis=0) < 0, -1, 1) / (scores.std() or 1)
    return scores.reshape(*features.shape[:2], -1).astype(np.float32)


def _random_windows(clips: Tensor) -> Tensor:
    """Random stretches of random clips, resampled in time: five clips give endless examples."""
    chosen = torch.randint(len(clips), (BATCH, 1))
    last = clips.shape[1] - 1
    start, cut = torch.rand(2, BATCH, 1) * (1 - KEPT_SPAN) / 2
    times = last * (start + (1 - start - cut) * torch.linspace(0, 1, last + 1))
    before = times.floor().long().clamp(max=last - 1)
    return torch.lerp(clips[chosen, before], clips[chosen, before + 1], (times - before)[..., None])
