"""The EEG of someone who does nothing, in microvolts."""

import numpy as np
from scipy import fft

from robopref.core.arrays import Floats
from robopref.simulate.brain.person import Person

RATE = 250  # of the sources; the amplifier samples faster
BACKGROUND_UV, ALPHA_UV, DRIFT_UV = 5.0, 3.9, 25.0


def background(rng: np.random.Generator, person: Person, samples: int) -> Floats:
    """1/f activity, alpha that waxes and wanes, and each electrode's drift: (channels, samples)."""
    hertz = fft.rfftfreq(samples, 1 / RATE)
    pink = 1 / np.sqrt(np.maximum(hertz, 0.5) * (1 + (hertz / 26) ** 4))
    channels, rhythms = person.alpha_mixing.shape
    eeg = BACKGROUND_UV * person.background_mixing @ noise(rng, pink, channels, samples)
    waxing = np.exp(0.25 * noise(rng, bump(hertz, 0, 0.2), 1, samples))
    eeg += ALPHA_UV * person.alpha_mixing @ (waxing * alpha(rng, person, rhythms, samples))
    return np.asarray(eeg + DRIFT_UV * noise(rng, bump(hertz, 0, 0.015), channels, samples))


def alpha(rng: np.random.Generator, person: Person, rows: int, samples: int) -> Floats:
    """Rhythms of unit variance round the person's alpha frequency, with a faint harmonic."""
    hertz = fft.rfftfreq(samples, 1 / RATE)
    peaks = bump(hertz, person.alpha_hz, 1.1) + 0.1 * bump(hertz, 2 * person.alpha_hz, 2.2)
    return noise(rng, peaks, rows, samples)


def noise(rng: np.random.Generator, amplitudes: Floats, rows: int, samples: int) -> Floats:
    """Gaussian noise (rows, samples) of unit variance, with the given amplitude spectrum."""
    white = rng.standard_normal((rows, 2 * len(amplitudes)), np.float32).view(np.complex64)
    course = fft.irfft(white * amplitudes.astype(np.float32), samples)
    return np.asarray(course / course.std())


def bump(x: Floats, centre: float, width: float) -> Floats:
    """A bell of height one."""
    return np.exp(-(((x - centre) / width) ** 2) / 2)
