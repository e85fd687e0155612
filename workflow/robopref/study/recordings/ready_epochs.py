"""`<participant>-epo.fif`: statement windows that were cut and filtered elsewhere."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import mne
import pandas as pd

from robopref.core.arrays import Floats
from robopref.core.errors import InputError, truncated_list, unreadable_as
from robopref.study import limits
from robopref.study.files import File, only_one
from robopref.study.in_memory import as_text
from robopref.study.inventory import EPOCHS, RECORDINGS
from robopref.study.recordings.channels import sort_channels
from robopref.study.recordings.markers import code
from robopref.study.recordings.run import RECOPY
from robopref.study.recordings.trials import (
    STATEMENT,
    Comparison,
    described_trial,
    into_comparisons,
)
from robopref.study.tables import Table


@dataclass
class ReadyEpochs:
    """Microvolts (comparisons, channels, times), and what each window belongs to."""

    name: str
    samples: Floats
    times: Floats
    rate: float
    comparisons: list[Comparison]
    channels: list[str]
    eyes: list[str]  # their rows follow those of the channels
    unused: dict[str, str]


def epochs_file(files: Sequence[File]) -> File | None:
    """The participant's epochs file, which must then be their only recording."""
    recordings = [file for file in files if file.suffix in RECORDINGS]
    if any(file.suffix == ".fif" and EPOCHS.search(file.stem) for file in recordings):
        return only_one(recordings)[0]
    return None


def read_epochs(file: File, settings: Mapping[str, Any]) -> ReadyEpochs:
    """Read a file of epochs."""
    file.size()
    with unreadable_as(file.name, RECOPY):
        epochs = mne.read_epochs(file.path, verbose="error")
    return statement_epochs(file.name, epochs, settings)


def statement_epochs(place: str, epochs: Any, settings: Mapping[str, Any]) -> ReadyEpochs:
    """The statements among MNE epochs, labelled by their metadata or else by the `events` codes."""
    epochs = epochs.copy().load_data().apply_proj(verbose="error")  # loading may drop some
    limits.enforce(place, len(epochs.ch_names), limits.CHANNELS, "channels", "Export fewer.")
    eeg = settings["eeg"]
    channels, unused = sort_channels(place, epochs.info, None, eeg["exclude_channels"])
    table = _metadata(place, epochs)
    names = {number: name for name, number in epochs.event_id.items()}
    meaning = {
        code(c): float(k == "agree") for k, codes in settings["events"].items() for c in codes
    }

    rows, trials = [], []
    for row, (kind, number) in enumerate(
        zip(table.get("trial_type"), epochs.events[:, 2], strict=True)
    ):
        trial = described_trial(table, row, STATEMENT, float(row))
        if meaning and "agreed" not in table:
            agreed = meaning.get(code(names[number]), meaning.get(str(number), math.nan))
            kind, trial = "other" if math.isnan(agreed) else "", replace(trial, agreed=agreed)
        if kind.casefold() in (STATEMENT, "", "n/a"):
            rows.append(row)
            trials.append(trial)
    if not trials or not (meaning or "agreed" in table or "better" in table):
        cure = "Add the metadata column `agreed`, or name the events under `events` in study.yaml."
        raise InputError(
            place,
            f"has no labelled statements (events: {truncated_list(names.values())})",
            cure,
        )
    samples = epochs.get_data(picks=list(channels.values()))[rows] * 1e6 * eeg["scale"]
    rate, comparisons = epochs.info["sfreq"], into_comparisons(trials)
    eeg_names, eyes = [n for n in channels if n not in unused], [n for n in channels if n in unused]
    return ReadyEpochs(place, samples, epochs.times, rate, comparisons, eeg_names, eyes, unused)


def _metadata(place: str, epochs: Any) -> Table:
    frame = pd.DataFrame() if epochs.metadata is None else epochs.metadata
    columns = [[as_text(value) for value in frame[name]] for name in frame]
    lines = list(range(1, len(epochs) + 1))
    return Table(f"{place} metadata", [str(name) for name in frame], columns, lines)
