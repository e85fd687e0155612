"""A participant's final `ensemble` decoder. Its fields are those of the saved format."""

from collections.abc import Sequence
from dataclasses import dataclass

from robopref.core.arrays import Floats
from robopref.eeg.ensemble.band_power import BandPower
from robopref.eeg.ensemble.discriminant import Discriminant
from robopref.eeg.ensemble.drift import MatchedFilter
from robopref.eeg.ensemble.format_1 import Format1Discriminant
from robopref.eeg.ensemble.summary import Transform
from robopref.eeg.repair.model import Repair
from robopref.eeg.windows import STATEMENT_S


@dataclass(frozen=True)
class XdawnModel:
    """The EEG paper's statement decoder."""

    filters: Floats  # (6, channels)
    prototypes: Floats  # (6, times)
    reference: Floats  # (12, 12), the tangent space's base point
    weights: Floats  # (78 + 1,), the intercept last


@dataclass(frozen=True)
class BayesianModel:
    """Our statement decoder: it realigns the windows, transforms them, and weighs the features."""

    matched_filter: MatchedFilter
    transform: Transform
    discriminant: Discriminant


@dataclass(frozen=True)
class StatementModel:
    """`stack` weighs the discriminant's score and then any `xdawn`'s; the intercept is last."""

    stack: Floats
    bayesian: BayesianModel | None = None
    xdawn: XdawnModel | None = None
    discriminant: Format1Discriminant | None = None  # format 1 has it in the place of `bayesian`


@dataclass(frozen=True)
class ObservationModel:
    """`stack` is the slope and the intercept that calibrate the score."""

    band_power: BandPower
    stack: Floats


@dataclass(frozen=True)
class Model:
    """How windows are cut, and how each kind is scored. Ready epochs have no band or alignment."""

    channels: list[str]
    times: Floats
    scale: float
    band_hz: list[float] | None = None
    alignment: str | None = None
    statement: StatementModel | None = None
    observation: ObservationModel | None = None
    window_s: Sequence[float] = STATEMENT_S
    repair: Repair | None = None  # format 1 has none
