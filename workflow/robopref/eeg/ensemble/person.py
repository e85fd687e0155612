"""The part of the ensemble that one participant's job does, without anyone else's data."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats
from robopref.eeg.decoded import Decoded
from robopref.eeg.ensemble import band_power
from robopref.eeg.ensemble.calibration import calibrate
from robopref.eeg.ensemble.noise import Summary, binned, summarise
from robopref.eeg.ensemble.pool import Pool
from robopref.eeg.folds import HeldOut, all_models, stacked, training_trials
from robopref.eeg.labels import training_sets
from robopref.eeg.model import Model, ObservationModel, XdawnModel
from robopref.eeg.windows import Windows

NO_OBSERVATION_SIGNAL = 0.5  # its prior probability: watching says less than a statement does


@dataclass(frozen=True)
class FoldSummary:
    """The summary of a share of the training trials, without the `held` folds."""

    share: float
    held: HeldOut
    summary: Summary


@dataclass(frozen=True)
class Summaries:
    """What pooling needs of one person's statements, so that no recording is read again."""

    features: Floats  # (comparisons, channels, BINS)
    unlabelled: Summary  # of all those windows, for decoding by the others alone
    fitted: list[FoldSummary] = field(default_factory=list)

    @property
    def of_all_labelled(self) -> Summary:
        """The summary from which no fold is held out."""
        return next(fold.summary for fold in self.fitted if not fold.held)


@dataclass(frozen=True)
class FoldScores:
    """Log-odds (comparisons,) from a share of the training trials, without the `held` folds."""

    share: float
    held: HeldOut
    log_odds: Floats


@dataclass(frozen=True)
class Labelled:
    """What someone with labelled statements gives the pool, and the part that `xdawn` adds."""

    contribution: Pool
    xdawn: XdawnModel
    xdawn_scores: list[FoldScores]


@dataclass(frozen=True)
class Unpooled:
    """A participant's results and model, complete but for the ensemble's statements."""

    decoded: Decoded
    model: Model
    observed: Floats | None = None  # the ensemble's log-odds (comparisons,) from the videos
    labelled: Labelled | None = None


def summarise_statements(windows: Windows, table: pd.DataFrame) -> Summaries:
    """A summary of each training set: the outer and inner folds, and the learning curve's."""
    features, present = binned(windows.statement, windows.times), table["has_statement"].to_numpy()
    summaries = Summaries(features, summarise(features[present], None, windows.channels))
    for share, held, labels in training_sets(table, "statement"):
        known = ~np.isnan(labels)
        summary = summarise(features[known], labels[known], windows.channels)
        summaries.fitted.append(FoldSummary(share, held, summary))
    return summaries


def decode_observations(windows: Windows, table: pd.DataFrame) -> tuple[Floats, ObservationModel]:
    """Out-of-sample log-odds from the videos, and the final model with its calibration."""
    covariances = band_power.band_covariances(windows.observation, windows.rate)
    ocular = band_power.cross_covariance(
        windows.observation, windows.observation_eyes, windows.rate, band_power.EYE_BAND
    )
    folds, present = table["fold"].to_numpy(), table["has_observation"].to_numpy()
    # A clear pair says more than a close one, where the distances are known.
    outcomes = (table["worse_distance"] - table["better_distance"]).to_numpy()
    models, outputs = {}, {}
    for held in all_models():
        training = training_trials(folds, held) & present & (np.nan_to_num(outcomes) != 0)
        if training.any():
            parts = covariances[training], ocular[training].sum(axis=(0, 1)), outcomes[training]
            models[held] = band_power.fit_band_power(*parts)
            outputs[held] = models[held].score(covariances)
    labels = np.where(present, table["label"], np.nan)
    fit = partial(calibrate, no_signal=NO_OBSERVATION_SIGNAL)
    log_odds, stack = stacked([outputs], labels, folds, fit)
    return log_odds, ObservationModel(models[()], stack)
