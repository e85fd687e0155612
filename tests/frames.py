"""Small made-up data frames and epochs, for the library."""

import mne
import numpy as np
import pandas as pd

import lab

ANSWERS = lab.answers(people=("11", "12", "13", "14"))
FEATURES = pd.DataFrame({"item": lab.ITEMS, "u": range(6), "v": [0, 3, 1, 5, 2, 2.5]})


def epochs_of(seed):
    raw, events = lab.preference_session(seed)
    stated = events[events["trial_type"] == "statement"].reset_index(drop=True)
    onsets = np.c_[
        (stated["onset"] * 200).astype(int), np.zeros(len(stated), int), np.ones(len(stated), int)
    ]
    metadata = stated[["block", "better", "worse"]].assign(agreed=stated["agreed"].astype(int))
    return mne.Epochs(raw, onsets, tmin=-0.2, tmax=1, baseline=None, metadata=metadata)
