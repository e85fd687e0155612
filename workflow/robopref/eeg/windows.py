"""One participant's windows: all that decoding needs of their recordings."""

from dataclasses import dataclass, field

import pandas as pd

from robopref.core.arrays import Floats

BASELINE_S, STATEMENT_S, OBSERVATION_S = 0.2, 1.0, 2.0


@dataclass(frozen=True)
class Recipe:
    """The settings that cut the windows. Ready epochs are only scaled."""

    scale: float
    band_hz: list[float] | None = None
    alignment: str | None = None


@dataclass
class Windows:
    """Filtered microvolts, one row for each row of `comparisons`; zeros where a window is absent.

    `comparisons` has block, comparison, better, worse, agreed, has_statement and has_observation.
    The arrays of the eyes hold the EOG channels or, without any, the electrodes nearest the eyes.
    """

    comparisons: pd.DataFrame
    channels: list[str]
    rate: float
    times: Floats  # of a statement window's samples, in seconds from the statement's onset
    statement: Floats  # (n, channels, times), less the mean of the baseline
    statement_eyes: Floats
    baseline: Floats  # (n, channels, the times before the onset)
    observation: Floats  # (n, 2, channels, times), the claimed-better item first; no times if none
    observation_eyes: Floats
    realigned: dict[str, Floats]  # `observation` under the other alignments
    recipe: Recipe
    unused: dict[str, str] = field(default_factory=dict)  # channel: why
    notes: list[str] = field(default_factory=list)
