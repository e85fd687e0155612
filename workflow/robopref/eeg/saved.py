"""A participant's final decoder, saved without pickle and applied to new EEG."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit

from robopref import store
from robopref.arrays import Floats
from robopref.eeg import cutting
from robopref.eeg.covariance import Augmentation, tangent_vectors
from robopref.eeg.decoder_file import DECODER_FORMAT
from robopref.eeg.ensemble.band_power import BandPower, band_covariances
from robopref.eeg.ensemble.discriminant import Discriminant
from robopref.eeg.ensemble.noise import binned
from robopref.problems import Problem, some, unreadable_as
from robopref.study.recordings.channels import standard_name
from robopref.study.recordings.formats import as_run
from robopref.study.recordings.quality import check_finite, check_unit

Video = tuple[float, float]  # onset and duration, in seconds


@dataclass(frozen=True)
class Decoder:
    """The `ensemble` decoder, trained on all of one participant's labelled trials."""

    model: Mapping[str, Any]

    @classmethod
    def load(cls, path: str | Path) -> "Decoder":
        """Read a file of a results folder's decoders/."""
        with unreadable_as(str(path), "Give a file from the results' decoders/ folder."):
            saved = store.load(path)
            version, model = saved["format"], saved["model"]
        if version > DECODER_FORMAT:
            raise Problem(str(path), f"has the newer format {version}", "Update robopref.")
        return cls(model)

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
        if "band_hz" not in self.model:
            cure = "Prepare epochs as those were, and call predict_epochs."
            raise Problem("The decoder", "was trained on ready epochs", cure)
        if statements is None and videos is None:
            raise TypeError("give `statements`, `videos` or both")
        run = as_run("The recording", raw, raw.annotations)
        run.channels = dict(zip(self.model["channels"], self._picks(raw), strict=True))
        run.scale = self.model["scale"]
        cutter = cutting.Cutter(run, self.model["channels"], self.model["band_hz"])
        log_odds: Any = 0
        if statements is not None:
            windows = np.array([cutter.statement(onset) for onset in statements])
            check_unit(run.name, windows)
            log_odds += self._statements(
                cutting.split_baseline(windows, cutting.STATEMENT_TIMES)[0]
            )
        if videos is not None:
            part, alignment = self._part("observation"), self.model["alignment"]
            pairs = np.array(
                [[cutter.observations(*v, [alignment])[0] for v in pair] for pair in videos]
            )
            scores = BandPower(**part["band_power"]).score(band_covariances(pairs, cutting.RATE))
            log_odds += part["stack"][0] * scores + part["stack"][1]
        return np.asarray(expit(log_odds))

    def predict_epochs(self, epochs: Any) -> Floats:
        """`p_agree` for MNE epochs that were prepared like the ready epochs it was trained on."""
        samples = epochs.get_data(picks=self._picks(epochs)) * 1e6 * self.model["scale"]
        check_finite("The epochs", samples, self.model["channels"], "in them")
        check_unit("The epochs", samples)
        windows, _, times = cutting.split_baseline(samples, epochs.times)
        if times.shape != self.model["times"].shape or not np.allclose(times, self.model["times"]):
            cure = "Resample and crop them like the training epochs."
            raise Problem("The epochs", "have other sample times than the decoder", cure)
        return np.asarray(expit(self._statements(windows)))

    def _statements(self, windows: Floats) -> Floats:
        part = self._part("statement")
        scores = [Discriminant(**part["discriminant"]).score(binned(windows, self.model["times"]))]
        if paper := part.get("xdawn"):
            covariances = Augmentation(paper["filters"], paper["prototypes"]).covariances(windows)
            vectors = tangent_vectors(covariances, paper["reference"])
            scores.append(vectors @ paper["weights"][:-1] + paper["weights"][-1])
        return np.asarray(np.column_stack(scores) @ part["stack"][:-1] + part["stack"][-1])

    def _part(self, kind: str) -> Any:
        if kind not in self.model:
            raise Problem("The decoder", f"was trained on no {kind} windows", "Leave those out.")
        return self.model[kind]

    def _picks(self, recording: Any) -> list[int]:
        names = [standard_name(name) for name in recording.ch_names]
        if missing := [name for name in self.model["channels"] if name not in names]:
            raise Problem("The recording", f"lacks {some(missing)}", "Record the same channels.")
        return [names.index(name) for name in self.model["channels"]]
