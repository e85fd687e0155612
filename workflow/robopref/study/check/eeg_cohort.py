"""Everyone's EEG together: who can be decoded, who needs the others, and whose signal is whose."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import pandas as pd

from robopref.core.errors import Findings, count, truncated_list
from robopref.core.items import Items
from robopref.core.progress import progress
from robopref.eeg.folds import FOLDS
from robopref.eeg.labels import decodable, label, learns_from_others
from robopref.io.digest import digest, stamp
from robopref.io.store import Cached
from robopref.study.check.recordings import inspect_eeg
from robopref.study.inventory import Inventory

EEG_SETTINGS = ("eeg", "events", "trials")


def inspect_everyone(
    inventory: Inventory,
    settings: Mapping[str, Any],
    stimuli: Items | None,
    findings: Findings,
    cached: Cached,
) -> tuple[dict[str, list[str]], pd.DataFrame]:
    """What each participant's EEG holds, and the pairs of items that it is about."""
    found, tables, owners = {}, [], defaultdict(list)
    labelled: dict[str, pd.DataFrame] = {}
    relevant = {name: settings[name] for name in EEG_SETTINGS}
    for who, files in progress(inventory.eeg.items(), "participants"):
        key = digest({file.name: stamp(file.path) for file in files}, relevant)
        seen = cached(key, partial(inspect_eeg, files, relevant))
        if "problem" in seen:
            found[who] = ["EEG"]
            findings.failures.setdefault(who, []).append(seen["problem"])
            continue
        table = seen["comparisons"]
        found[who] = [f"EEG ({seen['found']}, {count(len(table), 'comparison')})"]
        findings.notes += [f"{note}." for note in seen["notes"]]
        if seen["unused"]:
            unused = truncated_list(
                (f"{name} ({why})" for name, why in sorted(seen["unused"].items())), 20
            )
            findings.notes.append(f"Participant {who}: channels not used for decoding: {unused}.")
        for identity, name in seen["identities"].items():
            owners[identity].append(name)
        if stimuli is not None:
            labelled[who] = label(table, who, stimuli)
        tables.append(table[table["better"] != ""].assign(participant=who))
    findings.notes += _short_of_labels(labelled, settings["decoding"]["pool"])
    findings.notes += [
        f"{truncated_list(names)} hold the same signal, "
        "though they belong to different participants."
        for names in owners.values()
        if len(names) > 1
    ]
    columns = ["participant", "block", "better", "worse", "place"]
    return found, pd.concat([pd.DataFrame(columns=columns), *(table[columns] for table in tables)])


def _short_of_labels(labelled: Mapping[str, pd.DataFrame], pooling: bool) -> Iterator[str]:
    """A note on everyone whose own labels cannot train a decoder."""
    kinds = {who: decodable(table) for who, table in labelled.items()}
    sources = sum("statement" in own for own in kinds.values())
    for who, table in labelled.items():
        if "statement" in kinds[who] or (kinds[who] and not table["has_statement"].any()):
            continue
        known, lack = table["label"][table["fold"] > 0], "has no button presses and no target"
        if table["label"].notna().any():
            lack = (
                f"has {known.eq(1).sum()} agree and {known.eq(0).sum()} disagree trials with a "
                f"window, too few or too bunched in time for {FOLDS} chronological folds"
            )
        if learns_from_others(table, sources, pooling):
            yield f"Participant {who} {lack}, and is decoded from the others."
        else:
            yield (
                f"Participant {who} {lack}, and is not decoded; their other data is kept. Check "
                "the marker codes, the buttons and the targets in stimuli/blocks.csv."
            )
