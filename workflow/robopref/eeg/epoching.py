"""From a participant's files to their windows."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from robopref.arrays import Floats
from robopref.eeg.filtering import extend, window_operator
from robopref.eeg.windows import Windows
from robopref.problems import Problem, count
from robopref.study.files import File, staged
from robopref.study.recordings import quality
from robopref.study.recordings.ready_epochs import ReadyEpochs, epochs_file, read_epochs
from robopref.study.recordings.session import Session, open_session
from robopref.study.recordings.trials import STATEMENT, Comparison, Trial

RATE = 100
BASELINE_S, STATEMENT_S, OBSERVATION_S = 0.2, 1.0, 2.0
TIMES = {
    "statement": np.arange(-round(BASELINE_S * RATE), round(STATEMENT_S * RATE)) / RATE,
    "observation": np.arange(round(OBSERVATION_S * RATE)) / RATE,
}
ALIGNMENTS = {"start": 0.0, "centre": 0.5, "end": 1.0}

Settings = Mapping[str, Any]
Spot = tuple[int, int, int]  # a window's first sample, and the unbroken stretch that holds it


def cut_windows(files: Sequence[File], settings: Settings) -> Windows:
    """Read, filter and cut one participant's EEG. Flat channels are dropped."""
    with staged(files) as links:
        if ready := epochs_file(links):
            return from_epochs(read_epochs(ready, settings))
        return _from_session(open_session(links, settings), settings["eeg"])


def from_epochs(epochs: ReadyEpochs) -> Windows:
    """Ready epochs keep their rate and are not filtered again; any baseline they have is used."""
    times = epochs.times + 1e-6
    if times[0] > 0.1 or times[-1] < 0.5 or epochs.rate < 20:
        what = f"its epochs run from {times[0]:.2f} to {times[-1]:.2f} s at {epochs.rate:g} Hz"
        raise Problem(epochs.name, what, "Cut them from the statement's onset to 1 s after it.")
    quality.check_finite(epochs.name, epochs.samples, epochs.channels, "in its epochs")
    quality.check_unit(epochs.name, epochs.samples)
    statement = _baselined(epochs.samples, times)
    table = comparison_table(epochs.comparisons).assign(has_statement=True, has_observation=False)
    no_observations = np.zeros((len(table), 2, len(epochs.channels), 0), np.float32)
    windows = Windows(
        table, epochs.channels, epochs.rate, statement, no_observations, epochs.unused
    )
    return _without(windows, quality.flat_channels(statement), epochs.name)


def comparison_table(comparisons: Sequence[Comparison]) -> pd.DataFrame:
    """What each comparison claims, and the button."""
    columns = ["block", "comparison", "better", "worse", "agreed"]
    return pd.DataFrame(
        [[getattr(c.label, name) for name in columns] for c in comparisons], columns=columns
    )


def place_windows(
    session: Session, eeg: Settings
) -> tuple[pd.DataFrame, dict[Trial, Spot], list[str]]:
    """The comparisons with the windows that each has, where those lie, and notes on the others."""
    spots: dict[Trial, Spot] = {}
    lost: Counter[tuple[str, str, str]] = Counter()
    for comparison in session.comparisons:
        for trial in filter(None, [comparison.statement, *(comparison.observations or ())]):
            spot = _spot(session, trial, eeg["observation_alignment"])
            if isinstance(spot, str):
                lost[session.runs[trial.run].name, trial.kind, spot] += 1
            else:
                spots[trial] = spot
    table = comparison_table(session.comparisons).assign(
        has_statement=[c.statement in spots for c in session.comparisons],
        has_observation=[
            all(t in spots for t in c.observations or [None]) for c in session.comparisons
        ],
    )
    notes = [f"{run}: left out {count(n, kind)} {why}" for (run, kind, why), n in lost.items()]
    if not (table["has_statement"] | table["has_observation"]).any():
        what = f"has no usable window ({'; '.join(notes) or 'no statement, and no pair of videos'})"
        raise Problem(session.runs[0].name, what, "Check the events' onsets and durations.")
    for run in session.runs:
        if run.rate < 2.25 * eeg["band_hz"][1]:
            what = f"at {run.rate:g} Hz it cannot hold the band up to {eeg['band_hz'][1]:g} Hz"
            raise Problem(run.name, what, "Lower the upper edge of eeg.band_hz.")
    return table, spots, session.notes + notes


