"""The repair of all a participant's windows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from robopref.core.arrays import Floats
from robopref.core.errors import InputError, suggest, truncated_list
from robopref.core.notes import FLAT
from robopref.eeg.artifacts import judged_windows
from robopref.eeg.repair.model import (
    Repair,
    Repaired,
    apply_repair,
    eye_channels,
    fit_repair,
    with_patterns_of,
)
from robopref.eeg.windows import Windows, split_baseline
from robopref.study.recordings.names import standard_name


def fit_to_windows(windows: Windows, settings: Mapping[str, Any]) -> Repair:
    """The repair that the settings `artifacts.repair` and `eeg.reference` ask for."""
    reference = _reference(settings["eeg"]["reference"], windows)
    enabled = settings["artifacts"]["repair"]
    repair = fit_repair(judged_windows(windows), windows.rate, enabled, reference)
    watched = windows.observation[windows.comparisons["has_observation"]]
    if len(watched) and windows.comparisons["has_statement"].any():
        return with_patterns_of(repair, np.concatenate(watched), windows.rate)
    return repair


def repair_windows(windows: Windows, repair: Repair) -> tuple[Windows, Repaired]:
    """The windows as they are decoded, and what was done to those that `judged_windows` gives.

    A rejected window is absent, and marked in `rejected_statement` or `rejected_observation`.
    The eyes' signals stay as they were recorded: the control must see what the eyes did.
    """
    table = windows.comparisons.copy()
    stated, watched = (table[f"has_{kind}"].to_numpy() for kind in ("statement", "observation"))
    whole = np.concatenate([windows.lead_in, windows.statement], axis=-1)
    statements = apply_repair(repair, whole[stated], windows.rate)
    whole[stated] = statements.windows
    times = np.r_[windows.lead_in_times, windows.times]
    statement, lead_in, _ = split_baseline(whole, times, windows.recipe.window_s)

    def pairs(observed: Floats) -> tuple[Floats, Repaired]:
        flat = observed[watched].reshape(2 * watched.sum(), *observed.shape[2:])
        done, out = apply_repair(repair, flat, windows.rate), np.zeros_like(observed)
        out[watched] = done.windows.reshape(watched.sum(), *observed.shape[1:])
        return out, done

    observation, observations = pairs(windows.observation)
    hopeless = {
        "statement": (stated, statements.rejected),
        "observation": (watched, observations.rejected.reshape(-1, 2).any(axis=1)),
    }
    for kind, (present, rejected) in hopeless.items():
        table[f"rejected_{kind}"] = np.isin(
            np.arange(len(table)), np.flatnonzero(present)[rejected]
        )
        table[f"has_{kind}"] = present & ~table[f"rejected_{kind}"]
    statement[table["rejected_statement"]] = observation[table["rejected_observation"]] = 0
    repaired = replace(
        _with_eyes(windows, repair),
        comparisons=table,
        statement=statement,
        lead_in=lead_in,
        baseline=repair.matrix.astype(np.float32) @ windows.baseline,
        observation=observation,
        realigned={name: pairs(observed)[0] for name, observed in windows.realigned.items()},
        recipe=replace(windows.recipe, repair=repair),
    )
    return repaired, statements if stated.any() or not watched.any() else observations


def _with_eyes(windows: Windows, repair: Repair) -> Windows:
    """Where no channel's name or type tells of the eyes, the blinks show which are nearest."""
    if windows.eyes:
        return windows
    eyes = eye_channels(repair, windows.channels)
    picks = np.isin(windows.channels, eyes)
    return replace(
        windows,
        eyes=eyes,
        statement_eyes=windows.statement[:, picks],
        observation_eyes=windows.observation[:, :, picks],
    )


def _reference(wanted: Sequence[str], windows: Windows) -> Floats | None:
    """Each channel's weight in the reference. A flat one is the recording's own, and so is nil."""
    channels, word = windows.channels, ",".join(wanted).casefold()
    if word in ("auto", ""):
        return None
    if word in ("average", "recorded"):
        return np.full(len(channels), (word == "average" and len(channels) > 1) / len(channels))
    names = [standard_name(name) for name in wanted]
    for name in names:
        if name not in channels and windows.unused.get(name) != FLAT:
            why = windows.unused.get(name, "not in the recording")
            hint = f"{suggest(name, [*channels, 'average', 'recorded'])}Write auto, average, "
            hint += f"recorded, or some of {truncated_list(channels)}."
            raise InputError("eeg.reference", f"the channel {name} is {why}", hint)
    return np.isin(channels, names) / len(names)
