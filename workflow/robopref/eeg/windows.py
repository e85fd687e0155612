"""One participant's windows: all that decoding needs of their recordings."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats
from robopref.eeg.repair.model import Repair

BASELINE_S, OBSERVATION_S = 0.2, 2.0
STATEMENT_S = (0.0, 1.0)  # the paper's window, and the default


@dataclass(frozen=True)
class Recipe:
    """How the windows were cut and repaired. Ready epochs have no band and no alignment."""

    scale: float
    band_hz: list[float] | None = None
    alignment: str | None = None
    window_s: Sequence[float] = STATEMENT_S
    repair: Repair | None = None  # once it has been applied


@dataclass
class Windows:
    """Filtered microvolts, one row for each row of `comparisons`; zeros where a window is absent.

    `comparisons` has block, comparison, better, worse, agreed, has_statement and has_observation,
    and the conditions under `compare.within`.
    The arrays of the eyes hold the EOG channels or, without any, the electrodes nearest the eyes.
    """

    comparisons: pd.DataFrame
    channels: list[str]
    rate: float
    times: Floats  # of a statement window's samples, in seconds from the statement's onset
    statement: Floats  # (n, channels, times), less the mean of the baseline
    statement_eyes: Floats
    lead_in: Floats  # what precedes `statement` from the baseline's start on, less the same mean
    baseline: Floats  # (n, channels, the times before the onset), untouched by what follows
    observation: Floats  # (n, 2, channels, times), the claimed-better item first; no times if none
    observation_eyes: Floats
    realigned: dict[str, Floats]  # `observation` under the other alignments
    recipe: Recipe
    unused: dict[str, str] = field(default_factory=dict)  # channel: why
    notes: list[str] = field(default_factory=list)
    eyes: list[str] = field(default_factory=list)  # the channels in the arrays of the eyes
    recorded_rate: float | None = None  # of the files; the slowest run's, if they differ

    @property
    def lead_in_times(self) -> Floats:
        """In seconds from the statement's onset."""
        return np.asarray(self.times[0] + np.arange(-self.lead_in.shape[-1], 0) / self.rate)

    def subset(self, channels: Sequence[str]) -> "Windows":
        """With only these of the EEG channels."""
        picks = np.isin(self.channels, channels)
        return replace(
            self,
            channels=[name for name in self.channels if name in channels],
            statement=self.statement[:, picks],
            lead_in=self.lead_in[:, picks],
            baseline=self.baseline[:, picks],
            observation=self.observation[:, :, picks],
            realigned={name: pairs[:, :, picks] for name, pairs in self.realigned.items()},
        )


def split_baseline(
    samples: Floats, times: Floats, window_s: Sequence[float]
) -> tuple[Floats, Floats, Floats]:
    """The statement window and its lead-in, less the mean of any baseline; and its times."""
    nudged = times + 1e-6
    before = samples[..., (nudged >= -BASELINE_S) & (nudged < 0)]
    level = before.mean(axis=-1, keepdims=True) if before.shape[-1] else 0
    inside = (nudged >= window_s[0]) & (nudged < window_s[1])
    leading = (nudged >= -BASELINE_S) & (nudged < window_s[0])
    window, lead_in = (np.asarray(samples[..., at] - level, np.float32) for at in (inside, leading))
    return window, lead_in, times[inside]
