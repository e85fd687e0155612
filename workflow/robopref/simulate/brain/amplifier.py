"""One run as the amplifier records it."""

import numpy as np
import pandas as pd
from scipy import fft, signal

from robopref.core.arrays import Floats
from robopref.simulate.brain import background
from robopref.simulate.brain.person import Person
from robopref.simulate.brain.responses import source_courses

RATE, LINE_HZ = 1000, 50
SENSOR_UV, LINE_UV = 1.5, 2.0
TAIL_S = 10


def record(rng: np.random.Generator, person: Person, events: pd.DataFrame) -> Floats:
    """Microvolts (channels, samples) at `RATE`, with each electrode's own hiss and mains hum."""
    seconds = fft.next_fast_len(round(events["onset"].max()) + TAIL_S, real=True)
    samples = seconds * background.RATE
    slow = background.background(rng, person, samples)
    for name, course in source_courses(rng, person, events, samples).items():
        slow += np.outer(person.patterns[name], course)
    eeg = signal.resample_poly(slow.astype(np.float32), RATE // background.RATE, 1, axis=1)
    cycle = 2 * np.pi * LINE_HZ * np.arange(RATE) / RATE
    for channel in eeg:
        hum = LINE_UV * rng.lognormal(0, 0.5) * np.sin(cycle + rng.normal(0, 0.3))
        channel += np.tile(hum, seconds) + SENSOR_UV * rng.standard_normal(len(channel), np.float32)
    return np.asarray(eeg)
