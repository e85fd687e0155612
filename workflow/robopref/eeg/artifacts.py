"""The artifact rule (EEG paper, IV-A): it excludes people, never single trials."""

from collections.abc import Mapping

import numpy as np

from robopref.core.arrays import Floats
from robopref.core.notes import too_many_artifacts
from robopref.core.status import EXCLUDED, Status
from robopref.eeg.windows import Windows


def judged_windows(windows: Windows) -> Floats:
    """The statement windows (n, channels, times) or, without any, those of the videos."""
    judged: Floats = windows.statement[windows.comparisons["has_statement"]]
    if not len(judged):
        judged = np.concatenate(windows.observation[windows.comparisons["has_observation"]])
    return judged


def bad_fraction(windows: Windows, peak_to_peak_uv: float) -> float:
    """The share of statement windows in which some channel swings further than the limit."""
    swings = np.ptp(judged_windows(windows), axis=-1)
    return float(np.mean(swings.max(axis=-1) > peak_to_peak_uv))


def verdict(fraction: float, artifacts: Mapping[str, float]) -> Status:
    """Excluded if more than the allowed share of windows is bad."""
    if fraction <= artifacts["max_bad_fraction"]:
        return Status()
    limits = artifacts["peak_to_peak_uv"], artifacts["max_bad_fraction"]
    return Status(EXCLUDED, too_many_artifacts(fraction, *limits))
