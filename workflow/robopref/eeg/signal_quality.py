"""What a participant's windows look like, whether or not they are decoded."""

import numpy as np
import pandas as pd

from robopref.core.notes import channel_unused
from robopref.eeg.artifacts import bad_fraction, judged_windows
from robopref.eeg.decoded import SignalQuality
from robopref.eeg.sites import sites
from robopref.eeg.windows import Windows

HIGHEST_HZ = 50


def measure_quality(windows: Windows, peak_to_peak_uv: float) -> SignalQuality:
    """A window is bad if some channel swings further than the limit."""
    unused = [channel_unused(name, why) for name, why in sorted(windows.unused.items())]
    return SignalQuality(
        int(windows.comparisons["has_statement"].sum()),
        int(2 * windows.comparisons["has_observation"].sum()),
        bad_fraction(windows, peak_to_peak_uv),
        unused + windows.notes,
        channels(windows, peak_to_peak_uv),
        spectrum(windows),
    )


def spectrum(windows: Windows) -> pd.DataFrame:
    """Power in µV²/Hz, averaged over Hann-tapered windows: the median channel and the extremes."""
    samples = judged_windows(windows)
    taper = np.hanning(samples.shape[-1])
    waves = np.fft.rfft((samples - samples.mean(axis=-1, keepdims=True)) * taper)
    power = 2 * np.mean(np.abs(waves) ** 2, axis=0) / (windows.rate * taper @ taper)
    hz = np.fft.rfftfreq(len(taper), 1 / windows.rate)
    lowest, median, highest = np.quantile(power, [0, 0.5, 1], axis=0)
    table = pd.DataFrame({"hz": hz, "power": median, "lowest": lowest, "highest": highest})
    return table[(hz > 0) & (hz < min(HIGHEST_HZ, windows.rate / 2))]


def channels(windows: Windows, peak_to_peak_uv: float) -> pd.DataFrame:
    """Each channel's place and its share of bad windows, or the reason why it is not used."""
    shares = np.mean(np.ptp(judged_windows(windows), axis=-1) > peak_to_peak_uv, axis=0)
    used = dict(zip(windows.channels, shares, strict=True))
    rows = [
        (name, *place, used.get(name, np.nan), windows.unused.get(name, ""))
        for name, place in sites([*windows.channels, *sorted(windows.unused)]).items()
    ]
    return pd.DataFrame(rows, columns=["channel", "x", "y", "bad_fraction", "note"])
