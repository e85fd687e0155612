"""Lab Streaming Layer recordings: one EEG stream, and markers from all the others."""

import logging
from logging.handlers import BufferingHandler
from typing import Any

import mne
import numpy as np

from robopref.core.errors import InputError, truncated_list, unreadable_as
from robopref.study.files import File
from robopref.study.recordings.run import RECOPY, Run

Stream = dict[str, Any]
VOLTS = {"v": 1.0, "volt": 1.0, "volts": 1.0, "mv": 1e-3, "millivolts": 1e-3, "nv": 1e-9}
DEFAULT_VOLTS = 1e-6  # the XDF specification recommends microvolts for EEG
RATE_TOLERANCE = 0.02


def read_xdf(file: File, stream_name: str | None) -> Run:
    """Read the file's EEG stream: the one named, or else the only one."""
    streams = [stream for stream in _load(file) if len(stream["time_stamps"])]
    eeg = _eeg_stream(file, streams, stream_name)
    stamps, rate = eeg["time_stamps"], float(_field(eeg["info"], "nominal_srate"))
    if abs(eeg["info"]["effective_srate"] / rate - 1) > RATE_TOLERANCE:
        what = f"promises {rate:g} samples a second and has {eeg['info']['effective_srate']:.4g}"
        raise InputError(
            file.name, what, "Samples were lost in transit, so its times cannot be used."
        )

    names, kinds, volts = _channels(eeg)
    samples = eeg["time_series"].T.astype(float)
    samples *= np.where(np.equal(kinds, "eeg"), volts, 1)[:, None]
    info = mne.create_info(names, rate, kinds, verbose="error")
    run = Run(file.name, mne.io.RawArray(samples, info, verbose="error"), [])
    run.breaks = [int(start) for start, _ in eeg["info"]["segments"]]
    # Markers outside the recording stay outside it, to be counted later.
    clock = np.r_[stamps[0] - 1e6, stamps, stamps[-1] + 1e6]
    seconds = np.r_[-1e6, np.arange(len(stamps)) / rate, len(stamps) / rate + 1e6]
    for stream in filter(_holds_markers, streams):
        onsets: Any = np.interp(stream["time_stamps"], clock, seconds).tolist()
        run.markers += [
            (t, str(code[0])) for t, code in zip(onsets, stream["time_series"], strict=True)
        ]
    return run


def _load(file: File) -> list[Stream]:
    import pyxdf

    complaints = BufferingHandler(1_000_000)  # pyxdf logs damage and carries on
    complaints.setLevel(logging.ERROR)
    logging.getLogger("pyxdf").addHandler(complaints)
    try:
        with unreadable_as(file.name, RECOPY):
            streams: list[Stream] = pyxdf.load_xdf(file.path)[0]
    finally:
        logging.getLogger("pyxdf").removeHandler(complaints)
    if complaints.buffer:
        raise InputError(file.name, "is cut short or damaged", RECOPY)
    return streams


def _eeg_stream(file: File, streams: list[Stream], name: str | None) -> Stream:
    key, value = ("name", name) if name else ("type", "EEG")
    signals = [stream for stream in streams if not _holds_markers(stream)]
    chosen = [
        stream for stream in signals if _field(stream["info"], key).casefold() == value.casefold()
    ]
    if len(chosen) != 1:
        listed = (
            truncated_list(f"'{_field(stream['info'], 'name')}'" for stream in signals) or "none"
        )
        cure = f"Name one in eeg.stream; its streams of samples are {listed}."
        raise InputError(file.name, f"has {len(chosen)} streams with the {key} '{value}'", cure)
    return chosen[0]


def _holds_markers(stream: Stream) -> bool:
    info = stream["info"]
    return _field(info, "channel_format") == "string" or not float(_field(info, "nominal_srate"))


def _channels(stream: Stream) -> tuple[list[str], list[str], list[float]]:
    """The channels' names, MNE types and volts a unit."""
    number = stream["time_series"].shape[1]
    described = (_field(_field(stream["info"], "desc"), "channels") or {}).get("channel", [])
    described = described if len(described) == number else [{}] * number
    names = [_field(channel, "label") or f"Ch{index}" for index, channel in enumerate(described, 1)]
    kinds = [_field(channel, "type").casefold() or "eeg" for channel in described]
    kinds = [{"eeg": "eeg", "stim": "stim", "trigger": "stim"}.get(kind, "misc") for kind in kinds]
    volts = [VOLTS.get(_field(channel, "unit").casefold(), DEFAULT_VOLTS) for channel in described]
    return names, kinds, volts


def _field(element: Any, key: str) -> Any:
    """The first child of an XML element, as pyxdf parses it, or ""."""
    return ((element or {}).get(key) or [""])[0] or ""
