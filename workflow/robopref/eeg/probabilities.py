"""From each kind of window's log-odds to `p_agree`."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import expit

from robopref.core.arrays import Floats
from robopref.eeg.labels import rejected


def probabilities(log_odds: Mapping[str, Floats], table: pd.DataFrame) -> dict[str, Floats]:
    """`p_agree` by kind of feedback; NaN where a comparison lacks the windows, and one half
    where they were rejected, so that rejecting cannot flatter a score.

    Unless `combined` is given, it is the sum of the other two: calibrated evidence adds.
    """
    kinds = [kind for kind in ("observation", "statement") if kind in log_odds]
    present = {kind: table[f"has_{kind}"].to_numpy() for kind in kinds}
    known = {kind: np.where(present[kind], log_odds[kind], 0) for kind in kinds}
    present = {kind: present[kind] | rejected(table, kind) for kind in kinds}
    if len(kinds) == 2:
        combined = log_odds.get("combined", known["observation"] + known["statement"])
        known["combined"] = np.where(table["has_observation"] | table["has_statement"], combined, 0)
        present["combined"] = present["observation"] | present["statement"]
    return {kind: np.where(present[kind], expit(known[kind]), np.nan) for kind in known}
