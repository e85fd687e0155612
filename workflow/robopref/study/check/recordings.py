"""A quick look at one participant's EEG: headers, events and units, without filtering."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from robopref.core.errors import InputError, count
from robopref.eeg.cutting import check_rate
from robopref.eeg.epoching import from_epochs, usable_comparisons
from robopref.study.files import File
from robopref.study.recordings import quality
from robopref.study.recordings.opening import open_eeg
from robopref.study.recordings.ready_epochs import ReadyEpochs
from robopref.study.recordings.run import Run
from robopref.study.recordings.session import Session

PROBES = 12  # one-second stretches from which a run's unit and identity are judged
SCAN_VALUES = 4_000_000


def inspect_eeg(files: Sequence[File], settings: Mapping[str, Any]) -> dict[str, Any]:
    """What the files hold, or their `problem`."""
    try:
        with open_eeg(files, settings) as recorded:
            if isinstance(recorded, ReadyEpochs):
                return _epochs(recorded, settings)
            return _continuous(recorded, settings)
    except InputError as problem:
        return {"problem": str(problem)}


def _epochs(epochs: ReadyEpochs, settings: Mapping[str, Any]) -> dict[str, Any]:
    windows = from_epochs(epochs, settings["eeg"])
    return {
        "found": f"ready epochs, {count(len(windows.channels), 'channel')}",
        "comparisons": windows.comparisons.assign(place=epochs.name),
        "unused": windows.unused,
        "notes": [],
        "identities": {hashlib.sha256(windows.statement.tobytes()).hexdigest(): epochs.name},
    }


def _continuous(session: Session, settings: Mapping[str, Any]) -> dict[str, Any]:
    table, notes = usable_comparisons(session, settings["eeg"])
    for run in session.runs:
        check_rate(run, settings["eeg"]["band_hz"])
    onsets = defaultdict(list)
    for row in np.flatnonzero(table["has_statement"] | table["has_observation"]):
        comparison = session.comparisons[row]
        trials = [comparison.statement] if table["has_statement"][row] else comparison.observations
        for trial in filter(None, trials or ()):
            onsets[trial.run].append(max(0, round(trial.onset * session.runs[trial.run].rate)))
    identities: dict[str, str] = {}
    for index, samples in onsets.items():
        run = session.runs[index]
        _scan_for_nan(run, session.channels + session.eyes)
        identity = _probe(run, session.channels, samples)
        if identities.setdefault(identity, run.name) != run.name:
            what = f"is a copy of {identities[identity]}, which would leak into the test folds"
            raise InputError(run.name, what, "Remove one of the two.")
    return {
        "found": f"{count(len(identities), 'run')}, {count(len(session.channels), 'channel')}",
        "comparisons": table.assign(
            place=[comparison.label.place for comparison in session.comparisons]
        ),
        "unused": session.unused,
        "notes": notes,
        "identities": identities,
    }


def _probe(run: Run, channels: list[str], onsets: Sequence[int]) -> str:
    """Check the unit on a few stretches, and return a digest of them."""
    length = int(0.9 * run.rate)
    probes = np.stack(
        [run.read(channels, s, s + length) for s in onsets[:: len(onsets) // PROBES + 1]]
    )
    quality.check_finite(run.name, probes, channels, "in its trials")
    quality.check_unit(run.name, probes)
    return hashlib.sha256(probes.tobytes()).hexdigest()


def _scan_for_nan(run: Run, channels: list[str]) -> None:
    if run.raw.orig_format in ("short", "int"):  # integers cannot be NaN
        return
    step = SCAN_VALUES // len(channels)
    for start in range(0, run.raw.n_times, step):
        samples = run.read(channels, start, start + step)
        if not np.isfinite(samples.sum()):
            first = (start + np.argmin(np.isfinite(samples).all(axis=0))) / run.rate
            quality.check_finite(run.name, samples, channels, f"from {first:.1f} s")
