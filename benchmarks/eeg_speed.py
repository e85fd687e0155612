"""Our EEG stages against plain MNE and pyRiemann scripts that give the same answers.

    ./run python benchmarks/eeg_speed.py [MINUTES]

The recording is noise: 32 channels at 1 kHz, with 144 comparisons in the paper's 112 minutes. Each
way from file to windows is a process of its own, timed with its start-up, so imports are local.
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import mne
import numpy as np

from costs import Cost, cost
from robopref.cohort.recordings import read_windows
from robopref.runner.locate import locate
from robopref.study.inventory import take_inventory

LONGER = 10


def write_study(folder: Path, minutes: float, repeats: int = 1) -> Path:
    """One participant with two kinds of statement marker, whose samples repeat so often."""
    import pybv

    rng, samples = np.random.default_rng(0), int(minutes * 60_000)
    onsets = np.linspace(
        10, minutes * 60 * repeats - 10, max(20, round(144 * minutes / 112)) * repeats
    )
    pybv.write_brainvision(
        data=rng.standard_normal((32, samples), np.float32) * 2e-5,
        sfreq=1000,
        ch_names=[f"E{number}" for number in range(1, 33)],
        fname_base="01",
        folder_out=folder / "eeg",
        fmt="binary_int16",
    )
    once = (folder / "eeg" / "01.eeg").read_bytes()
    with (folder / "eeg" / "01.eeg").open("ab") as recording:
        recording.writelines([once] * (repeats - 1))
    with (folder / "eeg" / "01.vmrk").open("a") as markers:
        for number, onset in enumerate(onsets):
            print(
                f"Mk{number + 2}=Stimulus,S  {1 + number % 2},{round(onset * 1000)},1,0",
                file=markers,
            )
    (folder / "study.yaml").write_text("events: {agree: 1, disagree: 2}")
    return folder


def plain_windows(folder: Path) -> Any:
    """Load, filter, epoch."""
    raw = mne.io.read_raw(folder / "eeg" / "01.vhdr", preload=True).filter(0.5, 40)
    epochs = mne.Epochs(raw, mne.events_from_annotations(raw)[0], None, -0.2, 0.99, None, decim=10)
    return epochs.load_data().apply_baseline((None, -0.01)).get_data(tmin=0) * 1e6


def our_windows(folder: Path) -> Any:
    """As the rule cut_windows does."""
    study = locate({"study": str(folder)})
    return read_windows(
        take_inventory(study.local, study.settings).eeg["01"], study.settings
    ).statement


def plain_features(windows: Any) -> Any:
    """The lengths of the tangent vectors, which do not depend on the filters' signs."""
    from pyriemann.estimation import XdawnCovariances
    from pyriemann.tangentspace import TangentSpace
    from sklearn.pipeline import make_pipeline

    steps = make_pipeline(XdawnCovariances(3, estimator="lwf"), TangentSpace())
    return np.linalg.norm(steps.fit_transform(windows, np.arange(len(windows)) % 2), axis=1)


def our_features(windows: Any) -> Any:
    """As the rule extract_features does for one fold."""
    from robopref.eeg.covariance import fit_xdawn, frechet_mean, tangent_vectors

    covariances = fit_xdawn(windows, np.arange(len(windows)) % 2.0).covariances(windows)
    return np.linalg.norm(tangent_vectors(covariances, frechet_mean(covariances)), axis=1)


def windows_by(method: str, study: Path) -> tuple[Cost, Any]:
    """What one of `WINDOWS` costs, and its answer."""
    return cost(sys.executable, __file__, method, study), np.load(study.with_suffix(".npy"))


def apart(ours: Any, plain: Any) -> str:
    """The root-mean-square difference of two answers, against their size."""
    return f"answers {np.linalg.norm(ours - plain) / np.linalg.norm(plain):.0e} apart"


def compare(scratch: Path, minutes: float) -> None:
    """Print every ratio."""
    study = write_study(scratch / "study", minutes)
    (baseline, expected), (ours, windows) = (windows_by(method, study) for method in WINDOWS)
    print(f"file to windows: {ours.beside(baseline)}; {apart(windows, expected)}")
    longer = windows_by("ours", write_study(scratch / "longer", minutes, LONGER))[0]
    print(f"{LONGER} times as long: {longer.megabytes / ours.megabytes:.2f}x the memory ({longer})")
    seconds, answers = [], []
    for work in (plain_features, our_features):
        work(expected)
        start = time.process_time()
        answers.append(work(expected))
        seconds.append(time.process_time() - start)
    print(f"windows to features: {seconds[0] / seconds[1]:.1f}x as fast; {apart(*answers)}")


WINDOWS = {"plain": plain_windows, "ours": our_windows}

if __name__ == "__main__":
    mne.set_log_level("error")
    match sys.argv[1:]:
        case [method, study]:
            np.save(study, WINDOWS[method](Path(study)))
        case minutes:
            with tempfile.TemporaryDirectory() as folder:
                compare(Path(folder), float(minutes[0]) if minutes else 112)
