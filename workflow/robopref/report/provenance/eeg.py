"""The methods text on how EEG was cut and repaired."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from robopref.core.errors import count
from robopref.report.results import Results
from robopref.report.wording import every

Settings = Mapping[str, Any]


def preprocessing(results: Results, settings: Settings, ready_epochs: int) -> Iterator[str]:
    """From the recordings to the windows that were decoded."""
    if (quality := results["decoding/quality"]).empty:
        return
    eeg, limits = settings["eeg"], settings["artifacts"]
    if ready_epochs < len(quality):
        low, high = eeg["band_hz"]
        yield f"EEG was band-passed from {low:g} to {high:g} Hz and resampled to 100 Hz."
    if ready_epochs:
        whose = f"of {count(ready_epochs, 'participant')}"
        yield f"The ready-cut EEG epochs {whose} were not filtered or resampled again."
    if eeg["scale"] != 1:
        yield f"Samples were multiplied by {eeg['scale']:g}."
    if quality["statements"].any():
        start, stop = eeg["window_s"]
        yield (
            f"Statement windows ran from {start:g} s to at most {stop:g} s after the onset, less "
            "the mean of any baseline in the 200 ms before it."
        )
    if quality["observations"].any():
        yield f"Observation windows were 2 s at the {eeg['observation_alignment']} of each video."
    named = f", as were {every(eeg['exclude_channels'])}" if eeg["exclude_channels"] else ""
    yield f"Flat channels and those marked as bad were dropped{named}."
    yield "Any projectors in the files were applied, and spans marked as bad were left out."
    yield from _repair(quality) if limits["repair"] else ["Artifacts were not repaired."]
    yield _reference(eeg["reference"], int(quality["common_signal"].sum()))
    if limits["max_bad_fraction"] >= 1:
        yield "No participant was excluded for artifacts."
        return
    over = (quality["bad_fraction"] > limits["max_bad_fraction"]).sum()
    yield (
        f"A participant was excluded if more than {100 * limits['max_bad_fraction']:g}% of their "
        f"unrepaired windows exceeded {limits['peak_to_peak_uv']:g} µV peak to peak in any channel "
        f"({over} of {len(quality)})."
    )


def _repair(quality: pd.DataFrame) -> Iterator[str]:
    noisy = sum(len(names.split(", ")) for names in quality["noisy_channels"] if names)
    judged = quality["statements"].where(quality["statements"] > 0, quality["observations"]).sum()
    rejected = quality["rejected_statements"].sum() + quality["rejected_observations"].sum()
    yield (
        "Artifacts were repaired for each participant without using labels, against the covariance "
        "of their quietest EEG."
    )
    yield (
        "In persistently noisy channels, the part that the other channels did not predict was "
        f"scaled down to a typical size ({count(noisy, 'channel')} over all participants)."
    )
    yield (
        "Blinks and eye movements of over 60 µV, and electrode pops of over 100 µV, were found "
        "by matching pursuit over scalp patterns, and subtracted with a time-varying Wiener filter "
        f"({quality['repaired'].sum():,} of {count(int(judged), 'window')})."
    )
    yield (
        f"Windows that stayed far larger than the background were rejected ({rejected:,}); they "
        "were not trained on, and were scored with a probability of 0.5."
    )


def _reference(wanted: list[str], turned_down: int) -> str:
    match ",".join(wanted).casefold():
        case "average":
            return "Channels were re-referenced to their average."
        case "auto" | "" if turned_down:
            return (
                "The recorded reference was kept, but a large signal common to all channels was "
                f"scaled down for {count(turned_down, 'participant')}."
            )
        case "auto" | "recorded" | "":
            return "The recorded reference was kept."
    return f"Channels were re-referenced to {'the mean of ' * (len(wanted) > 1)}{every(wanted)}."
