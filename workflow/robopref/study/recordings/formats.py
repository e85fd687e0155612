"""Opening a recording in any format, and refusing one that is only half there."""

import os
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import mne

from robopref.core.errors import InputError, unreadable_as
from robopref.core.ids import tidy
from robopref.study import limits
from robopref.study.files import File
from robopref.study.inventory import EPOCHS
from robopref.study.recordings.edf import read_edf
from robopref.study.recordings.eeglab import read_eeglab
from robopref.study.recordings.run import CUT_SHORT, RECOPY, Run, as_run
from robopref.study.recordings.selection import require_parts_read
from robopref.study.recordings.xdf import read_xdf

DAMAGE = re.compile(r"(?i)invalid tag|truncat|split raw file detected")
# These warnings concern what is handled here, or what is never used. Any other becomes a note.
HARMLESS = re.compile(
    r"(?i)naming conventions|number of records|boundary|(high|low) ?pass|filter|preload|date|"
    r"montage|coordinate|location|position|fiducial|digiti|head radius|patient|misc\b|"
    r"expanding outside"
)
SAMPLE_BYTES = {"short": 2, "int": 4, "single": 4}


def open_recording(file: File, beside: Sequence[File], stream: str | None) -> Run | Any:
    """A run that is not loaded yet, or MNE epochs. `beside` are the participant's other files."""
    file.size()
    with warnings.catch_warnings(record=True) as caught, unreadable_as(file.name, RECOPY):
        warnings.simplefilter("always")
        opened = _open(file, beside, stream)
    said = [tidy(str(w.message)) for w in caught if issubclass(w.category, RuntimeWarning)]
    if any(map(DAMAGE.search, said)):
        raise InputError(file.name, CUT_SHORT, RECOPY)
    if isinstance(opened, Run):
        channels = len(opened.raw.ch_names)
        limits.enforce(file.name, channels, limits.CHANNELS, "channels", "Export fewer.")
        if not opened.raw.n_times:
            raise InputError(file.name, "holds no samples", RECOPY)
        worrying = dict.fromkeys(text for text in said if not HARMLESS.search(text))
        opened.notes += [f'{file.name}: MNE warns "{text[:200]}"' for text in worrying]
    return opened


def _open(file: File, beside: Sequence[File], stream: str | None) -> Run | Any:
    match file.suffix:
        case ".xdf":
            return read_xdf(file, stream)
        case ".edf" | ".bdf":
            return read_edf(file)
        case ".set":
            return read_eeglab(file)
        case ".vhdr":
            return as_run(file.name, *_brainvision(file, beside))
    if EPOCHS.search(file.stem):
        return mne.read_epochs(file.path, verbose="warning")
    raw = mne.io.read_raw_fif(file.path, verbose="warning")
    require_parts_read(file, beside, raw.filenames)
    return as_run(file.name, raw, raw.annotations)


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
            raise InputError(data.name, CUT_SHORT, RECOPY)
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
