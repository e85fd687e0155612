"""EEGLAB's .set files, continuous or epoched."""

from typing import Any

import mne
import numpy as np
import pandas as pd

from robopref.study.files import File
from robopref.study.in_memory import as_text
from robopref.study.recordings.run import Run, as_run

NUMERIC_BOUNDARY = ("-99", "-99.0")  # what ERPLAB calls a boundary, where all types are numbers


def read_eeglab(file: File) -> Run | Any:
    """A run, or MNE epochs."""
    try:
        raw = mne.io.read_raw_eeglab(file.path, verbose="warning")
    except TypeError as error:
        if "number of trials" not in str(error):
            raise
        return _epochs(file)
    annotations = raw.annotations.copy()
    annotations.rename(
        {text: "boundary" for text in NUMERIC_BOUNDARY if text in list(annotations.description)}
    )
    return as_run(file.name, raw, annotations)


def _epochs(file: File) -> Any:
    """Each epoch is named after its event at time zero, whose fields become the metadata.

    MNE would name it after all the events inside it, among them those of the next trial.
    """
    from pymatreader import read_mat

    stored = read_mat(file.path, ["EEG", "epoch"])
    fields = stored.get("EEG", stored)["epoch"]
    rows = []
    for index, latencies in enumerate(fields["eventlatency"]):
        locked = np.abs(np.ravel(np.asarray(latencies, float))).argmin()
        own = {name: np.ravel(np.array(values[index], object)) for name, values in fields.items()}
        rows.append(
            {
                name.removeprefix("event"): as_text(cells[locked]) if len(cells) > locked else ""
                for name, cells in own.items()
                if name not in ("event", "eventlatency", "eventduration", "eventurevent")
            }
        )
    metadata = pd.DataFrame(rows).map(lambda cell: cell if isinstance(cell, str) else "")
    numbers, names = pd.factorize(metadata.pop("type"))
    events = np.column_stack([np.arange(len(rows)), np.zeros_like(numbers), numbers + 1])
    event_id = {name: number for number, name in enumerate(names, 1)}
    epochs = mne.read_epochs_eeglab(file.path, events, event_id, verbose="warning")
    epochs.metadata = metadata
    return epochs
