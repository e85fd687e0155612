"""Statement windows that were cut and filtered elsewhere, by MNE or EEGLAB."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats
from robopref.core.errors import InputError, truncated_list
from robopref.study import limits
from robopref.study.in_memory import as_text
from robopref.study.recordings.account import Account
from robopref.study.recordings.channels import Montage, shared_channels, sort_channels
from robopref.study.recordings.events import trial_kinds
from robopref.study.recordings.markers import code, meanings
from robopref.study.recordings.trials import (
    HEADINGS,
    STATEMENT,
    Comparison,
    Trial,
    described_trial,
    into_comparisons,
)
from robopref.study.tables import Table, is_blank

Settings = Mapping[str, Any]


@dataclass
class ReadyEpochs:
    """Microvolts (comparisons, channels and then eyes, times), and what each window belongs to."""

    name: str
    samples: Floats
    times: Floats
    rate: float
    comparisons: list[Comparison]
    montage: Montage
    account: Account


def statement_epochs(runs: Mapping[str, Any], settings: Settings, account: Account) -> ReadyEpochs:
    """The statements among one person's MNE epochs, which are given by the names of their files."""
    eeg, (first, *_) = settings["eeg"], runs
    sorted_channels, times = {}, runs[first].times
    for place, epochs in runs.items():
        limits.enforce(place, len(epochs.ch_names), limits.CHANNELS, "channels", "Export fewer.")
        sorted_channels[place] = sort_channels(place, epochs.info, None, eeg, {})
        if epochs.times.shape != times.shape or not np.allclose(epochs.times, times):
            what = f"its epochs have other sample times than those of {first}"
            raise InputError(place, what, "Cut and resample both alike.")
    montage, parts, trials = shared_channels(sorted_channels), [], list[Trial]()
    seen: dict[int, str] = {}
    taken: list[tuple[str, str]] = []
    for run, (place, given) in enumerate(runs.items()):
        epochs = given.copy().load_data().apply_proj(verbose="error")  # loading may drop some
        stated = _statements(place, epochs, settings, account, taken)
        picks = [sorted_channels[place][0][name] for name in montage.channels + montage.eyes]
        parts.append(epochs.get_data(picks=picks)[list(stated)] * 1e6 * eeg["scale"])
        trials += [replace(trial, run=run) for trial in stated.values()]
        for window in (window for window in parts[-1] if np.ptp(window, axis=-1).any()):
            if (owner := seen.setdefault(hash(window.tobytes()), place)) != place:
                what = f"repeats epochs of {owner}, which would leak into the test folds"
                raise InputError(place, what, "Remove one of the two.")
    account.tally("epochs", (event for event, _ in taken), dict(taken).__getitem__)
    rate, comparisons = runs[first].info["sfreq"], into_comparisons(trials)
    return ReadyEpochs(first, np.concatenate(parts), times, rate, comparisons, montage, account)


def _statements(
    place: str, epochs: Any, settings: Settings, account: Account, taken: list[tuple[str, str]]
) -> dict[int, Trial]:
    """The statements by their rows, labelled by the metadata or else by the `events` codes.

    Each epoch's event, and what it was taken for, is added to `taken`.
    """
    table, factors = _metadata(place, epochs), settings["compare"]["within"]
    names = {number: name for name, number in epochs.event_id.items()}
    meaning = {} if "agreed" in table else meanings(settings["events"])
    # MNE numbers events as it likes, so the numbers count only if no name is a wanted code.
    by_name = any(code(name) in meaning for name in names.values())
    trials = {}
    for row, (kind, number) in enumerate(zip(trial_kinds(table), epochs.events[:, 2], strict=True)):
        trial, event = described_trial(table, row, STATEMENT, float(row), factors), names[number]
        label = meaning.get(code(event) if by_name else str(number), "") if meaning else STATEMENT
        if kind != STATEMENT and not is_blank(kind) and not meaning:
            event, label = kind, ""
        if label:
            trials[row] = replace(trial, agreed=float(label == "agree")) if meaning else trial
        taken.append((event, label))
    if not trials or not (meaning or "agreed" in table or "better" in table):
        cure = "Add the metadata column `agreed`, or name the events under `events` in study.yaml."
        what = f"has no labelled statements (events: {truncated_list(names.values())})"
        raise InputError(place, what, cure)
    account.unused_columns("the metadata's columns", table, *HEADINGS, *factors)
    return trials


def _metadata(place: str, epochs: Any) -> Table:
    frame = pd.DataFrame() if epochs.metadata is None else epochs.metadata
    columns = [[as_text(value) for value in frame[name]] for name in frame]
    lines = list(range(1, len(epochs) + 1))
    return Table(f"{place} metadata", [str(name) for name in frame], columns, lines)
