"""Marker codes from annotations, a trigger channel or an events table, under one spelling."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

import numpy as np

from robopref.core.arrays import Floats, Ints
from robopref.core.errors import InputError, truncated_list
from robopref.study.recordings.account import counted
from robopref.study.recordings.names import ABOUT_MARKERS, holds_codes
from robopref.study.recordings.run import Marker, Run, TriggerLine

BIOSEMI_TRIGGER_BITS = 0xFFFF  # the bits above are the amplifier's status
LOWEST_BUTTON_BIT = 32


def code(text: str) -> str:
    """`S  4`, `S4`, `Stimulus/S  4`, `4.0` and a trigger of 4 are all the code `4`."""
    text = unicodedata.normalize("NFKC", text).strip()
    text = re.sub(r"^(stimulus|comment|event|marker)/|^response/(?=r)|\s+", "", text.casefold())
    if number := re.fullmatch(r"(?:s|(r))?0*([0-9]+)(?:[.,]0*)?", text):
        return (number[1] or "") + number[2]
    return text


def recorded_markers(run: Run, mask: int | None, wanted: Collection[str]) -> list[Marker]:
    """The annotations, and the pulses of the trigger channels at the recording's own rate.

    `wanted` are the codes that the settings give a meaning.
    """
    markers, lines = list(run.markers), {line.name: line for line in run.lines}
    kinds = zip(run.raw.ch_names, run.raw.get_channel_types(), strict=True)
    triggers = [
        name
        for name, kind in kinds
        if holds_codes(name) or (kind == "stim" and not ABOUT_MARKERS.search(name))
    ]
    # MNE's one-bit lines STI 001 and on repeat what its summary line already says.
    for name in [name for name in triggers if name in ("STI 014", "STI101")] or triggers:
        if name not in lines:
            levels = run.raw.get_data([run.raw.ch_names.index(name)])[0]
            lines[name] = TriggerLine(name, levels, run.rate)
    for line in lines.values():
        codes = as_levels(line.levels) & (mask or BIOSEMI_TRIGGER_BITS)
        buttons = 0 if mask else button_bits(codes, wanted)
        for part in (codes & ~buttons, codes & buttons):
            markers += [(sample / line.rate, str(value)) for sample, value in pulses(part)]
    return markers


def as_levels(line: Floats) -> Ints:
    """A trigger line as whole numbers that rest at zero.

    Some devices rest at -1, and BioSemi's upper inputs stay high while nothing is plugged in.
    """
    line = np.nan_to_num(line)
    factor = 1e6 if 0 < np.abs(line).max() < 0.1 else 1  # a reader took it for microvolts
    levels = np.rint(line * factor).astype(np.int64)
    if np.median(levels) == -1:
        levels[levels == -1] = 0
    return np.asarray(levels & ~(np.bitwise_and.reduce(levels) & ~0xFF))


def button_bits(levels: Ints, wanted: Collection[str]) -> int:
    """The high bits that pulse by themselves, and only now and then add to another code.

    A button on its own wire turns the code 4 into 132 when the two coincide. A design that really
    uses such sums names them in the settings, or has them about as often as the plain codes.
    """
    counts = Counter(levels[np.flatnonzero(np.diff(levels)) + 1].tolist())
    meant, bits = set(map(code, wanted)), 0
    for bit in (value for value in counts if value >= LOWEST_BUTTON_BIT and value.bit_count() == 1):
        sums = [value for value in counts if value & bit and value != bit]
        plain = sum(counts[value - bit] for value in sums)
        if not meant & set(map(str, sums)) and 0 < 2 * sum(map(counts.__getitem__, sums)) <= plain:
            bits |= bit
    return bits


def pulses(levels: Ints) -> Iterator[tuple[int, int]]:
    """The sample and code of each pulse on a trigger line.

    A pulse on top of another, such as a button's while a stimulus code is on, counts for its own
    bits. The one sample in which a port's bits have not all risen or fallen yet is passed over.
    """
    starts = np.r_[0, np.flatnonzero(np.diff(levels)) + 1]
    values = [int(levels[0]), *levels[starts].tolist(), 0]
    lengths = np.diff(starts, append=len(levels))
    riding = False
    for start, length, before, now, after in zip(
        starts, lengths, values, values[1:], values[2:], strict=False
    ):
        uncovered, riding = riding, bool(before) and now & before == before and after == before
        settling = length == 1 and (now & after == now or (now & before == now and not after))
        if start and now and not uncovered and not settling:
            yield int(start), now & ~before if riding else now


def meanings(kinds: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """The kind of each code that a section of the settings lists."""
    kind_of: dict[str, str] = {}
    for kind, codes in kinds.items():
        for text in codes:
            if kind_of.setdefault(code(text), kind) != kind:
                what = f"the code '{text}' is both {kind_of[code(text)]} and {kind}"
                raise InputError("study.yaml", what, "Give each code one meaning.")
    return kind_of


def select(markers: Iterable[Marker], kinds: Mapping[str, Sequence[str]]) -> list[Marker]:
    """The onset and kind of the markers whose code is listed, in time order.

    A marker that is recorded twice, as an annotation and as a pulse, counts once.
    """
    kind_of = meanings(kinds)
    chosen = [(onset, kind_of[code(text)]) for onset, text in markers if code(text) in kind_of]
    selected: list[Marker] = []
    for onset, kind in sorted(chosen, key=lambda marker: np.nan_to_num(marker[0], nan=np.inf)):
        if not (selected and kind == selected[-1][1] and onset - selected[-1][0] < 0.011):
            selected.append((onset, kind))
    return selected


def describe(markers: Iterable[Marker]) -> str:
    """The codes that a recording has and how often, for a message."""
    counts = Counter(text for _, text in markers).most_common()
    return truncated_list((counted(*found) for found in counts), 20) or "none"
