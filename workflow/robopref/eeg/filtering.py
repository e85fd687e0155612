"""Band-pass filtering and resampling of single windows, as one matrix product."""

from collections.abc import Sequence
from functools import cache

import mne
import numpy as np

from robopref.core.arrays import Floats


def window_operator(rate: float, band: Sequence[float], times: Floats) -> tuple[Floats, int]:
    """A matrix M and an offset, such that `samples[:, onset + offset:][:, :len(M)] @ M` is the
    filtered signal at `times` seconds after the sample `onset`.

    Each column is MNE's default zero-phase filter, centred on one output time. The result equals
    filtering the whole recording, yet only the seconds round each window are ever read. The filter
    leaves nothing above the new Nyquist frequency, so shifting it between samples is resampling.
    """
    kernel = mne.filter.create_filter(None, rate, *band, verbose="error")
    reach = len(kernel) // 2 + 8
    offset = int(np.floor(times[0] * rate)) - reach
    length = int(np.ceil(times[-1] * rate)) + reach - offset + 1
    delays = times * rate - offset - len(kernel) // 2
    spectrum, turns = np.fft.rfft(kernel, length), -2j * np.pi * np.fft.rfftfreq(length)
    columns = np.empty((len(times), length), np.float32)
    shifted = cache(lambda fraction: np.fft.irfft(spectrum * np.exp(turns * fraction), length))
    for column, (whole, fraction) in zip(
        columns, (divmod(round(d, 6), 1) for d in delays), strict=True
    ):
        column[:] = np.roll(shifted(fraction), int(whole))
    return columns.T, offset


def apply_operator(stretches: Sequence[Floats], matrix: Floats) -> Floats:
    """Each stretch (channels, samples) times the matrix: (stretches, channels, times).

    Single precision does, once each channel's offset is gone; a band-pass removes that in any case.
    """
    centred = np.empty((len(stretches), *stretches[0].shape), np.float32)
    for samples, out in zip(stretches, centred, strict=True):
        np.subtract(samples, samples[:, len(matrix) // 2, None], out=out)
    return (centred.reshape(-1, len(matrix)) @ matrix).reshape(*centred.shape[:2], -1).astype(float)


def extend(samples: Floats, before: int, after: int) -> Floats:
    """Continue samples (channels, times) past their ends by point reflection, as MNE does."""
    if not before and not after:
        return samples
    return np.pad(samples, ((0, 0), (before, after)), mode="reflect", reflect_type="odd")
