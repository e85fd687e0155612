"""EEG studies for the speed benchmarks: the paper's design, with noise and a small response."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pybv

from robopref.io import tsv
from robopref.simulate import bids
from robopref.simulate.brain.head import CHANNELS
from robopref.simulate.layout import CANDIDATES, TASK


@dataclass(frozen=True)
class Design:
    """A session's size. Each block has nine comparisons."""

    minutes: float
    rate: int
    blocks: int


PAPER = Design(112, 1000, 16)
SHORT = Design(8, 250, 5)


def write_stimuli(folder: Path, design: Design) -> None:
    """Each block's target and candidates, as arcs from one place to another."""
    (paths := folder / "stimuli" / "trajectories").mkdir(parents=True)
    rng, t, rows = np.random.default_rng(0), np.linspace(0, 1, 100), []
    for block, number in np.ndindex(design.blocks, CANDIDATES + 1):
        bulge = rng.normal(0, 0.1, (3, 2)) @ np.sin(np.pi * np.outer([1, 2], t))
        path = pd.DataFrame(bulge.T + t[:, None] / 2, pd.Index(5 * t, name="t"), [*"xyz"])
        path.to_csv(paths / f"b{block}-{number}.csv")
        rows.append((f"b{block}", f"b{block}-{number}", "candidate" if number else "target"))
    table = pd.DataFrame(rows, columns=["block", "item", "role"])
    table.to_csv(folder / "stimuli" / "blocks.csv", index=False)


def write_participant(folder: Path, design: Design, number: int) -> Path:
    """One BIDS recording, with observations, statements and buttons. Returns its header."""
    rng, stem = np.random.default_rng(number), f"sub-{number:04}_task-{TASK}"
    place = folder / "eeg" / f"sub-{number:04}" / "eeg"
    events = _events(rng, design)
    samples = round(design.minutes * 60 * design.rate)
    volts = rng.standard_normal((len(CHANNELS), samples), np.float32)
    volts *= 1e-6 * design.rate**0.5
    response = 3e-6 * np.outer(np.hanning(len(CHANNELS)), np.hanning(design.rate // 2))
    for onset in events.loc[events["agreed"] == 0, "onset"]:
        start = round((onset + 0.2) * design.rate)
        volts[:, start : start + response.shape[1]] += response
    pybv.write_brainvision(
        data=volts,
        sfreq=design.rate,
        ch_names=list(CHANNELS),
        fname_base=f"{stem}_eeg",
        folder_out=place,
        fmt="binary_int16",
    )
    tsv.write(place / f"{stem}_events.tsv", events)
    return place / f"{stem}_eeg.vhdr"


def write_study(folder: Path, design: Design, participants: int) -> Path:
    """A whole study, which is returned."""
    write_stimuli(folder, design)
    for number in range(participants):
        write_participant(folder, design, number)
    bids.write_data_set(folder / "eeg", [f"{number:04}" for number in range(participants)])
    return folder


def _events(rng: np.random.Generator, design: Design) -> pd.DataFrame:
    starts = np.linspace(10, 60 * design.minutes - 20, design.blocks * CANDIDATES).round(2)
    rows = []
    for comparison, start in enumerate(starts):
        block, first = divmod(comparison, CANDIDATES)
        a, b = (f"b{block}-{1 + k % CANDIDATES}" for k in rng.permutation([first, first + 1]))
        own = {"duration": 3, "block": f"b{block}", "comparison": comparison}
        claim = {"better": a, "worse": b, "agreed": rng.integers(2)}
        rows += [
            {"onset": start, "trial_type": "observation", "item": a} | own,
            {"onset": start + 3.5, "trial_type": "observation", "item": b} | own,
            {"onset": start + 7, "trial_type": "statement"} | claim | own,
        ]
    first_columns = ["onset", "duration"]
    return pd.DataFrame(rows).set_index(first_columns).reset_index().convert_dtypes()
