"""Lab Streaming Layer: markers out, and EEG in."""

import threading
from typing import Any

import numpy as np
import pylsl

from robopref.collect.buffer import Buffer
from robopref.core.errors import InputError, truncated_list
from robopref.study.recordings.xdf import DEFAULT_VOLTS, VOLTS

SEARCH_S, PATIENCE_S = 2, 10
clock = pylsl.local_clock


class Markers:
    """The stream `robopref`. A recorder finds it again by its source after a restart."""

    def __init__(self, source: str) -> None:
        info = pylsl.StreamInfo("robopref", "Markers", 1, pylsl.IRREGULAR_RATE, "string", source)
        self._outlet = pylsl.StreamOutlet(info)

    def send(self, text: str, at: float) -> None:
        """Send a marker, stamped with the time of its event and not with that of sending."""
        self._outlet.push_sample([text], at)

    def is_recorded(self) -> bool:
        """Whether any program receives the stream."""
        return bool(self._outlet.have_consumers())


def receive(name: str | None) -> Buffer:
    """A buffer that fills from now on, from the stream of that name or else the only EEG stream."""
    streams = [info for info in pylsl.resolve_streams(SEARCH_S) if info.nominal_srate()]
    wanted = (name or "EEG").casefold()
    found = [s for s in streams if (s.name() if name else s.type()).casefold() == wanted]
    if len(found) != 1:
        listed = truncated_list(f"'{info.name()}'" for info in streams) or "none"
        what = f"has {len(found)} streams with the {'name' if name else 'type'} '{name or 'EEG'}'"
        cure = f"Start the amplifier's stream, or name it in eeg.stream; the streams are {listed}."
        raise InputError("Lab Streaming Layer", what, cure)
    inlet = pylsl.StreamInlet(found[0], processing_flags=pylsl.proc_clocksync)
    info = inlet.info(PATIENCE_S)
    blank = [None] * info.channel_count()
    labels, units = info.get_channel_labels() or blank, info.get_channel_units() or blank
    names = [label or f"Ch{number}" for number, label in enumerate(labels, 1)]
    volts = np.array([VOLTS.get((unit or "").casefold(), DEFAULT_VOLTS) for unit in units])
    buffer = Buffer(names, info.nominal_srate())
    threading.Thread(target=_fill, args=(buffer, inlet, volts), daemon=True).start()
    return buffer


def _fill(buffer: Buffer, inlet: Any, volts: Any) -> None:
    while True:
        try:
            samples, stamps = inlet.pull_chunk(0.03, int(buffer.rate))
        except pylsl.util.TimeoutError:  # of the clocks' comparison, while the sender is away
            continue
        except pylsl.util.LostError:  # for good; the experimenter's page shows a stalled stream
            return
        if stamps:
            buffer.add((np.array(samples) * volts).T, np.array(stamps))