def _spot(session: Session, trial: Trial, alignment: str) -> Spot | str:
    """Where the trial's window lies, or why it has none."""
    run, times, onset = session.runs[trial.run], TIMES[trial.kind], trial.onset
    if math.isnan(onset):
        return "without an onset"
    if trial.kind != STATEMENT and alignment != "start":
        if not trial.duration > 0:
            return "without a duration"
        onset += ALIGNMENTS[alignment] * (trial.duration - OBSERVATION_S)
    # Half-way cases all go one way, whichever side of them a format's rounding has put the onset.
    sample = math.floor(onset * run.rate + 0.499)
    first, last, edges = sample + times[0] * run.rate, sample + times[-1] * run.rate, run.edges
    if first < 0 or last >= edges[-1]:
        return "past an end of the recording"
    stretch = int(np.searchsorted(edges, first, side="right"))
    if last >= edges[stretch]:
        return "across a break in the recording"
    return sample, int(edges[stretch - 1]), int(edges[stretch])


def _from_session(session: Session, eeg: Settings) -> Windows:
    table, spots, notes = place_windows(session, eeg)
    operator = cache(lambda rate, kind: window_operator(rate, eeg["band_hz"], TIMES[kind]))
    swings: dict[int, list[Floats]] = {}  # the windows of each run, to find its flat channels

    def cut(trial: Trial) -> Floats:
        run, (sample, low, high) = session.runs[trial.run], spots[trial]
        matrix, offset = operator(run.rate, trial.kind)
        start, stop = sample + offset, sample + offset + len(matrix)
        samples = run.read(session.channels, max(start, low), min(stop, high))
        window: Floats = extend(samples, max(low - start, 0), max(stop - high, 0)) @ matrix
        quality.check_finite(run.name, window, session.channels, f"near {trial.onset:.1f} s")
        swings.setdefault(trial.run, []).append(np.column_stack([window.min(1), window.max(1)]))
        return window

    shape = len(table), len(session.channels)
    observed = len(TIMES["observation"]) if table["has_observation"].any() else 0
    statement = np.zeros((*shape, round(STATEMENT_S * RATE)), np.float32)
    observation = np.zeros((shape[0], 2, shape[1], observed), np.float32)
    for row, comparison in enumerate(session.comparisons):
        if comparison.observations and table["has_observation"][row]:
            observation[row] = [cut(trial) for trial in comparison.observations]
        if comparison.statement and table["has_statement"][row]:
            statement[row] = _baselined(cut(comparison.statement), TIMES[STATEMENT])

    flat = np.any([quality.flat_channels(np.array(run)) for run in swings.values()], axis=0)
    windows = Windows(table, session.channels, RATE, statement, observation, session.unused, notes)
    return _without(windows, flat, session.runs[0].name)


def _baselined(samples: Floats, times: Floats) -> Floats:
    """The statement window, less the mean of the baseline before it if there is any."""
    before = samples[..., (times >= -BASELINE_S) & (times < 0)]
    window = samples[..., (times >= 0) & (times < STATEMENT_S)]
    level = before.mean(axis=-1, keepdims=True) if before.size else 0
    return np.asarray(window - level, np.float32)


def _without(windows: Windows, flat: Any, place: str) -> Windows:
    if flat.all():
        raise Problem(place, "is flat in every channel", "Check the recording.")
    windows.unused |= dict.fromkeys(np.array(windows.channels)[flat].tolist(), "flat")
    windows.channels = [name for name in windows.channels if name not in windows.unused]
    windows.statement = windows.statement[:, ~flat]
    windows.observation = windows.observation[:, :, ~flat]
    return windows
