"""From a participant's files to their screened windows, whatever the files are like."""

from collections.abc import Mapping, Sequence
from typing import Any

from robopref.core.status import Outcome, Status
from robopref.eeg.epoching import cut_windows
from robopref.eeg.screening import Screened, screen
from robopref.eeg.windows import Windows
from robopref.study.files import File
from robopref.study.recordings.opening import open_eeg


def read_windows(files: Sequence[File], settings: Mapping[str, Any]) -> Windows:
    """Read, filter and cut one participant's EEG."""
    with open_eeg(files, settings) as recorded:
        return cut_windows(recorded, settings["eeg"])


def windows_of(who: str, files: Sequence[File], settings: Mapping[str, Any]) -> Outcome[Windows]:
    """Their windows as recorded. Bad input becomes their status."""
    return Outcome(who, Status(), files).then(lambda own: read_windows(own, settings))


def screened_windows(who: str, files: Sequence[File], settings: Mapping[str, Any]) -> Screened:
    """Their windows after the artifact stage."""
    return screen(windows_of(who, files, settings), settings)
