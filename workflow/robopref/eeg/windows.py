"""One participant's windows: all that decoding needs of their recordings."""

from dataclasses import dataclass, field

import pandas as pd

from robopref.arrays import Floats


@dataclass
class Windows:
    """Filtered microvolts, one row for each row of `comparisons`; zeros where a window is absent.

    `comparisons` has block, comparison, better, worse, agreed, has_statement and has_observation.
    """

    comparisons: pd.DataFrame
    channels: list[str]
    rate: float
    statement: Floats  # (n, channels, times), from the statement's onset
    observation: Floats  # (n, 2, channels, times), the claimed-better item first; no times if none
    unused: dict[str, str] = field(default_factory=dict)  # channel: why
    notes: list[str] = field(default_factory=list)
