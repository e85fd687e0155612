"""Everyone's EEG together: who can be decoded, who needs the others, and whose signal is whose."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd

from robopref.core.errors import Findings, count, truncated_list
from robopref.core.items import Items
from robopref.core.progress import progress
from robopref.eeg.labels import decodable, label, require_source_participants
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
    kinds: dict[str, list[str]] = {}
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
            with findings.collecting(who):
                kinds[who] = decodable(label(table, who, stimuli), f"participant {who}")
        tables.append(table[table["better"] != ""].assign(participant=who))
    sources = sum("statement" in own for own in kinds.values())
    for who in [who for who, own in kinds.items() if not own]:
        with findings.collecting(who):
            require_source_participants(who, sources, settings["decoding"]["pool"])
            findings.notes.append(
                f"Participant {who} has no labels, and is decoded from the others."
            )
    findings.notes += [
        f"{truncated_list(names)} hold the same signal, "
        "though they belong to different participants."
        for names in owners.values()
        if len(names) > 1
    ]
    columns = ["participant", "block", "better", "worse", "place"]
    return found, pd.concat([pd.DataFrame(columns=columns), *(table[columns] for table in tables)])
