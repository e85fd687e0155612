"""A participant's artifact stage: the paper's rule, the repair, and the signal before and after."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from robopref.core.status import INCLUDED, Outcome
from robopref.eeg.artifacts import verdict
from robopref.eeg.decoded import SignalQuality
from robopref.eeg.repair.model import Repair
from robopref.eeg.repair.stage import fit_to_windows, repair_windows
from robopref.eeg.signal_quality import measure_quality
from robopref.eeg.windows import Windows


@dataclass(frozen=True)
class Screened:
    """The repaired windows of someone who is included, and the quality of anyone's."""

    windows: Outcome[Windows]
    quality: Outcome[SignalQuality]

    @property
    def repair(self) -> Outcome[Repair | None]:
        """All that a later job needs beside the cut windows, which are thus stored only once."""
        return self.windows.then(lambda windows: windows.recipe.repair)


def screen(cut: Outcome[Windows], settings: Mapping[str, Any]) -> Screened:
    """Repair the windows. The paper's rule judges them as they were before."""

    def repair(before: Windows) -> tuple[Windows, SignalQuality]:
        after, done = repair_windows(before, fit_to_windows(before, settings))
        return after, measure_quality(before, after, done, settings["artifacts"]["peak_to_peak_uv"])

    both = cut.then(repair)
    windows, quality = both.then(lambda pair: pair[0]), both.then(lambda pair: pair[1])
    if quality.value:
        status = verdict(quality.value.bad_fraction, settings["artifacts"])
        windows = windows if status.status == INCLUDED else Outcome(cut.participant, status)
    return Screened(windows, quality)
