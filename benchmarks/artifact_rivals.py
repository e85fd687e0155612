"""The artifact stage beside PyPREP, MNE's ICA and autoreject, with all four faults planted.

./run python -m pip install --no-deps --target rivals autoreject==0.5.2 pyprep==0.9.0 h5io==0.2.6
PYTHONPATH=rivals ./run python benchmarks/artifact_rivals.py STUDY...
"""

import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from importlib import import_module
from typing import Any

import mne
import numpy as np
import pandas as pd

from artifacts import FAULTS, mean_aucs, on_cap, planted, read_study
from robopref.core.status import Outcome, Status
from robopref.eeg.screening import screen
from robopref.eeg.windows import Windows, split_baseline
from robopref.study.settings import default_settings

Step = Callable[[Any], Any]  # from MNE epochs to cleaner ones


def pyprep(epochs: Any) -> Any:
    """Interpolate the channels that PyPREP finds bad. Eight are too few for its RANSAC."""
    raw = mne.io.RawArray(np.hstack(list(epochs.get_data())), epochs.info)
    finder = import_module("pyprep").NoisyChannels(raw, random_state=0, ransac=False)
    finder.find_all_bads()
    epochs.info["bads"] = finder.get_bads()[: len(epochs.ch_names) // 2]
    return epochs.interpolate_bads(origin=(0, 0, 0.04))


def ica(epochs: Any) -> Any:
    """Remove the independent component that is most like the frontmost channel."""
    fitted = mne.preprocessing.ICA(0.999999, random_state=0).fit(epochs)
    front = max(epochs.info["chs"], key=lambda channel: channel["loc"][1])["ch_name"]
    return fitted.apply(epochs, exclude=[np.abs(fitted.score_sources(epochs, front)).argmax()])


def autoreject(epochs: Any) -> Any:
    """Interpolate bad channels trial by trial. None is dropped, which would cost it AUC."""
    cleaner = import_module("autoreject").AutoReject(
        [1, 2], [1.0], cv=3, random_state=0, verbose=False
    )
    cleaned, log = cleaner.fit_transform(epochs, return_log=True)
    samples = epochs.get_data()
    samples[~log.bad_epochs] = cleaned.get_data()
    return mne.EpochsArray(samples, epochs.info)


def by_rivals(windows: Windows, steps: list[Step]) -> Windows:
    """The windows after some of the rivals, which are given the electrodes' positions."""
    info = mne.create_info(windows.channels, windows.rate, "eeg")
    info.set_montage("colin27_1005", match_case=False)
    epochs = mne.EpochsArray(1e-6 * np.concatenate([windows.lead_in, windows.statement], -1), info)
    for step in steps:
        epochs = step(epochs)
    times = np.r_[windows.lead_in_times, windows.times]
    statement, lead_in, _ = split_baseline(1e6 * epochs.get_data(), times, windows.recipe.window_s)
    return replace(windows, statement=statement, lead_in=lead_in)


def rows(people: list[Windows]) -> Iterator[dict[str, Any]]:
    """Each way of cleaning, with its CPU seconds for everyone and the AUCs that follow."""
    start = time.process_time()
    for windows in people:
        screen(Outcome("", Status(), windows), default_settings())
    yield {"by": "robopref", "seconds": time.process_time() - start, **mean_aucs(people, True)}
    for steps in ([pyprep], [ica], [autoreject], [pyprep, ica, autoreject]):
        start = time.process_time()
        cleaned = [by_rivals(windows, list(steps)) for windows in people]
        name, seconds = " + ".join(step.__name__ for step in steps), time.process_time() - start
        yield {"by": name, "seconds": seconds, **mean_aucs(cleaned, False)}


if __name__ == "__main__":
    mne.set_log_level("error")
    for folder in sys.argv[1:]:
        recorded = enumerate(read_study(folder))
        faulty = [planted(on_cap(windows), list(FAULTS), seed) for seed, windows in recorded]
        print(f"\n{folder}\n{pd.DataFrame(rows(faulty)).round(3).to_string()}", flush=True)
