"""Our EEG stages against plain MNE and pyRiemann scripts that give the same answers.

    ./run python benchmarks/eeg_speed.py [MINUTES]

The recording is noise: 32 channels at 1 kHz, with 144 comparisons in the paper's 112 minutes.
"""

import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any

import mne
import numpy as np
import pybv
from pyriemann.estimation import XdawnCovariances
from pyriemann.tangentspace import TangentSpace
from sklearn.pipeline import make_pipeline

from robopref.eeg.covariance import fit_xdawn, frechet_mean, tangent_vectors
from robopref.eeg.epoching import cut_windows
from robopref.planning.locate import locate
from robopref.study.inventory import take_inventory


def write_study(folder: Path, minutes: float) -> None:
    """One participant, with two kinds of statement marker."""
    rng, samples = np.random.default_rng(0), int(minutes * 60_000)
    onsets = np.linspace(10_000, samples - 10_000, max(20, round(144 * minutes / 112))).astype(int)
    pybv.write_brainvision(
        data=rng.standard_normal((32, samples), np.float32) * 2e-5,
        sfreq=1000,
        ch_names=[f"E{number}" for number in range(1, 33)],
        fname_base="01",
        folder_out=folder / "eeg",
        events=np.column_stack([onsets, 1 + np.arange(len(onsets)) % 2]),
        fmt="binary_int16",
    )
    (folder / "study.yaml").write_text("events: {agree: 1, disagree: 2}")


def plain_windows(folder: Path) -> Any:
    """Load, filter, epoch."""
    raw = mne.io.read_raw(folder / "eeg" / "01.vhdr", preload=True).filter(0.5, 40)
    epochs = mne.Epochs(raw, mne.events_from_annotations(raw)[0], None, -0.2, 0.99, None, decim=10)
    return epochs.load_data().apply_baseline((None, -0.01)).get_data(tmin=0) * 1e6


def our_windows(folder: Path) -> Any:
    """As the rule cut_windows does."""
    study = locate({"study": str(folder)})
    return cut_windows(
        take_inventory(study.local, study.settings).eeg["01"], study.settings
    ).statement


def plain_features(windows: Any) -> Any:
    """The lengths of the tangent vectors, which do not depend on the filters' signs."""
    steps = make_pipeline(XdawnCovariances(3, estimator="lwf"), TangentSpace())
    return np.linalg.norm(steps.fit_transform(windows, np.arange(len(windows)) % 2), axis=1)


def our_features(windows: Any) -> Any:
    """As the rule extract_features does for one fold."""
    covariances = fit_xdawn(windows, np.arange(len(windows)) % 2.0).covariances(windows)
    return np.linalg.norm(tangent_vectors(covariances, frechet_mean(covariances)), axis=1)


def compare(name: str, plain: Callable[[Any], Any], ours: Callable[[Any], Any], given: Any) -> Any:
    """Print the ratios of CPU time and of peak allocated memory, and how far the answers differ."""
    answers, seconds, peaks = [], [], []
    for work in (plain, ours):
        tracemalloc.start()
        work(given)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        start = time.process_time()
        answers.append(work(given))
        seconds.append(time.process_time() - start)
    gap = np.linalg.norm(answers[0] - answers[1]) / np.linalg.norm(answers[0])
    print(
        f"{name}: {seconds[0] / seconds[1]:.1f}x as fast ({seconds[1]:.2f} s), "
        f"{peaks[1] / peaks[0]:.3f}x the memory, answers {gap:.1e} apart"
    )
    return answers[0]


if __name__ == "__main__":
    mne.set_log_level("error")
    with tempfile.TemporaryDirectory() as scratch:
        write_study(Path(scratch), float(sys.argv[1]) if sys.argv[1:] else 112)
        cut = compare("file to windows", plain_windows, our_windows, Path(scratch))
    compare("windows to features", plain_features, our_features, cut)
