"""What decoding finds out about one participant."""

from dataclasses import dataclass, field

import pandas as pd

from robopref.core.arrays import Floats
from robopref.eeg.auc import Auc


@dataclass(frozen=True)
class SignalQuality:
    """The rows of quality.tsv, channels.tsv and spectra.tsv, which describe the fields."""

    statements: int
    observations: int
    bad_fraction: float
    bad_fraction_after: float
    repaired: int
    rejected_statements: int
    rejected_observations: int
    noisy_channels: str
    common_signal: bool
    blinks: bool
    eye_channels: str
    recorded_hz: float | None
    decoded_hz: float
    notes: list[str]
    channels: pd.DataFrame
    spectrum: pd.DataFrame


@dataclass(frozen=True)
class CurvePoint:
    """A decoder's AUC on statements, from a share of the training trials."""

    decoder: str
    share: float
    trials: float
    auc: float


@dataclass(frozen=True)
class AlignmentScore:
    """Observation feedback, with the window at one place in the video."""

    alignment: str
    n: int
    accuracy: float
    auc: float


@dataclass(frozen=True)
class Pattern:
    """An activation pattern of rank one: a map (channels,) times a course (times,) in µV."""

    channels: list[str]
    weights: Floats
    times: Floats
    course: Floats


@dataclass(frozen=True)
class Decoded:
    """Out-of-sample predictions, with the evidence on what they rest on."""

    comparisons: pd.DataFrame  # as `labels.label` returns them
    p_agree: dict[str, dict[str, Floats]]  # decoder, feedback: (comparisons,), NaN without windows
    trained_on: str = "own"  # whose labels the ensemble learnt from
    controls: dict[str, Auc] = field(default_factory=dict)
    curve: list[CurvePoint] = field(default_factory=list)
    alignments: list[AlignmentScore] = field(default_factory=list)
    evoked: pd.DataFrame | None = None
    topographies: pd.DataFrame | None = None
    pattern: Pattern | None = None
    same_eeg: list[str] = field(default_factory=list)  # others whose recordings share trials
