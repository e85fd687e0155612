"""The methods text on how EEG was cut, repaired and decoded."""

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
    yield _recorded(quality)
    if ready_epochs < len(quality):
        low, high = eeg["band_hz"]
        yield (
            f"Continuous EEG was band-passed from {low:g} to {high:g} Hz with the zero-phase FIR "
            "filter of MNE-Python (Gramfort et al., 2013), and resampled to 100 Hz."
        )
    if ready_epochs:
        whose = f"of {count(ready_epochs, 'participant')}"
        yield f"The data {whose} came as epochs, and were not filtered or resampled again."
    if eeg["scale"] != 1:
        yield f"Samples were multiplied by {eeg['scale']:g}."
    if quality["statements"].any():
        start, stop = eeg["window_s"]
        yield (
            f"Statement windows ran from {start:g} s to at most {stop:g} s after the onset. Where "
            "the 200 ms before the onset were available, their mean was subtracted."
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


def _recorded(quality: pd.DataFrame) -> str:
    rate = f" at {_range(quality['recorded_hz'])} Hz" if quality["recorded_hz"].any() else ""
    windows = every(
        f"{_range(quality[f'{kind}s'])} {kind} windows ({quality[f'{kind}s'].sum():,} in all)"
        for kind in ("statement", "observation")
        if kind == "statement" or quality["observations"].any()
    )
    return (
        f"EEG was recorded from {count(len(quality), 'participant')}{rate}. Each had "
        f"{_range(quality['channels'])} usable channels, and {windows}."
    )


def _range(values: pd.Series) -> str:
    return " to ".join(dict.fromkeys(f"{end:g}" for end in (values.min(), values.max())))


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
        "by matching pursuit (Mallat and Zhang, 1993) over scalp patterns, and subtracted with a "
        "time-varying Wiener filter "
        f"({quality['repaired'].sum():,} of {count(int(judged), 'window')})."
    )
    yield (
        f"Windows that stayed far larger than the background were rejected (N = {rejected:,}); "
        "they were not trained on, and were scored with a probability of 0.5."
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
            return "The reference of the recordings was kept."
    return f"Channels were re-referenced to {'the mean of ' * (len(wanted) > 1)}{every(wanted)}."


def decoding(results: Results, settings: Settings) -> Iterator[str]:
    """From the windows to the decoders' scores."""
    predictions = results["decoding/predictions"]
    if (decoded := predictions[predictions["decoder"] != ""]).empty:
        return
    kinds, number = set(decoded["feedback"]), decoded["participant"].nunique()
    pooled = ", informed by the other participants" * (settings["decoding"]["pool"] and number > 1)
    yield (
        f"Agreement was decoded for {count(number, 'participant')}, out of sample in five "
        "chronological folds. Every step that used labels was fitted inside the training folds."
    )
    if "statement" in kinds:
        yield (
            "For statements, the reference decoder (Kolkhorst et al., 2019) used three xDAWN "
            "filters per class (Rivet et al., 2009), shrunk covariances (Ledoit and Wolf, 2004) "
            "in the tangent space (Barachant et al., 2012), and L2 logistic regression. The "
            "ensemble decoder mixed it with a linear discriminant on the waveform and on induced "
            "theta and alpha power. The discriminant corrected slow changes of latency without "
            "using labels, and weighted each trial by its noise; its class difference had a "
            f"Gaussian-process prior{pooled}. The mixture was calibrated on inner folds, and the "
            "weights were shown as activation patterns (Haufe et al., 2014)."
        )
    if "observation" in kinds:
        yield (
            "For observations, the reference decoder (Kolkhorst et al., 2019) used the windows' "
            "covariances, and the ensemble those of the theta, alpha and beta bands."
        )
    if "combined" in kinds:
        yield "Combined feedback joined the outputs for statements and for observations."
    if own := settings["decoders"]:
        yield f"We ran our own decoder{'s' * (len(own) > 1)} {every(own)} on the same data."
    if borrowed := decoded.loc[decoded["trained_on"] == "others", "participant"].nunique():
        whom = count(borrowed, "participant")
        yield f"For {whom} with too few labels, the decoder was trained on the others' data."
    if len(results["decoding/scores"]):
        yield (
            "The area under the ROC curve (AUC) compared trials within folds, and was tested "
            "against chance by a one-sided test (Mann and Whitney, 1947) whose variance was "
            "doubled to allow for cross-validation. P-values were adjusted over participants "
            "(Holm, 1979)."
        )
    if results["decoding/comparison"]["p_value"].notna().any():
        yield "The decoders were compared by a paired t-test across participants."
