"""A quick look at one participant's EEG: headers, events and units, without filtering."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from robopref.core.errors import InputError, count
from robopref.eeg import cutting
from robopref.eeg.epoching import from_epochs, usable_comparisons
from robopref.study.files import File
from robopref.study.recordings import quality
from robopref.study.recordings.account import Account
from robopref.study.recordings.opening import open_eeg
from robopref.study.recordings.ready_epochs import ReadyEpochs
from robopref.study.recordings.run import Run
from robopref.study.recordings.session import Session
from robopref.study.recordings.trials import Trial

PROBES = 12  # windows from which a run's unit and identity are judged
SCAN_VALUES = 4_000_000

Extent = tuple[int, int]  # a window's first sample, and the one after its last


@dataclass(frozen=True)
class Inspection:
    """What a participant's files hold or, if they cannot be read, the `problem`."""

    problem: str = ""
    found: str = ""
    comparisons: pd.DataFrame = field(default_factory=pd.DataFrame)  # with each one's `place`
    unused: dict[str, str] = field(default_factory=dict)  # channel: why
    identities: dict[str, str] = field(default_factory=dict)  # a digest of samples: their file
    account: Account = field(default_factory=Account)


def inspect_eeg(files: Sequence[File], settings: Mapping[str, Any]) -> Inspection:
    """Read as much as shows whether the windows can be cut."""
    try:
        with open_eeg(files, settings) as recorded:
            if isinstance(recorded, ReadyEpochs):
                return _epochs(recorded, settings["eeg"])
            return _continuous(recorded, settings["eeg"])
    except InputError as problem:
        return Inspection(str(problem))


def _epochs(epochs: ReadyEpochs, eeg: Mapping[str, Any]) -> Inspection:
    windows = from_epochs(epochs, eeg)
    return Inspection(
        found=f"ready epochs, {count(len(windows.channels), 'channel')}",
        comparisons=windows.comparisons.assign(place=epochs.name),
        unused=windows.unused,
        identities={hashlib.sha256(windows.statement.tobytes()).hexdigest(): epochs.name},
        account=epochs.account,
    )


def _continuous(session: Session, eeg: Mapping[str, Any]) -> Inspection:
    (table, lost), montage = usable_comparisons(session, eeg), session.montage
    session.account.notes += lost
    extents = defaultdict(list)
    for trial in _usable_trials(session, table):
        onset = cutting.window_onset(trial, eeg["observation_alignment"])
        first, last = cutting.extent(session.runs[trial.run], trial.kind, onset, eeg["window_s"][1])
        extents[trial.run].append((int(first), int(last) + 1))
    identities: dict[str, str] = {}
    for index, windows in extents.items():
        run = session.runs[index]
        cutting.check_rate(run, eeg["band_hz"])
        session.account.notes += _scan_for_nan(run, montage.channels + montage.eyes, windows)
        identity = _probe(run, montage.channels, windows)
        if identities.setdefault(identity, run.name) != run.name:
            what = f"is a copy of {identities[identity]}, which would leak into the test folds"
            raise InputError(run.name, what, "Remove one of the two.")
    return Inspection(
        found=f"{count(len(identities), 'run')}, {count(len(montage.channels), 'channel')}",
        comparisons=table.assign(place=[own.label.place for own in session.comparisons]),
        unused=montage.unused,
        identities=identities,
        account=session.account,
    )


def _usable_trials(session: Session, table: pd.DataFrame) -> Iterator[Trial]:
    for comparison, row in zip(session.comparisons, table.itertuples(), strict=True):
        yield from comparison.observations or () if row.has_observation else ()
        yield from [comparison.statement] if comparison.statement and row.has_statement else ()


def _probe(run: Run, channels: list[str], windows: Sequence[Extent]) -> str:
    """Check the unit on a few windows, and return a digest of them. Flat ones are all unlike."""
    length = min(stop - start for start, stop in windows)
    starts = [start for start, _ in windows[:: len(windows) // PROBES + 1]]
    probes = np.stack([run.read(channels, start, start + length) for start in starts])
    quality.check_unit(run.name, probes)
    return hashlib.sha256(probes.tobytes()).hexdigest() if np.ptp(probes, -1).any() else run.name


def _scan_for_nan(run: Run, channels: list[str], windows: Sequence[Extent]) -> list[str]:
    """Refuse NaN inside a window, and return a note on any outside them."""
    if run.raw.orig_format in ("short", "int"):  # integers cannot be NaN
        return []
    step, lost = SCAN_VALUES // len(channels), 0
    for start in range(0, run.raw.n_times, step):
        samples = run.read(channels, start, start + step)
        if not np.isfinite(samples.sum()):
            lost += int(np.sum(~np.isfinite(samples).all(axis=0)))
            for first, stop in windows:
                inside = samples[:, max(first - start, 0) : max(stop - start, 0)]
                where = f"in the trial at {first / run.rate:.1f} s"
                quality.check_finite(run.name, inside, channels, where)
    return [f"{run.name}: left out {count(lost, 'NaN sample')} between the trials"] * bool(lost)
