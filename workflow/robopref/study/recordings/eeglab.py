"""EEGLAB's .set files, continuous or epoched."""

from typing import Any

import mne
import numpy as np
import pandas as pd

from robopref.core.errors import InputError
from robopref.study.files import File
from robopref.study.in_memory import as_text
from robopref.study.recordings.run import Run, as_run

OWN_FIELDS = ["type", "latency", "duration", "epoch", "urevent"]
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
    numeric = set(NUMERIC_BOUNDARY) & set(annotations.description)
    annotations.rename(dict.fromkeys(numeric, "boundary"))
    return as_run(file.name, raw, annotations)


def _epochs(file: File) -> Any:
    """Each epoch is named after its event at time zero, whose fields become the metadata.

    MNE would name it after all the events inside it, among them those of the next trial.
    """
    from pymatreader import read_mat

    stored = read_mat(file.path, ["EEG", "event", "trials", "pnts", "srate", "xmin"])
    header = stored.get("EEG", stored)
    locked = _locking_events(file, pd.DataFrame(header["event"]), header)
    metadata = locked.map(lambda cell: as_text(cell) if np.isscalar(cell) else "")
    numbers, names = pd.factorize(metadata["type"])
    events = np.column_stack([np.arange(len(locked)), np.zeros_like(numbers), numbers + 1])
    event_id = {name: number for number, name in enumerate(names, 1)}
    epochs = mne.read_epochs_eeglab(file.path, events, event_id, verbose="warning")
    epochs.metadata = metadata.drop(columns=OWN_FIELDS, errors="ignore").reset_index(drop=True)
    return epochs


def _locking_events(file: File, events: pd.DataFrame, header: Any) -> pd.DataFrame:
    """One event for each epoch.

    EEGLAB counts latencies through the epochs laid end to end. MNE's export keeps those of the
    continuous recording, and mixes in its annotations, numbered as if they lay in the epochs.
    """
    if len(events) == header["trials"]:
        return events
    if {"latency", "epoch"} <= set(events):
        sample = events["latency"] - 1 - (events["epoch"] - 1) * header["pnts"]
        distance = (sample + header["xmin"] * header["srate"]).abs()
        at_zero = events.loc[distance[distance <= 1].groupby(events["epoch"]).idxmin()]
        annotation = sample.between(0, header["pnts"] - 1e-6)
        exported = events[~annotation | events.duplicated(["type", "latency", "epoch"])]
        for found in (at_zero, exported):
            if len(found) == header["trials"]:
                return found
    cure = "Export it with each epoch's event at time zero, or as an -epo.fif file."
    raise InputError(file.name, "does not say which event each epoch was cut at", cure)
