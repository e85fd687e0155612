"""Opening a recording in any format, and refusing one that is only half there."""

import os
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import mne

from robopref.core.errors import InputError, unreadable_as
from robopref.study import limits
from robopref.study.files import File
from robopref.study.recordings.run import RECOPY, Run, as_run
from robopref.study.recordings.xdf import read_xdf

DAMAGE = re.compile(r"(?i)number of records from the header|invalid tag|truncat")
SAMPLE_BYTES = {"short": 2, "int": 4, "single": 4}


def open_run(file: File, beside: Sequence[File], stream: str | None) -> Run:
    """Open a recording without loading it. `beside` are the participant's other files."""
    file.size()
    run = read_xdf(file, stream) if file.suffix == ".xdf" else _open_with_mne(file, beside)
    limits.enforce(file.name, len(run.raw.ch_names), limits.CHANNELS, "channels", "Export fewer.")
    if not run.raw.n_times:
        raise InputError(file.name, "holds no samples", RECOPY)
    return run


def _open_with_mne(file: File, beside: Sequence[File]) -> Run:
    with warnings.catch_warnings(record=True) as caught, unreadable_as(file.name, RECOPY):
        warnings.simplefilter("always")
        if file.suffix == ".vhdr":
            raw, annotations = _brainvision(file, beside)
        else:
            raw = _edf(file) if file.suffix in (".edf", ".bdf") else _plain(file)
            annotations = raw.annotations
    if any(DAMAGE.search(str(warning.message)) for warning in caught):
        raise InputError(file.name, "is cut short: its size does not fit its header", RECOPY)
    return as_run(file.name, raw, annotations)


def _plain(file: File) -> Any:
    return mne.io.read_raw(file.path, verbose="warning")


def _edf(file: File) -> Any:
    with open(file.path, "rb") as stream:
        header = stream.read(256)
    # MNE would lay the records of an interrupted recording end to end, and misplace every marker.
    if header[192:197] in (b"EDF+D", b"BDF+D") and _has_gaps(file, header):
        cure = "Export each unbroken stretch as its own run."
        raise InputError(file.name, "is an interrupted (EDF+D) recording", cure)
    # Latin-1 accepts any byte, so an accent in a comment cannot make the recording unreadable.
    return mne.io.read_raw(file.path, verbose="warning", encoding="latin1")


def _has_gaps(file: File, header: bytes) -> bool:
    """Whether the last record's own time stamp is later than the records before it explain."""
    start, records, seconds = int(header[184:192]), int(header[236:244]), float(header[244:252])
    size = (file.size() - start) // records
    with open(file.path, "rb") as stream:
        stream.seek(start)
        first = stream.read(size)
        stream.seek(start + size * (records - 1))
        stamps = [re.search(rb"\+([\d.]+)\x14\x14", record) for record in (first, stream.read())]
    times = [float(stamp[1]) for stamp in stamps if stamp]
    return len(times) < 2 or abs(times[1] - times[0] - seconds * (records - 1)) > 0.005


def _brainvision(file: File, beside: Sequence[File]) -> tuple[Any, Any]:
    """Files of the header's own name come first: after a renaming, it still names the old ones."""
    header = file.text(limits.YAML_BYTES)
    data = _companion(file, beside, header, "DataFile", (".eeg", ".dat"))
    overrides = {"data_fname": data.path, "marker_fname": False}
    raw = mne.io.read_raw_brainvision(file.path, overrides=overrides, verbose="warning")
    if not re.search(r"(?im)^DataFormat=ASCII", header):
        frames, rest = divmod(data.size(), SAMPLE_BYTES[raw.orig_format] * len(raw.ch_names))
        promised = re.search(r"(?im)^DataPoints=(\d+)", header)
        if rest or (promised and frames < int(promised[1])):
            raise InputError(data.name, "is cut short: its size does not fit its header", RECOPY)
    if not re.search(r"(?im)^MarkerFile=\S", header):
        return raw, []
    markers = _companion(file, beside, header, "MarkerFile", (".vmrk",))
    # Read apart from the recording, which would drop the markers that lie past its end.
    return raw, mne.read_annotations(markers.path, raw.info["sfreq"])


def _companion(
    file: File, beside: Sequence[File], header: str, key: str, suffixes: tuple[str, ...]
) -> File:
    named = re.search(rf"(?im)^{key}=(.*?)\s*$", header)
    wanted = [os.path.splitext(file.name)[0] + suffix for suffix in suffixes]
    wanted += [str(Path(file.name).parent / named[1])] if named else []
    for name in wanted:
        for other in beside:
            if other.name.casefold() == name.casefold():
                other.size()
                return other
    raise InputError(file.name, f"lacks its file {Path(wanted[0]).name}", RECOPY)
