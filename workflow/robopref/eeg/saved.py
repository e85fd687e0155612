"""A participant's final decoder, saved without pickle and applied to new EEG."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from scipy.special import expit

from robopref.core.arrays import Floats
from robopref.core.errors import InputError, truncated_list, unreadable_as
from robopref.eeg import cutting
from robopref.eeg.ensemble.band_power import band_covariances
from robopref.eeg.ensemble.scoring import statement_log_odds
from robopref.eeg.model import Model
from robopref.io import store
from robopref.io.decoders import DECODER_FORMAT, save_decoder
from robopref.study.recordings.channels import standard_name
from robopref.study.recordings.formats import as_run
from robopref.study.recordings.quality import check_finite, check_unit

Part = TypeVar("Part")
Video = tuple[float, float]  # onset and duration, in seconds


@dataclass(frozen=True)
class Decoder:
    """The `ensemble` decoder, trained on all of one participant's labelled trials."""

    model: Model

    @classmethod
    def load(cls, path: str | Path) -> "Decoder":
        """Read a file of a results folder's decoders/."""
        with unreadable_as(str(path), "Give a file from the results' decoders/ folder."):
            saved = store.load(path)
            version, model = saved["format"], saved["model"]
        if version > DECODER_FORMAT:
            raise InputError(str(path), f"has the newer format {version}", "Update robopref.")
        return cls(store.rebuild(model, Model))

    def save(self, path: str | Path) -> None:
        """Write a file that `load` reads."""
        save_decoder(path, self.model)

    def predict(
        self,
        raw: Any,
        statements: Sequence[float] | None = None,
        videos: Sequence[tuple[Video, Video]] | None = None,
    ) -> Floats:
        """`p_agree` for each comparison in an unfiltered MNE recording, from either or both of:

        - `statements`: each statement's onset, in seconds from the first sample;
        - `videos`: for each comparison, the claimed-better item's video and then the other's.
        """
        if self.model.band_hz is None:
            cure = "Prepare epochs as those were, and call predict_epochs."
            raise InputError("The decoder", "was trained on ready epochs", cure)
        if statements is None and videos is None:
            raise TypeError("give `statements`, `videos` or both")
        run = as_run("The recording", raw, raw.annotations)
        run.channels = dict(zip(self.model.channels, self._picks(raw), strict=True))
        run.scale = self.model.scale
        cutter = cutting.Cutter(run, self.model.channels, self.model.band_hz)
        log_odds: Any = 0
        if statements is not None:
            windows = np.array([cutter.statement(onset) for onset in statements])
            check_unit(run.name, windows)
            log_odds += self._statements(
                cutting.split_baseline(windows, cutting.STATEMENT_TIMES)[0]
            )
        if videos is not None:
            part, alignment = (
                _trained(self.model.observation, "observation"),
                str(self.model.alignment),
            )
            pairs = np.array(
                [[cutter.observations(*v, [alignment])[0] for v in pair] for pair in videos]
            )
            scores = part.band_power.score(band_covariances(pairs, cutting.RATE))
            log_odds += part.stack[0] * scores + part.stack[1]
        return np.asarray(expit(log_odds))

    def predict_epochs(self, epochs: Any) -> Floats:
        """`p_agree` for MNE epochs that were prepared like the ready epochs it was trained on."""
        samples = epochs.get_data(picks=self._picks(epochs)) * 1e6 * self.model.scale
        check_finite("The epochs", samples, self.model.channels, "in them")
        check_unit("The epochs", samples)
        windows, _, times = cutting.split_baseline(samples, epochs.times)
        if times.shape != self.model.times.shape or not np.allclose(times, self.model.times):
            cure = "Resample and crop them like the training epochs."
            raise InputError("The epochs", "have other sample times than the decoder", cure)
        return np.asarray(expit(self._statements(windows)))

    def _statements(self, windows: Floats) -> Floats:
        part = _trained(self.model.statement, "statement")
        return statement_log_odds(part, windows, self.model.times)

    def _picks(self, recording: Any) -> list[int]:
        names = [standard_name(name) for name in recording.ch_names]
        if missing := [name for name in self.model.channels if name not in names]:
            raise InputError(
                "The recording", f"lacks {truncated_list(missing)}", "Record the same channels."
            )
        return [names.index(name) for name in self.model.channels]


def _trained(part: Part | None, kind: str) -> Part:
    if part is None:
        raise InputError("The decoder", f"was trained on no {kind} windows", "Leave those out.")
    return part
