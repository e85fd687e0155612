"""Is it the brain? Control decoders, what a decoder responds to, and how it learns."""

from itertools import pairwise

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats
from robopref.eeg.auc import Auc, within_fold_auc
from robopref.eeg.decoded import CurvePoint, Pattern
from robopref.eeg.ensemble.scoring import control_scores
from robopref.eeg.folds import FOLDS
from robopref.eeg.labels import rejected, thinned
from robopref.eeg.windows import Windows

EVOKED_SITES = ("FCz", "Cz", "Fz", "CPz", "Pz")  # the paper shows the first
TOPOGRAPHY_S = (0.1, 0.25, 0.4, 0.6, 0.8)  # the edges of the stretches that are mapped


def controls(windows: Windows, table: pd.DataFrame) -> dict[str, Auc]:
    """How well the eye channels alone do, and the moment before the statement."""
    before = np.arange(-windows.baseline.shape[-1], 0) / windows.rate
    inputs = {
        "eyes": (windows.statement_eyes, windows.times),
        "baseline": (windows.baseline, before),
    }
    return {
        name: judge(control_scores(signals, times, table), table)
        for name, (signals, times) in inputs.items()
        if len(times) > 1 and signals.any()
    }


def judge(scores: Floats, table: pd.DataFrame, cross_validated: bool = True) -> Auc:
    """The AUC of a score for each statement, as decoding/scores.tsv measures it."""
    rows = (
        (table["has_statement"] | rejected(table, "statement")) & table["truth"].notna()
    ).to_numpy()
    scores = np.where(table["has_statement"], scores, 0)
    truth, folds = table["truth"].to_numpy()[rows], table["fold"].to_numpy()[rows]
    return within_fold_auc(scores[rows], truth, folds, cross_validated)


def curve_point(decoder: str, share: float, scores: Floats, table: pd.DataFrame) -> CurvePoint:
    """A point of the learning curve, from out-of-sample scores (comparisons,)."""
    trials = thinned(table, share).sum() * (FOLDS - 1) / FOLDS
    return CurvePoint(decoder, share, trials, judge(scores, table).value)


def pattern(difference: Floats, channels: list[str], times: Floats) -> Pattern:
    """What the decoder takes for disagreement, as a map (channels,) times a course in microvolts.

    `difference` (channels, times) is agreement less disagreement. The map's largest entry is +1.
    """
    maps, strengths, courses = np.linalg.svd(-difference, full_matrices=False)
    peak = maps[np.argmax(np.abs(maps[:, 0])), 0]
    return Pattern(channels, maps[:, 0] / peak, times, courses[0] * strengths[0] * peak)


def evoked(windows: Windows, table: pd.DataFrame) -> pd.DataFrame:
    """The mean response to statements that were agreed with, and to the others, at one site."""
    far_first = sorted(windows.channels, key=lambda name: name in windows.eyes)
    site = next(name for name in (*EVOKED_SITES, *far_first) if name in windows.channels)
    index, times = windows.channels.index(site), np.r_[windows.lead_in_times, windows.times]
    traces = np.hstack([windows.lead_in[:, index], windows.statement[:, index]]).astype(float)
    agreed, disagreed = (own.mean(axis=0) for own in _by_label(traces, table))
    means = {"agree_uv": agreed, "disagree_uv": disagreed}
    return pd.DataFrame({"channel": site, "time": times.round(5), **means})


def topographies(windows: Windows, table: pd.DataFrame) -> pd.DataFrame:
    """Disagreement less agreement in each channel and stretch: channel, start, stop, microvolts."""
    agreed, disagreed = (own.mean(axis=0) for own in _by_label(windows.statement, table))
    rows = []
    for start, stop in pairwise(TOPOGRAPHY_S):
        if (inside := (windows.times >= start) & (windows.times < stop)).any():
            means = (disagreed - agreed)[:, inside].mean(axis=1).tolist()
            rows += [(c, start, stop, uv) for c, uv in zip(windows.channels, means, strict=True)]
    return pd.DataFrame(rows, columns=["channel", "start", "stop", "uv"])


def _by_label(windows: Floats, table: pd.DataFrame) -> list[Floats]:
    """The windows of the statements that were agreed with, and of the others."""
    return [windows[table["has_statement"] & (table["label"] == y)] for y in (1, 0)]
