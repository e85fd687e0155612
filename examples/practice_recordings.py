"""Write simulated recordings and trial logs, as an amplifier and PsychoPy would leave them.

    python examples/practice_recordings.py FOLDER

It needs numpy and pybv. Three people compare five robot motions, and all of them like the gentler
one. A statement that they disagree with evokes a positive wave after 400 ms.
"""

import csv
import sys
from itertools import permutations
from pathlib import Path

import numpy as np
import pybv

MOTIONS = ["gentle", "steady", "brisk", "hasty", "wild"]
CHANNELS = ["Fz", "FCz", "Cz", "CPz", "Pz", "C3", "C4", "Oz"]
RATE, TRIAL_S = 250, 10
MARKERS = [(1, 10), (4, 11), (4.5, 10), (7.5, 11), (8, 20)]  # seconds into a trial, and the code
WAVE = 1e-5 * np.outer([0.8, 1, 0.9, 0.6, 0.3, 0.4, 0.4, 0], np.hanning(RATE // 4))  # volts


def record(folder: Path, who: str, rng: np.random.Generator) -> None:
    """One person's recording and log."""
    trials = rng.permutation(list(permutations(MOTIONS, 2)) * 3)
    volts = rng.normal(0, 1e-5, (len(CHANNELS), (len(trials) + 1) * TRIAL_S * RATE))
    events, rows = [], [["video1", "video2", "claimed", "key_resp.keys"]]
    for number, pair in enumerate(trials):
        events += [(round((number * TRIAL_S + at) * RATE), code) for at, code in MARKERS]
        agrees = (claimed := rng.choice(pair)) == min(pair, key=MOTIONS.index)
        rows.append([*pair, claimed, "space" if agrees else ""])
        if not agrees:
            start = events[-1][0] + round(0.275 * RATE)
            volts[:, start : start + WAVE.shape[1]] += WAVE
    pybv.write_brainvision(
        data=volts,
        sfreq=RATE,
        ch_names=CHANNELS,
        fname_base=who,
        folder_out=folder / "eeg",
        events=np.array(events),
    )
    (folder / "logs").mkdir(exist_ok=True)
    with (folder / "logs" / f"{who}_trials.csv").open("x", newline="") as log:
        csv.writer(log).writerows(rows)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for seed, participant in enumerate(["p01", "p02", "p03"]):
        record(Path(sys.argv[1]), participant, np.random.default_rng(seed))
