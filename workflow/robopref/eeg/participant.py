"""A participant's first job: their windows and their status, whatever their files are like."""

from collections.abc import Mapping, Sequence
from typing import Any

from robopref.eeg import signal_quality
from robopref.eeg.artifacts import bad_fraction, verdict
from robopref.eeg.epoching import cut_windows
from robopref.problems import Problem
from robopref.status import FAILED, INCLUDED, Status
from robopref.study.files import File


def with_windows(
    participant: str, files: Sequence[File], settings: Mapping[str, Any]
) -> dict[str, Any]:
    """The record that the participant's later jobs add to: participant, status and quality.

    Anyone whose recordings could be cut has a `signal`, and those included have their `windows`.
    """
    try:
        windows = cut_windows(files, settings)
    except Problem as problem:
        return {"participant": participant, "status": Status(FAILED, str(problem)), "quality": {}}
    fraction = bad_fraction(windows, settings["artifacts"]["peak_to_peak_uv"])
    status = verdict(fraction, settings["artifacts"])
    unused = [f"{name} is not used ({why})" for name, why in sorted(windows.unused.items())]
    quality = {
        "channels": len(windows.channels),
        "statements": windows.comparisons["has_statement"].sum(),
        "observations": 2 * windows.comparisons["has_observation"].sum(),
        "bad_fraction": fraction,
        "note": "; ".join(unused + windows.notes),
    }
    channels = signal_quality.channels(windows, settings["artifacts"]["peak_to_peak_uv"])
    signal = {"spectra": signal_quality.spectrum(windows), "channels": channels}
    record = {"participant": participant, "status": status, "quality": quality, "signal": signal}
    if status.status != INCLUDED:
        return record
    used = channels.head(len(windows.channels)).itertuples()
    return record | {"windows": windows, "sites": {one.channel: (one.x, one.y) for one in used}}
