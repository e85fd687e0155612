"""The sufficient statistics of one training set, from which a discriminant follows under any prior.

A trial's features have a row for each channel. Their columns are the time bins of the whitened
waveform, and then the bands and times of its induced power.
"""

from dataclasses import dataclass

import numpy as np

from robopref.core.arrays import Floats
from robopref.eeg.ensemble.induced import (
    PowerWhitening,
    fit_power_whitening,
    log_power,
    wavelet_times,
)
from robopref.eeg.ensemble.noise import Whitening, fit_whitening
from robopref.eeg.ensemble.robust import precision_weighted

UNKNOWN = 1e9  # the variance of a class difference that was never observed


@dataclass(frozen=True)
class Trials:
    """Trials as a discriminant sees them."""

    features: Floats  # (n, channels, columns)
    precision: Floats  # (n,): about 1, and less for a noisy trial


@dataclass(frozen=True)
class Transform:
    """From binned windows to `Trials`. Its fields are part of the saved decoder's format."""

    centres: Floats  # of the bins, in seconds
    waveform: Whitening
    power: PowerWhitening | None = None

    def __call__(self, binned: Floats) -> Trials:
        """Of binned windows (n, channels, bins), each on its own."""
        white = self.waveform(binned)
        features, precision = precision_weighted(white)
        if self.power:
            features = np.dstack([features, self.power(log_power(white, self.centres))])
        return Trials(features, precision)


@dataclass(frozen=True)
class Summary:
    """A training set in whitened units."""

    trials: int
    share: float  # of class 1 in the mean that the transform subtracts
    evoked: Floats  # (channels, bins): that mean
    difference: Floats  # (channels, columns): class 1 less class 0
    variance: float  # of each entry of `difference`
    null_space: Floats  # (channels, k): the directions in which the waveform does not vary


def summarise(binned: Floats, labels: Floats | None, centres: Floats) -> tuple[Transform, Summary]:
    """Fit binned windows (n, channels, bins). Without labels the difference stays unknown."""
    classes = np.zeros(len(binned), int) if labels is None else labels.astype(int)
    member = np.eye(classes.max() + 1)[classes].T
    whitening, weights, null_space = fit_whitening(binned, classes)
    white, mass = whitening(binned), member @ weights
    means = np.tensordot(member * weights / mass[:, None], white, 1)
    # One Newton step toward the class means under each trial's own precision.
    residuals, precision = precision_weighted(white - means[classes])
    means += np.tensordot(member / (member @ precision)[:, None], residuals, 1)

    power_whitening = None
    if len(wavelet_times(centres)):
        power = log_power(white, centres)
        power_whitening = fit_power_whitening(power)
        averaging = member / member.sum(axis=1, keepdims=True)
        means = np.dstack([means, np.tensordot(averaging, power_whitening(power), 1)])
    summary = Summary(
        trials=len(binned),
        share=0.5 if labels is None else float(mass[1] / mass.sum()),
        evoked=whitening.linear(whitening.mean[None])[0],
        difference=(means[-1] - means[0]).astype(np.float32),
        variance=UNKNOWN if labels is None else float(np.sum(1 / mass)),
        null_space=null_space.astype(np.float32),
    )
    return Transform(centres, whitening, power_whitening), summary
