"""Continuous EEG: background, alpha, blinks, and responses to videos and statements."""

import numpy as np
import pandas as pd

from robopref.arrays import Floats

RATE = 250
SITES = {  # on a head of radius one, seen from above, nose up
    "Fp1": (-0.3, 0.95),
    "Fp2": (0.3, 0.95),
    "F3": (-0.4, 0.55),
    "Fz": (0, 0.5),
    "F4": (0.4, 0.55),
    "FCz": (0, 0.25),
    "T7": (-1, 0),
    "C3": (-0.5, 0),
    "Cz": (0, 0),
    "C4": (0.5, 0),
    "T8": (1, 0),
    "P3": (-0.4, -0.55),
    "Pz": (0, -0.5),
    "P4": (0.4, -0.55),
    "O1": (-0.3, -0.95),
    "O2": (0.3, -0.95),
}


def record(rng: np.random.Generator, events: pd.DataFrame, blinks_a_second: float) -> Floats:
    """Microvolts (channels, samples) of one participant who goes through `events`."""
    samples = round((events["onset"].max() + 6) * RATE)
    sources = np.stack([_pattern(place, 0.5) for place in rng.uniform(-1, 1, (30, 2))], axis=1)
    eeg = 4 * sources @ _noise(rng, 30, samples) + rng.normal(0, 2, (len(SITES), samples))
    alpha_gain, visual, error, blinks = np.ones(samples), *np.zeros((3, samples))

    second = np.arange(RATE) / RATE
    strength, latency = rng.uniform(0.8, 1.2), rng.normal(0.4, 0.03)
    typical = events["distance"].median()
    for event in events.itertuples():
        start = round(event.onset * RATE)
        if event.trial_type == "observation":  # alpha falls while a poor path is watched
            length = round(event.duration * RATE)
            depth = 0.2 * strength * np.tanh(2 * (event.distance / typical - 1))
            alpha_gain[start : start + length] -= depth * np.hanning(length)
            continue
        visual[start : start + RATE] += 5 * _bump(second, 0.11, 0.02) - 6 * _bump(
            second, 0.18, 0.03
        )
        if not event.agreed:
            error[start : start + RATE] += (
                7 * strength * _bump(second, rng.normal(latency, 0.04), 0.08)
            )
    for start in rng.integers(samples - RATE, size=round(blinks_a_second * samples / RATE)):
        blinks[start : start + RATE] += rng.uniform(130, 220) * _bump(second, 0.3, 0.06)

    alpha = 7 * alpha_gain * _noise(rng, 1, samples, peak_hz=rng.uniform(9, 11))[0]
    placed = {(0, -0.7): alpha, (0, -1): visual, (0, 0.25): error, (0, 1.2): blinks}
    for place, course in placed.items():
        eeg += np.outer(_pattern(place + rng.normal(0, 0.05, 2), 0.55), course)
    return np.asarray(eeg)


def _pattern(place: Floats, width: float) -> Floats:
    """How strongly each electrode picks up a source."""
    return _bump(np.linalg.norm(np.array(list(SITES.values())) - place, axis=1), 0, width)


def _bump(x: Floats, centre: float, width: float) -> Floats:
    return np.exp(-(((x - centre) / width) ** 2) / 2)


def _noise(
    rng: np.random.Generator, rows: int, samples: int, peak_hz: float | None = None
) -> Floats:
    """Noise of unit variance, with a 1/f spectrum or with a peak."""
    hertz = np.fft.rfftfreq(samples, 1 / RATE)
    shape = _bump(hertz, peak_hz, 1.0) if peak_hz else 1 / np.sqrt(np.maximum(hertz, 0.3))
    noise = np.fft.irfft(np.fft.rfft(rng.normal(size=(rows, samples))) * shape, samples)
    return np.asarray(noise / noise.std())
