"""The part of the ensemble that one participant's job does, without anyone else's data."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats
from robopref.eeg.decoded import Decoded
from robopref.eeg.ensemble import band_power
from robopref.eeg.ensemble.calibration import calibrate
from robopref.eeg.ensemble.pool import Pool
from robopref.eeg.folds import HeldOut, all_models, stacked, training_trials
from robopref.eeg.model import Model, ObservationModel, XdawnModel
from robopref.eeg.windows import Windows

NO_OBSERVATION_SIGNAL = 0.5  # its prior probability: watching says less than a statement does


@dataclass(frozen=True)
class FoldScores:
    """Log-odds (comparisons,) from a share of the training trials, without the `held` folds."""

    share: float
    held: HeldOut
    log_odds: Floats


@dataclass(frozen=True)
class Labelled:
    """Someone with labelled statements: their term in the pool, and `xdawn`'s part in the stack."""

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
    fingerprints: Floats | None = None  # of the statement windows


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
