"""A participant's first stage: their windows, the signal's quality and the artifact rule."""

from collections.abc import Mapping
from dataclasses import dataclass

from robopref.core.status import INCLUDED, Outcome
from robopref.eeg.artifacts import verdict
from robopref.eeg.decoded import SignalQuality
from robopref.eeg.signal_quality import measure_quality
from robopref.eeg.windows import Windows


@dataclass(frozen=True)
class Screened:
    """The windows of someone who is included, and the quality of anyone's that could be cut."""

    windows: Outcome[Windows]
    quality: Outcome[SignalQuality]


def screen(cut: Outcome[Windows], artifacts: Mapping[str, float]) -> Screened:
    """Apply the artifact rule."""
    quality = cut.then(lambda windows: measure_quality(windows, artifacts["peak_to_peak_uv"]))
    status = verdict(quality.value.bad_fraction, artifacts) if quality.value else quality.status
    kept = cut.value if status.status == INCLUDED else None
    return Screened(Outcome(cut.participant, status, kept), quality)
