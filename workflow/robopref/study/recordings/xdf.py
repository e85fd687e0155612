"""Lab Streaming Layer recordings: one EEG stream, and the streams of markers."""

import logging
import re
from logging.handlers import BufferingHandler
from typing import Any

import mne
import numpy as np

from robopref.core.arrays import Floats
from robopref.core.errors import InputError, count, truncated_list
from robopref.study.files import File
from robopref.study.recordings.clock import Clock, read_clock
from robopref.study.recordings.markers import as_levels, pulses
from robopref.study.recordings.names import holds_codes
from robopref.study.recordings.run import RECOPY, Run

Stream = dict[str, Any]
VOLTS = {"v": 1.0, "volt": 1.0, "volts": 1.0, "mv": 1e-3, "millivolts": 1e-3, "nv": 1e-9}
DEFAULT_VOLTS = 1e-6  # the XDF specification recommends microvolts for EEG
MARKERS = re.compile(r"(?i)marker|trig|event|stim")


def read_xdf(file: File, stream_name: str | None) -> Run:
    """Read the file's EEG stream: the one named, or else the only one."""
    streams = [stream for stream in _load(file) if len(stream["time_stamps"])]
    eeg = _eeg_stream(file, streams, stream_name)
    clock = read_clock(file.name, eeg["time_stamps"], rate := _rate(eeg))
    run = Run(file.name, _on_the_grid(eeg, clock), [], clock.breaks)
    if filled := run.raw.n_times - len(clock.places):
        run.notes.append(f"{file.name}: filled in {count(filled, 'lost sample')} in short gaps")
    elsewhere = []
    for stream in (stream for stream in streams if stream is not eeg):
        if not _holds_markers(stream):
            run.notes.append(f"{file.name}: the stream '{_name(stream)}' is not used")
            continue
        stamps, codes = _markers(stream)
        onsets = clock.seconds(stamps, rate)
        if len(onsets) and not np.any((onsets >= 0) & (onsets <= run.raw.n_times / rate)):
            elsewhere.append(f"'{_name(stream)}' ({np.abs(onsets).min():.3g} s away)")
        else:
            run.markers += zip(onsets.tolist(), codes, strict=True)
    if elsewhere:
        what = f"the markers of {truncated_list(elsewhere)} are on another clock than the EEG"
        if not run.markers and "stim" not in run.raw.get_channel_types():
            cure = "Export it with both on one clock; when recording, stamp both by local_clock()."
            raise InputError(file.name, what, cure)
        run.notes.append(f"{file.name}: {what}, and are not used")
    return run


def _load(file: File) -> list[Stream]:
    import pyxdf

    complaints = BufferingHandler(1_000_000)  # pyxdf logs damage and carries on
    complaints.setLevel(logging.ERROR)
    logging.getLogger("pyxdf").addHandler(complaints)
    try:
        # Its dejittering draws one line through gaps of up to 500 samples, and respaces markers.
        streams: list[Stream] = pyxdf.load_xdf(file.path, dejitter_timestamps=False)[0]
    finally:
        logging.getLogger("pyxdf").removeHandler(complaints)
    if any("in footer" not in record.getMessage() for record in complaints.buffer):
        raise InputError(file.name, "is cut short or damaged", RECOPY)
    return streams


def _eeg_stream(file: File, streams: list[Stream], name: str | None) -> Stream:
    key, value = ("name", name) if name else ("type", "EEG")
    signals = [stream for stream in streams if _rate(stream) and not _holds_markers(stream)]
    chosen = [s for s in signals if _field(s["info"], key).casefold() == value.casefold()]
    if len(chosen) != 1:
        listed = truncated_list(f"'{_name(stream)}'" for stream in signals) or "none"
        cure = f"Name one in eeg.stream; its streams of samples are {listed}."
        raise InputError(file.name, f"has {len(chosen)} streams with the {key} '{value}'", cure)
    return chosen[0]


def _holds_markers(stream: Stream) -> bool:
    """Text, what calls itself markers, or else single whole numbers that come now and then."""
    series, kind = stream["time_series"], _field(stream["info"], "type")
    if isinstance(series, list) or MARKERS.search(kind):
        return True
    unexplained = not kind or MARKERS.search(_name(stream))
    return bool(unexplained and series.shape[1] == 1 and np.all(series == np.rint(series)))


def _markers(stream: Stream) -> tuple[Floats, list[str]]:
    """Each marker's own stamp and code. A stream that really keeps its rate is a trigger line."""
    stamps, series, rate = stream["time_stamps"], stream["time_series"], _rate(stream)
    if isinstance(series, list) or not rate or len(stamps) < max(2, np.ptp(stamps) * rate / 2):
        return stamps, [str(sample[0]) for sample in series]
    found = list(pulses(as_levels(series[:, 0])))
    return stamps[[sample for sample, _ in found]], [str(value) for _, value in found]


def _on_the_grid(stream: Stream, clock: Clock) -> Any:
    """An MNE recording in volts. Signals cross a short gap in a line, and codes are held."""
    names, kinds, volts = _channels(stream)
    grid = np.arange(clock.places[-1] + 1)
    latest = np.searchsorted(clock.places, grid, side="right") - 1
    samples = np.empty((len(names), len(grid)))
    for row, received, kind, unit in zip(
        samples, stream["time_series"].T, kinds, volts, strict=True
    ):
        is_signal = kind in ("eeg", "eog")
        row[:] = unit * np.interp(grid, clock.places, received) if is_signal else received[latest]
    info = mne.create_info(names, _rate(stream), kinds, verbose="warning")
    return mne.io.RawArray(samples, info, verbose="warning")


def _channels(stream: Stream) -> tuple[list[str], list[str], list[float]]:
    """The channels' names, MNE types and volts a unit."""
    number = stream["time_series"].shape[1]
    described = (_field(_field(stream["info"], "desc"), "channels") or {}).get("channel", [])
    described = described if len(described) == number else [{}] * number
    names = [_field(channel, "label") or f"Ch{index}" for index, channel in enumerate(described, 1)]
    kinds = [_field(channel, "type").casefold() or "eeg" for channel in described]
    kinds = [
        "stim" if MARKERS.match(kind) or holds_codes(name) else kind
        for name, kind in zip(names, kinds, strict=True)
    ]
    kinds = [kind if kind in ("eeg", "eog", "stim") else "misc" for kind in kinds]
    volts = [VOLTS.get(_field(channel, "unit").casefold(), DEFAULT_VOLTS) for channel in described]
    return names, kinds, volts


def _name(stream: Stream) -> str:
    return str(_field(stream["info"], "name"))


def _rate(stream: Stream) -> float:
    return float(_field(stream["info"], "nominal_srate") or 0)


def _field(element: Any, key: str) -> Any:
    """The first child of an XML element, as pyxdf parses it, or ""."""
    return ((element or {}).get(key) or [""])[0] or ""
