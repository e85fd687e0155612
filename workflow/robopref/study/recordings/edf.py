"""EDF and BDF files, in which every channel has a rate of its own."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

import mne
import numpy as np

from robopref.core.errors import InputError
from robopref.study.files import File
from robopref.study.recordings.names import SITE, holds_codes, may_be_eeg, standard_name
from robopref.study.recordings.run import CUT_SHORT, RECOPY, Run, TriggerLine, as_run

NEW_EPOCH_BIT = 1 << 16  # BioSemi raises it in the Status channel whenever recording resumes


@dataclass(frozen=True)
class Header:
    """The fields that MNE does not pass on (Kemp and Olivan 2003)."""

    start: int  # the bytes before the first record
    records: int  # -1 if recording stopped before the number was written
    seconds: float  # of one record
    interrupted: bool
    samples: list[tuple[str, int]]  # each signal's label, and its samples in one record
    record_bytes: int


def read_edf(file: File) -> Run:
    """The channels at the EEG's rate. MNE would resample the others piece by piece, and wrongly."""
    header = _header(file)
    signals = [(name, n) for name, n in header.samples if not name.endswith("DF Annotations")]
    likely = [n for name, n in signals if SITE.fullmatch(standard_name(name))]
    possible = [n for name, n in signals if may_be_eeg(name)]
    rates = Counter(likely or possible or [n for _, n in signals])
    if not rates:
        raise InputError(file.name, "holds annotations and no signal", "Remove it from eeg/.")
    records = (file.size() - header.start) // header.record_bytes
    if not records or header.records not in (-1, records):
        raise InputError(file.name, CUT_SHORT, RECOPY)
    # MNE would lay the records of an interrupted recording end to end, and misplace every marker.
    if header.interrupted and _has_gaps(file, header, records):
        cure = "Export each unbroken stretch as its own run."
        raise InputError(file.name, "is an interrupted (EDF+D) recording", cure)

    usual = rates.most_common(1)[0][0]
    apart = {name: n for name, n in signals if n != usual or holds_codes(name)}
    raw = _open(file, exclude=[name for name, n in apart.items() if n != usual])
    run = as_run(file.name, raw, raw.annotations)
    for name, n in apart.items():
        rate = n / header.seconds
        if n != usual:
            run.unused[standard_name(name)] = f"sampled at {rate:g} Hz"
        if holds_codes(name):
            levels = (raw if n == usual else _open(file, include=[name])).get_data([name])[0]
            run.lines.append(TriggerLine(name, levels, rate))
        if file.suffix == ".bdf" and name.casefold() == "status":
            resumed = np.diff(levels.astype(int) & NEW_EPOCH_BIT) > 0
            run.breaks += [round((at + 1) * usual / n) for at in np.flatnonzero(resumed).tolist()]
    return run


def _open(file: File, **channels: list[str]) -> Any:
    """EDF+ prescribes UTF-8 for annotations, but older programs write Latin-1."""
    try:
        return mne.io.read_raw(file.path, verbose="warning", **channels)
    except Exception as error:
        if not isinstance(error.__cause__, UnicodeDecodeError):
            raise
    return mne.io.read_raw(file.path, verbose="warning", encoding="latin1", **channels)


def _header(file: File) -> Header:
    with open(file.path, "rb") as stream:
        fixed = stream.read(256).decode("latin1").replace("\0", " ")
        number = int(fixed[252:256])
        fields = stream.read(256 * number).decode("latin1").replace("\0", " ")
    labels = [fields[16 * index :][:16].strip() for index in range(number)]
    samples = [int(fields[216 * number + 8 * index :][:8]) for index in range(number)]
    return Header(
        start=int(fixed[184:192]),
        records=int(fixed[236:244]),
        seconds=float(fixed[244:252]) or 1,
        interrupted=fixed[192:197] in ("EDF+D", "BDF+D"),
        samples=list(zip(labels, samples, strict=True)),
        record_bytes=sum(samples) * (3 if file.suffix == ".bdf" else 2),
    )


def _has_gaps(file: File, header: Header, records: int) -> bool:
    """Whether the last record's own time stamp is later than the records before it explain."""
    times = []
    with open(file.path, "rb") as stream:
        for record in (0, records - 1):
            stream.seek(header.start + header.record_bytes * record)
            stamp = re.search(rb"\+([\d.]+)\x14\x14", stream.read(header.record_bytes))
            times += [float(stamp[1])] if stamp else []
    return len(times) < 2 or abs(times[1] - times[0] - header.seconds * (records - 1)) > 0.005
