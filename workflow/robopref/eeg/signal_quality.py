"""What a participant's windows look like before and after the repair."""

import numpy as np
import pandas as pd

from robopref.core import notes
from robopref.core.arrays import Floats
from robopref.eeg.artifacts import judged_windows
from robopref.eeg.decoded import SignalQuality
from robopref.eeg.repair.background import centred
from robopref.eeg.repair.model import Repaired
from robopref.eeg.sites import sites
from robopref.eeg.windows import Windows

HIGHEST_HZ = 50


def measure_quality(
    before: Windows, after: Windows, done: Repaired, peak_to_peak_uv: float
) -> SignalQuality:
    """A window is bad if some channel swings further than the limit. A rejected one stays bad."""
    repair, raw = after.recipe.repair, judged_windows(before)
    assert repair is not None
    clean = done.windows[..., done.windows.shape[-1] - raw.shape[-1] :]
    over, still = (np.ptp(samples, axis=-1) > peak_to_peak_uv for samples in (raw, clean))
    noisy = [before.channels[index] for index in repair.noisy]
    shares = {"bad_fraction": over, "bad_fraction_after": still, "repaired_fraction": done.mended}
    channels = pd.DataFrame({name: pd.DataFrame(flags).mean() for name, flags in shares.items()})
    channels.index = pd.Index(before.channels)
    channels.loc[noisy, "repaired_fraction"] = 1.0
    places = sites([*before.channels, *sorted(before.unused)])
    table = pd.DataFrame(places, ["x", "y"]).T.join(channels).rename_axis("channel").reset_index()
    spectra = spectrum(raw, before.rate).merge(
        spectrum(clean[~done.rejected], before.rate), "left", "hz", suffixes=("", "_after")
    )
    unused = [notes.channel_unused(name, why) for name, why in sorted(before.unused.items())]
    return SignalQuality(
        statements=int(before.comparisons["has_statement"].sum()),
        observations=int(2 * before.comparisons["has_observation"].sum()),
        bad_fraction=float(pd.Series(over.any(axis=1)).mean()),
        bad_fraction_after=float(pd.Series(still.any(axis=1) | done.rejected).mean()),
        repaired=int(done.changed.sum()),
        rejected_statements=int(after.comparisons["rejected_statement"].sum()),
        rejected_observations=int(2 * after.comparisons["rejected_observation"].sum()),
        noisy_channels=", ".join(noisy),
        common_signal=repair.common,
        blinks=repair.enabled and bool(repair.blinks.any()),
        eye_channels=", ".join(after.eyes),
        recorded_hz=before.recorded_rate,
        decoded_hz=before.rate,
        notes=unused + before.notes,
        channels=table.assign(note=[before.unused.get(name, "") for name in places]),
        spectrum=spectra,
    )


def spectrum(samples: Floats, rate: float) -> pd.DataFrame:
    """Power in µV²/Hz of Hann-tapered windows (n, channels, times): the median channel and the
    extremes. It has no rows if there are no windows.
    """
    taper, hz = np.hanning(samples.shape[-1]), np.fft.rfftfreq(samples.shape[-1], 1 / rate)
    energy = np.zeros((samples.shape[1], len(hz)))
    for window in samples:
        energy += np.abs(np.fft.rfft(centred(window) * taper)) ** 2
    power = 2 * energy / (max(len(samples), 1) * rate * taper @ taper)
    lowest, median, highest = np.quantile(power, [0, 0.5, 1], axis=0)
    table = pd.DataFrame({"hz": hz, "power": median, "lowest": lowest, "highest": highest})
    return table[(hz > 0) & (hz < min(HIGHEST_HZ, rate / 2)) & bool(len(samples))]
