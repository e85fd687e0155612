"""The simulated recordings as a BIDS data set of BrainVision files."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pybv

from robopref import __version__
from robopref.core.arrays import Floats
from robopref.io import tsv
from robopref.simulate.brain.amplifier import LINE_HZ, RATE
from robopref.simulate.brain.head import CHANNELS
from robopref.simulate.layout import TASK

CODES = {"reference": 1, "observation": 10, "statement": 20}
README = """\
Simulated EEG, made by robopref. Nobody was recorded.

In each block a reference video of a robot arm is shown, and then nine comparisons: two videos, and
a statement that one of them was nearer the reference. The participant presses a button to agree.
"""
DESCRIPTION = {
    "Name": "robopref demo (simulated)",
    "BIDSVersion": "1.10.0",
    "DatasetType": "raw",
    "GeneratedBy": [{"Name": "robopref", "Version": __version__}],
}
RECORDING = {
    "TaskName": TASK,
    "TaskDescription": "Judge statements about which of two robot motions was better.",
    "SamplingFrequency": RATE,
    "PowerLineFrequency": LINE_HZ,
    "EEGChannelCount": len(CHANNELS),
    "EEGReference": "nose",
    "EEGPlacementScheme": "10-10",
    "RecordingType": "continuous",
    "SoftwareFilters": "n/a",
}
COLUMNS = {
    "trial_type": "The reference video, a video under observation, or a statement.",
    "block": "The comparisons that share one reference.",
    "comparison": "Two videos and the statement about them.",
    "item": "The motion in the video.",
    "better": "The motion that the statement calls better.",
    "worse": "The motion that the statement calls worse.",
    "agreed": "1 if the participant pressed the button to agree, else 0.",
}


def write_data_set(folder: Path, participants: Sequence[str]) -> None:
    """The files at the top of the data set, which hold for every run."""
    (folder / "README").write_text(README)
    sidecars: dict[str, object] = {
        "dataset_description": DESCRIPTION,
        f"task-{TASK}_eeg": RECORDING,
        f"task-{TASK}_events": {name: {"Description": text} for name, text in COLUMNS.items()},
    }
    for name, content in sidecars.items():
        (folder / f"{name}.json").write_text(json.dumps(content, indent=2))
    listed = pd.DataFrame({"participant_id": [f"sub-{who}" for who in participants]})
    tsv.write(folder / "participants.tsv", listed)


def write_run(stem: Path, microvolts: Floats, events: pd.DataFrame) -> None:
    """One recording with its markers, events and channels. Hidden columns stay out of the files."""
    markers = [np.round(events["onset"] * RATE), events["trial_type"].map(CODES)]
    pybv.write_brainvision(
        data=microvolts * 1e-6,
        sfreq=RATE,
        ch_names=list(CHANNELS),
        fname_base=f"{stem.name}_eeg",
        folder_out=stem.parent,
        overwrite=True,
        events=np.column_stack(markers).astype(int),
        fmt="binary_int16",
    )
    tsv.write(f"{stem}_events.tsv", events[["onset", "duration", *COLUMNS]])
    channels = pd.DataFrame({"name": CHANNELS, "type": "EEG", "units": "µV"})
    tsv.write(f"{stem}_channels.tsv", channels)
