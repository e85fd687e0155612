"""The artifact stage on real recordings, as they are and with faults planted in them.

./run python benchmarks/artifacts.py STUDY...
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import signal

from robopref.cohort.recordings import read_windows
from robopref.core.arrays import Floats
from robopref.core.items import Items
from robopref.core.status import Outcome, Status
from robopref.eeg.pipeline import decode_cohort
from robopref.eeg.scores import score_predictions
from robopref.eeg.screening import screen
from robopref.eeg.sites import sites
from robopref.eeg.tables import eeg_feedback
from robopref.eeg.windows import Windows, split_baseline
from robopref.runner.locate import locate
from robopref.study.inventory import take_inventory
from robopref.study.settings import with_defaults

CAP = ["Fz", "C3", "Cz", "C4", "Pz", "PO7", "Oz", "PO8", "P7", "P8"]  # the first 8 that a study has
MARGIN_S = 4  # round each window, for the filter to spread a fault over
Random = np.random.Generator
Fault = Callable[[Random, int, list[str], Floats], Floats]  # (trials, channels, times) in µV


def noisy_channel(rng: Random, trials: int, channels: list[str], times: Floats) -> Floats:
    """White noise of 80 µV in one channel."""
    where = np.eye(len(channels))[rng.integers(len(channels))]
    return rng.normal(0, 80, (trials, 1, len(times))) * where[:, None]


def common_mode(rng: Random, trials: int, channels: list[str], times: Floats) -> Floats:
    """One signal of 50 µV, with a falling spectrum, in every channel."""
    noise = signal.lfilter([1], [1, -0.9], rng.normal(size=(trials, 1, len(times))))
    return np.asarray(50 * noise / noise.std() * np.ones((len(channels), 1)))


def blinks(rng: Random, trials: int, channels: list[str], times: Floats) -> Floats:
    """120 to 250 µV in half of the trials, falling off from the front of the head."""
    places = np.nan_to_num(list(sites(channels).values()))
    pattern = np.exp(-2 * np.hypot(places[:, 0], places[:, 1] - 1.1))
    size = rng.uniform(120, 250, trials) * (rng.random(trials) < 0.5)
    peak, width = rng.uniform(0, 1, (trials, 1)), rng.uniform(0.05, 0.1, (trials, 1))
    courses = size[:, None] * np.exp(-0.5 * ((times - peak) / width) ** 2)
    return np.asarray(courses[:, None] * (pattern / pattern.max())[:, None])


def pops(rng: Random, trials: int, channels: list[str], times: Floats) -> Floats:
    """A step of 600 µV that dies away, in any one channel, in a fifth of the trials."""
    since = times - rng.uniform(-0.2, 1, (trials, 1))
    size = rng.choice([-600, 600], trials) * (rng.random(trials) < 0.2)
    courses = size[:, None] * (since >= 0) * np.exp(-np.abs(since) / 0.3)
    where = np.eye(len(channels))[rng.integers(len(channels), size=trials)]
    return np.asarray(where[:, :, None] * courses[:, None])


FAULTS: dict[str, Fault] = {f.__name__: f for f in (noisy_channel, common_mode, blinks, pops)}
CASES = {"clean": []} | {name: [name] for name in FAULTS} | {"all": list(FAULTS)}


def planted(windows: Windows, faults: list[str], seed: int) -> Windows:
    """The faults pass through a band-pass, as the recording did, and are added to its windows."""
    own = np.r_[windows.lead_in_times, windows.times]
    margin = round(MARGIN_S * windows.rate)
    times = own[0] + np.arange(-margin, len(own) + margin) / windows.rate
    whole = np.concatenate([windows.lead_in, windows.statement], axis=-1)
    band = signal.butter(2, [0.3, 40], "bandpass", fs=windows.rate, output="sos")
    for name in faults:
        rng = np.random.default_rng([seed, list(FAULTS).index(name)])
        fault = FAULTS[name](rng, len(whole), windows.channels, times)
        whole = whole + signal.sosfiltfilt(band, fault)[..., margin:-margin]
    statement, lead_in, _ = split_baseline(whole, own, windows.recipe.window_s)
    return replace(windows, statement=statement, lead_in=lead_in)


def on_cap(windows: Windows) -> Windows:
    """With eight channels at most, and none of the eyes."""
    names = [name for name in CAP if name in windows.channels][:8]
    return windows.subset(names if len(names) == 8 else windows.channels)


def mean_aucs(people: list[Windows], repair: bool) -> dict[str, float]:
    """Each decoder's mean AUC, with rejected trials at 0.5."""
    settings = with_defaults({"artifacts": {"repair": repair}})
    cut = [screen(Outcome(str(n), Status(), own), settings).windows for n, own in enumerate(people)]
    decoded = {p.participant: p.value for p in decode_cohort(cut, Items()).people if p.value}
    scores = score_predictions(eeg_feedback(decoded).query("decoder != ''"))
    return dict(scores.groupby("decoder")["auc"].mean())


def read_study(folder: str) -> list[Windows]:
    """Everyone's windows as they were recorded."""
    study = locate({"study": folder})
    eeg = take_inventory(study.local, study.settings).eeg
    return [read_windows(files, study.settings) for files in eeg.values()]


def cases(people: list[Windows]) -> Iterator[tuple[str, list[Windows]]]:
    """The study as it is, and on eight channels with each fault."""
    yield "as recorded", people
    for name, faults in CASES.items():
        yield name, [planted(on_cap(own), faults, seed) for seed, own in enumerate(people)]


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        rows: dict[str, dict[Any, float]] = {
            name: {
                (decoder, "repaired" if repair else "not"): auc
                for repair in (True, False)
                for decoder, auc in mean_aucs(people, repair).items()
            }
            for name, people in cases(read_study(folder))
        }
        print(f"\n{folder}\n{pd.DataFrame(rows).T.round(3).to_string()}", flush=True)
