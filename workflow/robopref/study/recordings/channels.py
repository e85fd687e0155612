"""Which channels are EEG, under one spelling of their names."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from robopref.core.errors import InputError, suggest, truncated_list
from robopref.core.ids import natural
from robopref.study.files import File
from robopref.study.recordings.names import SITE, standard_name
from robopref.study.table_files import read_table

NOT_EEG, MARKED_BAD, UNKNOWN_SITE = "not EEG", "marked bad", "not a 10-05 site"
EYE = "an eye channel"
NEAR_THE_EYES = ("Fp1", "Fp2", "Fpz", "AF7", "AF8")

TRIGGER = re.compile(r"(?i)^(STI\b|STI\d|status|trig|trg|stim|marker|mkr|event)")
EYE_SIGNAL = re.compile(r"(?i)EOG|^[VH]EO|^[LSI]O[12]$")
OTHER_SIGNAL = re.compile(
    r"(?i)E[OCKM]G|^(EXG|ERG|AUX|BIP|ACC|GYR|MAG|GSR|EDA|RESP|TEMP|PPG|PLET|SpO2|PULSE|PHOTO|AUDIO"
    r"|COUNTER|BATTERY|TIME|PACKET|SAMPLE|[XYZ]_?DIR|[XYZ]$)|\bAUX\b|EYE"
)


def sort_channels(
    place: str, info: Any, sidecar: File | None, excluded: Collection[str]
) -> tuple[dict[str, int], dict[str, str]]:
    """The EEG and eye channels (standard name: index), and all but the EEG (name: reason).

    Files often type every channel as EEG, so names are judged too. Where most channels are 10-05
    sites, a channel that is not one is taken for something else, such as an eye electrode.
    """
    names = [standard_name(name) for name in info.ch_names]
    unused = dict.fromkeys(set(names) & set(map(standard_name, excluded)), "excluded by a setting")
    unused |= {standard_name(name): MARKED_BAD for name in info["bads"]}
    unused |= _sidecar_verdicts(sidecar, names) if sidecar else {}
    ruled_out = {name for name, why in unused.items() if why != NOT_EEG}
    for name, kind in zip(names, info.get_channel_types(), strict=True):
        if kind != "eeg" or TRIGGER.search(name) or OTHER_SIGNAL.search(name):
            unused.setdefault(name, NOT_EEG)
        if (kind == "eog" or EYE_SIGNAL.search(name)) and name not in ruled_out:
            unused[name] = EYE
    eeg = [name for name in names if unused.get(name) not in (NOT_EEG, EYE)]
    if sum(bool(SITE.fullmatch(name)) for name in eeg) > 0.6 * len(eeg):
        unused |= {name: UNKNOWN_SITE for name in eeg if not SITE.fullmatch(name)}
    usable = sorted((name for name in names if name not in unused), key=natural)
    if twice := sorted({name for name in usable if usable.count(name) > 1}):
        raise InputError(
            place, f"has two channels called {truncated_list(twice)}", "Rename one of them."
        )
    if not usable:
        what = f"has no usable EEG channel among {truncated_list(info.ch_names)}"
        raise InputError(place, what, "Check the channels' names, types and bad marks.")
    eyes = sorted(name for name in names if unused.get(name) == EYE)
    return {name: names.index(name) for name in usable + eyes}, unused


def _sidecar_verdicts(sidecar: File, names: Sequence[str]) -> dict[str, str]:
    """What a BIDS channels.tsv rules out. Its rows are matched by name, never by order."""
    table = read_table(sidecar, "name")
    verdicts = {}
    for row, typed in enumerate(table["name"]):
        name = standard_name(typed)
        kind, is_bad = (
            table.get("type")[row].casefold(),
            table.get("status")[row].casefold() == "bad",
        )
        is_eeg = kind in ("eeg", "n/a", "")
        if name not in names and is_eeg:
            cure = f"{suggest(typed, names)}Make the two agree."
            raise InputError(table.place(row), f"the recording has no channel '{typed}'", cure)
        if name in names and (is_bad or not is_eeg):
            verdicts[name] = MARKED_BAD if is_bad else EYE if "eog" in kind else NOT_EEG
    return verdicts
