"""Whether samples can be EEG in the unit that the file claims."""

import numpy as np

from robopref.core.arrays import Floats
from robopref.core.errors import InputError, truncated_list

PLAUSIBLE_UV = (0.05, 4_000)  # the typical channel's standard deviation over a second


def check_finite(place: str, samples: Floats, channels: list[str], where: str) -> None:
    """Refuse NaN and infinity in samples (..., channels, times)."""
    broken = ~np.isfinite(samples).all(axis=-1).reshape(-1, len(channels)).all(axis=0)
    if broken.any():
        what = f"has NaN samples {where}, in {truncated_list(np.array(channels)[broken])}"
        raise InputError(place, what, "Repair or cut that stretch, or mark those channels as bad.")


def check_unit(place: str, windows: Floats) -> None:
    """Refuse windows (windows, channels, times) whose size gives a wrong unit away."""
    sizes = windows.std(axis=-1)
    live = np.ptp(windows, axis=-1) > 0
    if not live.any():
        return
    typical = float(np.median(sizes[live]))
    if not PLAUSIBLE_UV[0] <= typical <= PLAUSIBLE_UV[1]:
        factor = 1e3 ** np.round(np.log10(15 / typical) / 3)
        guess = " (microvolts stored as volts?)" if factor == 1e-6 else ""
        what = f"its signal is about {typical:.3g} µV, so the file has the wrong unit{guess}"
        cure = f"Export it again or, if every recording is like this, set eeg.scale to {factor:g}."
        raise InputError(place, what, cure)
