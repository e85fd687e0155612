"""What the task and the eyes add to the EEG: each named source's course, in microvolts."""

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats
from robopref.simulate.brain.background import RATE, alpha, bump
from robopref.simulate.brain.person import SOURCES, Person

# These two are set so that the paper's decoder lands near the paper's accuracies.
ERROR_UV = 11.2
WATCHING_DEPTH = 0.38  # the largest relative change of the rhythm's amplitude

WATCHING_UV, JITTER_S = 4.0, 0.035
SECOND = np.arange(RATE) / RATE


def source_courses(
    rng: np.random.Generator, person: Person, events: pd.DataFrame, samples: int
) -> dict[str, Floats]:
    """The course (samples,) of each of `SOURCES` while the person goes through `events`."""
    courses: dict[str, Floats] = {name: np.zeros(samples) for name in SOURCES}

    def add(source: str, onset: float, wave: Floats) -> None:
        courses[source][round(onset * RATE) :][: len(wave)] += wave

    for event in events.itertuples():
        add("visual", event.onset, 4 * bump(SECOND, 0.1, 0.018) - 6 * bump(SECOND, 0.17, 0.028))
        if event.trial_type == "statement":
            add("attention", event.onset, 5 * bump(SECOND, 0.24, 0.045))
            latency = rng.normal(person.latency, JITTER_S)
            add("error", event.onset, person.strength * error_wave(event.margin, latency))
        elif event.trial_type == "observation":
            add("watching", event.onset, person.strength * engagement(event.felt, event.duration))
    rhythm = WATCHING_UV * alpha(rng, person, 1, samples)[0]
    courses["watching"] = rhythm * np.exp(courses["watching"])

    seconds = samples / RATE - 2
    for onset in rng.uniform(0, seconds, rng.poisson(person.blink_rate * seconds)):
        add("eyes", onset, rng.uniform(130, 260) * bump(SECOND, 0.3, rng.uniform(0.04, 0.07)))
    return courses


def error_wave(margin: float, latency: float) -> Floats:
    """A positivity after a statement that seems wrong; half as high for the closest pairs."""
    height = ERROR_UV * (1 + np.tanh(-margin)) / 2 if margin <= 0 else 0
    return np.asarray(height * bump(SECOND, latency, 0.065))


def engagement(felt: float, seconds: float) -> Floats:
    """The log-gain of the parietal rhythm during a video: it falls while a poor path is watched.

    It peaks just after the middle, and fades more slowly than it grew.
    """
    phase = np.linspace(0, 1, round(seconds * RATE))
    course = np.where(phase < 0.55, bump(phase, 0.55, 0.17), bump(phase, 0.55, 0.24))
    return np.asarray(-WATCHING_DEPTH * np.tanh(1.5 * felt) * course)
