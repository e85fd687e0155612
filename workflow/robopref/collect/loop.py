"""The closed loop: decoding each statement from the EEG stream, and watching that stream."""

from collections.abc import Callable

import mne
import numpy as np

from robopref.collect.buffer import Buffer, Stretch
from robopref.core.arrays import Bools
from robopref.core.errors import InputError, count, truncated_list
from robopref.eeg.filtering import window_operator
from robopref.eeg.repair.model import is_dead, is_flat
from robopref.eeg.saved import Decoder
from robopref.study.recordings.names import standard_name

MOST_AHEAD_S = 4.0  # past the end of a window; the default filter reaches 3.3 s
BEFORE_S = 1.0  # of unbroken EEG that a statement needs before it
STALLED_S = 1.0
PIECE_S = 0.5  # a channel is dead if it is flat for this long
NOISY = 8  # times the median channel's amplitude


def load_decoder(path: str) -> Decoder:
    """A saved decoder, provided that it can decode statements from a stream."""
    decoder = Decoder.load(path)
    if decoder.model.band_hz is None or decoder.model.statement is None:
        what = "was not trained on the statements of a continuous recording"
        raise InputError(path, what, "Record a session with --eeg, and use its decoder.")
    return decoder


class Loop:
    """`history` holds each statement's `p_agree` or, if it has none, the reason."""

    def __init__(self, decoder: Decoder, buffer: Buffer, clock: Callable[[], float]) -> None:
        self.decoder, self.buffer, self.clock = decoder, buffer, clock
        self.history: list[float | str] = []
        self.channels = np.array(decoder.model.channels)
        streamed = [standard_name(name) for name in buffer.channels]
        if missing := [name for name in self.channels if name not in streamed]:
            cure = (
                f"It has {truncated_list(streamed)}. Stream the channels that trained the decoder."
            )
            raise InputError("The EEG stream", f"lacks {truncated_list(missing)}", cure)
        self._picks = [streamed.index(name) for name in self.channels]
        self._info = mne.create_info(decoder.model.channels, buffer.rate, "eeg")
        # The filter is zero-phase, so a window depends on later samples. Waiting for all of them
        # gives the very probability that the whole recording will give.
        end, band = decoder.model.window_s[1], decoder.model.band_hz or []
        matrix, offset = window_operator(buffer.rate, band, np.array([end]))
        self.needed_s = min((offset + len(matrix)) / buffer.rate, end + MOST_AHEAD_S)

    def decode(self, onset: float) -> float | None:
        """`p_agree` for the statement shown at `onset`, as soon as its EEG is in.

        It is None if that EEG never comes, has a gap, or is beyond repair.
        """
        until = onset + self.needed_s
        self.buffer.wait_for(until, until + STALLED_S - self.clock())
        stretch = self.buffer.stretch(until)
        if not stretch or stretch.times[0] > onset - BEFORE_S or stretch.times[-1] < until - 0.1:
            self.history.append("The EEG stream stalled or lost samples.")
        else:
            try:
                p_agree = self._predict(stretch, onset)
                self.history.append("Its EEG was beyond repair." if p_agree == 0.5 else p_agree)
            except InputError as problem:
                self.history.append(str(problem))
        return None if isinstance(outcome := self.history[-1], str) else outcome

    def obstacle(self) -> str:
        """Why no statement could be decoded now, or ""."""
        if self.clock() - self.buffer.newest > STALLED_S:
            return "The EEG stream has stalled."
        stretch = self.buffer.stretch(self.buffer.newest)
        if not stretch or np.ptp(stretch.times) < BEFORE_S + self.needed_s:
            return "The EEG stream has only just begun, or is losing samples."
        try:  # the decoder refuses a wrong unit, and more dead channels than it can rebuild
            self._predict(stretch, stretch.times[-1] - self.needed_s)
        except InputError as problem:
            return str(problem)
        return ""

    def warnings(self) -> list[str]:
        """What else the experimenter should see to."""
        found = []
        if stretch := self.buffer.stretch(self.buffer.newest):
            dead = self._dead(stretch, 2 * PIECE_S)
            last = stretch.volts[self._picks, -round(self.buffer.rate) :]
            microvolts = np.nan_to_num(last * 1e6 * self.decoder.model.scale, posinf=0, neginf=0)
            if repair := self.decoder.model.repair:  # it knows a channel that only hisses
                dead |= is_dead(microvolts, repair.covariance)
            sizes = np.diff(microvolts).std(axis=1)
            noisy = ~dead & (sizes > NOISY * np.median(sizes))
            for state, which in (("Dead", dead), ("Noisy", noisy)):
                names = truncated_list(self.channels[which], 16)
                found += [f"{state} channels: {names}."] if names else []
        if self.history and isinstance(reason := self.history[-1], str):
            found.append(f"The last statement was not decoded, and is shown again. {reason}")
        return found

    def summary(self) -> str:
        """The session so far, in a sentence or two."""
        decoded = [outcome for outcome in self.history if not isinstance(outcome, str)]
        text = f"Decoded {len(decoded)} of {count(len(self.history), 'statement')}."
        if not decoded:
            return text
        return f"{text} The probability that the person agreed with the last is {decoded[-1]:.2f}."

    def _predict(self, stretch: Stretch, onset: float) -> float:
        volts = np.nan_to_num(stretch.volts[self._picks], posinf=0, neginf=0)
        raw = mne.io.RawArray(volts, self._info.copy(), verbose="error")
        raw.info["bads"] = self.channels[self._dead(stretch, BEFORE_S + self.needed_s)].tolist()
        return float(self.decoder.predict(raw, [np.interp(onset, stretch.times, raw.times)])[0])

    def _dead(self, stretch: Stretch, last_s: float) -> Bools:
        """The channels that were flat, or gave no numbers, at some time in the last seconds."""
        size = round(PIECE_S * self.buffer.rate)
        recent = stretch.volts[self._picks, -round(last_s * self.buffer.rate) :]
        pieces = np.lib.stride_tricks.sliding_window_view(recent, size, axis=1)[:, :: -size // 2]
        flat = is_flat(pieces * 1e6 * self.decoder.model.scale).any(axis=1)
        return np.asarray(flat | ~np.isfinite(recent).all(axis=1))
