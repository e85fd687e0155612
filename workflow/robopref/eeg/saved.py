"""A participant's final decoder, saved without pickle and applied to new EEG."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np
from scipy.special import expit

from robopref.core.arrays import Bools, Floats
from robopref.core.errors import InputError, truncated_list, unreadable_as
from robopref.eeg import cutting
from robopref.eeg.ensemble.band_power import band_covariances
from robopref.eeg.ensemble.scoring import statement_log_odds
from robopref.eeg.model import Model
from robopref.eeg.repair.model import apply_repair, is_dead
from robopref.eeg.windows import split_baseline
from robopref.io import store
from robopref.io.decoders import DECODER_FORMAT, save_decoder
from robopref.study.recordings.names import standard_name
from robopref.study.recordings.quality import check_finite, check_unit
from robopref.study.recordings.run import as_run, projection

Part = TypeVar("Part")
Video = tuple[float, float]  # onset and duration, in seconds
MOST_DEAD = 0.25  # of the channels; more cannot be rebuilt from the rest


@dataclass(frozen=True)
class Decoder:
    """The `ensemble` decoder, trained on all of one participant's labelled trials.

    It repairs new EEG as it did the training data, and gives 0.5 for a window beyond repair or in
    a span that is marked bad. Channels that are flat or marked bad are rebuilt from the others.
    """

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
        *,
        origin: Literal["first_sample", "acquisition"] | None = None,
    ) -> Floats:
        """`p_agree` for each comparison in an unfiltered MNE recording.

        Args:
            raw: The recording.
            statements: Each statement's onset, in seconds.
            videos: For each comparison, the claimed-better item's video and then the other's.
            origin: Where the onsets count from, which must be said if `raw.first_samp` is not 0,
                as after `crop`. `raw.times` counts from the "first_sample". MNE's events and
                `raw.annotations.onset` count from the start of the "acquisition".
        """
        model = self.model
        if model.band_hz is None:
            cure = "Prepare epochs as those were, and call predict_epochs."
            raise InputError("The decoder", "was trained on ready epochs", cure)
        if statements is None and videos is None:
            raise TypeError("give `statements`, `videos` or both")
        shift, end = _first_time(raw, origin), model.window_s[1]
        run = as_run("The recording", raw, raw.annotations)
        run.channels = dict(zip(model.channels, self._picks(raw), strict=True))
        run.scale, spans, run.bad_spans = model.scale, run.bad_spans, []
        run.projection = projection(raw.info) if model.repair else None
        run.silent = np.isin(model.channels, [standard_name(name) for name in raw.info["bads"]])
        cutter = cutting.Cutter(run, model.channels, model.band_hz, end)

        def unmarked(kind: str, onsets: Floats) -> Bools:
            extents = (cutting.extent(run, kind, onset, end) for onset in onsets.ravel().tolist())
            marked = [bool(model.repair) and cutting.touches(spans, *ends) for ends in extents]
            return ~np.reshape(marked, (len(onsets), -1)).any(axis=1)

        log_odds: Any = 0
        if statements is not None:
            onsets = np.asarray(statements, float) - shift
            windows = np.array([cutter.statement(onset) for onset in onsets])
            stated = self._statements(run.name, windows, cutting.window_times("statement", end))
            log_odds += stated * unmarked("statement", onsets)
        if videos is not None:
            part, alignment = _trained(model.observation, "observation"), str(model.alignment)
            pairs = [[(onset - shift, seconds) for onset, seconds in pair] for pair in videos]
            cut = np.array([cutter.observations(*v, [alignment])[0] for p in pairs for v in p])
            cut, kept = self._repaired(run.name, cut, cutting.RATE)
            covariances = band_covariances(cut.reshape(-1, 2, *cut.shape[1:]), cutting.RATE)
            seen = part.stack[0] * part.band_power.score(covariances) + part.stack[1]
            onsets = np.array([[cutting.aligned(*v, alignment) for v in pair] for pair in pairs])
            log_odds += seen * (kept.reshape(-1, 2).all(axis=1) & unmarked("observation", onsets))
        return np.asarray(expit(log_odds))

    def predict_epochs(self, epochs: Any) -> Floats:
        """`p_agree` for MNE epochs that were prepared like the ready epochs it was trained on."""
        if self.model.repair:
            epochs = epochs.copy().apply_proj(verbose="error")
        samples = epochs.get_data(picks=self._picks(epochs)) * 1e6 * self.model.scale
        bad = [standard_name(name) for name in epochs.info["bads"]]
        samples[:, np.isin(self.model.channels, bad)] = 0
        check_finite("The epochs", samples, self.model.channels, "in them")
        return np.asarray(expit(self._statements("The epochs", samples, epochs.times)))

    def _statements(self, place: str, samples: Floats, times: Floats) -> Floats:
        part, window_s = _trained(self.model.statement, "statement"), self.model.window_s
        windows, lead_in, inside = split_baseline(samples, times, window_s)
        if inside.shape != self.model.times.shape or not np.allclose(inside, self.model.times):
            cure = "Resample and crop them like the training epochs."
            raise InputError(place, "have other sample times than the decoder", cure)
        rate = float(np.round(1 / (times[1] - times[0]), 6))
        whole, kept = self._repaired(place, np.concatenate([lead_in, windows], axis=-1), rate)
        times = times[times <= inside[-1]][-whole.shape[-1] :]
        windows = split_baseline(whole, times, window_s)[0]
        return np.asarray(statement_log_odds(part, windows, self.model.times) * kept)

    def _repaired(self, place: str, windows: Floats, rate: float) -> tuple[Floats, Bools]:
        """Windows (n, channels, times) after the training data's repair, and which are usable."""
        check_unit(place, windows)
        repair = self.model.repair
        usual = repair.covariance if repair else np.eye(windows.shape[1])
        dead = is_dead(windows, usual).mean(axis=0) > 0.5
        if dead.mean() > (MOST_DEAD if repair and repair.enabled else 0):
            names = truncated_list(np.array(self.model.channels)[dead])
            cure = "Mend those electrodes, or train a decoder with them in eeg.exclude_channels."
            raise InputError(place, f"has {names} flat or marked bad, past rebuilding", cure)
        if repair is None:
            return windows, np.ones(len(windows), bool)
        done = apply_repair(repair, windows, rate)
        return done.windows, ~done.rejected

    def _picks(self, recording: Any) -> list[int]:
        names = [standard_name(name) for name in recording.ch_names]
        if missing := [name for name in self.model.channels if name not in names]:
            raise InputError(
                "The recording", f"lacks {truncated_list(missing)}", "Record the same channels."
            )
        return [names.index(name) for name in self.model.channels]


def _first_time(raw: Any, origin: str | None) -> float:
    """When the first sample was taken, on the clock of the caller's onsets."""
    if origin not in ("first_sample", "acquisition") and (origin or raw.first_samp):
        what = f"begins {raw.first_time:g} s into its acquisition, so an onset has two readings"
        cure = (
            'Give origin="first_sample" for times as in raw.times, or origin="acquisition" for '
            "those of MNE's events and raw.annotations."
        )
        raise InputError("The recording", what, cure)
    return float(raw.first_time) if origin == "acquisition" else 0.0


def _trained(part: Part | None, kind: str) -> Part:
    if part is None:
        raise InputError("The decoder", f"was trained on no {kind} windows", "Leave those out.")
    return part
