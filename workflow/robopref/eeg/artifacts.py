"""The EEG paper's artifact rule (IV-A): it excludes people, never single trials."""

from collections.abc import Mapping

import numpy as np

from robopref.core.arrays import Floats
from robopref.core.notes import too_many_artifacts
from robopref.core.status import EXCLUDED, Status
from robopref.eeg.windows import Windows


def judged_windows(windows: Windows) -> Floats:
    """The statement windows (n, channels, times) or, without any, those of the videos."""
    stated, watched = (windows.comparisons[f"has_{kind}"] for kind in ("statement", "observation"))
    if stated.any() or not watched.any():
        return np.asarray(windows.statement[stated])
    return np.concatenate(windows.observation[watched])


def verdict(fraction: float, artifacts: Mapping[str, float]) -> Status:
    """Excluded if more than the allowed share of windows is bad."""
    if fraction > artifacts["max_bad_fraction"]:
        limits = artifacts["peak_to_peak_uv"], artifacts["max_bad_fraction"]
        return Status(EXCLUDED, too_many_artifacts(fraction, *limits))
    return Status()
