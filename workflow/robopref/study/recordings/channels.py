"""Which channels are EEG."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from robopref.core.errors import InputError, count, suggest, truncated_list
from robopref.core.ids import natural
from robopref.study.files import File
from robopref.study.recordings.names import EYE_SIGNAL, may_be_eeg, on_sites, standard_name
from robopref.study.recordings.trials import word
from robopref.study.table_files import read_table
from robopref.study.tables import is_blank

EEG, NOT_EEG, EYE, MARKED_BAD = "", "not EEG", "an eye channel", "marked bad"
NEAR_THE_EYES = ("Fp1", "Fp2", "Fpz", "AF7", "AF8")

Sorted = tuple[dict[str, int], dict[str, str]]  # EEG and eyes: index; all but the EEG: reason


@dataclass(frozen=True)
class Montage:
    """The channels that are usable in every run of a participant, and why the others are not."""

    channels: list[str]
    eyes: list[str]
    unused: dict[str, str]


def sort_channels(
    place: str, info: Any, sidecar: File | None, eeg: Mapping[str, Any], apart: Mapping[str, str]
) -> Sorted:
    """One recording's channels by their standard names. Those `apart` are not in `info`.

    Files often type every channel as EEG, so names are judged too. Where most channels are 10-05
    sites, a channel that is not one is taken for something else, such as an eye electrode.
    """
    names = [standard_name(name) for name in info.ch_names]
    roles = dict(zip(names, map(_role, names, info.get_channel_types()), strict=True))
    listed = _sidecar_roles(sidecar, [*names, *apart]) if sidecar else {}
    roles |= {name: role for name, role in listed.items() if role and roles.get(name) != EYE}
    candidates = [name for name in names if roles[name] not in (NOT_EEG, EYE)]
    if len(sited := on_sites(candidates)) > 0.6 * len(candidates):
        roles |= {name: "not a 10-05 site" for name in candidates if name not in sited}
    roles |= {name: EEG for name in map(standard_name, eeg["reference"]) if name in roles}
    roles |= {name: MARKED_BAD for name, role in listed.items() if role == MARKED_BAD}
    roles |= {standard_name(name): MARKED_BAD for name in info["bads"]}
    excluded = set(names) & set(map(standard_name, eeg["exclude_channels"]))
    roles |= dict.fromkeys(excluded, "excluded by a setting") | dict(apart)

    usable = sorted((name for name in names if roles[name] == EEG), key=natural)
    if twice := sorted({name for name in usable if usable.count(name) > 1}):
        what = f"has two channels called {truncated_list(twice)}"
        raise InputError(place, what, "Rename one of them.")
    if not usable:
        what = f"has no usable EEG channel among {truncated_list(info.ch_names)}"
        raise InputError(place, what, "Check the channels' names, types and bad marks.")
    eyes = sorted(name for name in names if roles[name] == EYE)
    unused = {name: role for name, role in roles.items() if role != EEG}
    return {name: names.index(name) for name in usable + eyes}, unused


def shared_channels(runs: Mapping[str, Sorted]) -> Montage:
    """A channel that is bad in, or absent from, any run is dropped from all."""
    picks, reasons = zip(*runs.values(), strict=True)
    shared = [name for name in picks[0] if all(name in own for own in picks)]
    eyes = [name for name in shared if any(name in own for own in reasons)]
    channels = [name for name in shared if name not in eyes]
    if len(channels) < max(len(own.keys() - unused.keys()) for own, unused in runs.values()) / 2:
        what = f"have only {count(len(channels), 'good EEG channel')} in common"
        raise InputError(truncated_list(runs), what, "Check their names and bad marks.")
    unused = {name: "not in every run" for own in picks for name in own if name not in channels}
    return Montage(channels, eyes, unused | {n: why for own in reasons for n, why in own.items()})


def _role(name: str, kind: str) -> str:
    if kind == "eog" or EYE_SIGNAL.search(name):
        return EYE
    return EEG if kind == "eeg" and may_be_eeg(name) else NOT_EEG


def _sidecar_roles(sidecar: File, names: Collection[str]) -> dict[str, str]:
    """What a BIDS channels.tsv says. Its rows are matched by name, never by order."""
    table, roles = read_table(sidecar, "name"), {}
    unlisted = set(names) - set(map(standard_name, table["name"]))
    cells = zip(table["name"], table.get("type"), table.get("status"), strict=True)
    for row, (typed, kind, status) in enumerate(cells):
        role = EEG if is_blank(kind) or word(kind) == "eeg" else NOT_EEG
        if not is_blank(status) and word(status) not in ("good", "bad"):
            raise InputError(
                table.place(row), f"the status is '{status}'", "Write good, bad or n/a."
            )
        if (name := standard_name(typed)) in names:
            roles[name] = (
                MARKED_BAD if word(status) == "bad" else EYE if "eog" in word(kind) else role
            )
        elif role == EEG or ("eog" in word(kind) and unlisted):
            cure = f"{suggest(typed, names)}Make the two agree."
            raise InputError(table.place(row), f"the recording has no channel '{typed}'", cure)
    return roles
