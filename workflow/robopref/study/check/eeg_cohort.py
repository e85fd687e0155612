"""Everyone's EEG together: who can be decoded, who needs the others, and whose signal is whose."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd

from robopref.core.errors import Findings, count, truncated_list
from robopref.core.ids import natural
from robopref.core.items import Items
from robopref.core.progress import progress
from robopref.eeg.folds import FOLDS
from robopref.eeg.labels import decodable, label, learns_from_others
from robopref.io.digest import digest, stamp
from robopref.io.store import Cached, rebuild
from robopref.study.check.recordings import Inspection, inspect_eeg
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
    found, seen, relevant = {}, {}, {name: settings[name] for name in EEG_SETTINGS}
    relevant["compare"] = {"within": settings["compare"]["within"]}
    for who, files in progress(inventory.eeg.items(), "participants"):
        key = digest({file.name: stamp(file.path) for file in files}, relevant)
        own: Inspection = rebuild(cached(key, partial(inspect_eeg, files, relevant)), Inspection)
        if own.problem:
            found[who] = ["EEG"]
            findings.failures.setdefault(who, []).append(own.problem)
        else:
            found[who] = [f"EEG ({own.found}, {count(len(own.comparisons), 'comparison')})"]
            seen[who] = own
    _give_accounts(seen, findings)
    findings.doubts += _doubts(seen, settings["eeg"]["task"])
    if stimuli is not None:
        labelled = {who: label(own.comparisons, who, stimuli) for who, own in seen.items()}
        findings.notes += _short_of_labels(labelled, settings["decoding"]["pool"])
    none = pd.DataFrame(columns=["participant", "block", "better", "worse", "place"])
    tables = (own.comparisons.assign(participant=who) for who, own in seen.items())
    return found, pd.concat([none, *(table[table["better"] != ""] for table in tables)])


def _give_accounts(seen: Mapping[str, Inspection], findings: Findings) -> None:
    """What is alike for several people is said once."""
    understood, channels = defaultdict(list), defaultdict(list)
    for who, own in seen.items():
        findings.notes += [f"{note}." for note in own.account.notes]
        findings.doubts += [f"{doubt}." for doubt in own.account.doubts]
        for line in own.account.understood:
            understood[line].append(who)
        reasons = defaultdict(list)
        for name in sorted(own.unused, key=natural):
            reasons[own.unused[name]].append(name)
        if unused := [f"{truncated_list(names, 12)} ({why})" for why, names in reasons.items()]:
            channels[f"channels not used for decoding: {'; '.join(unused)}"].append(who)
    findings.understood += [f"{_named(people)}: {line}." for line, people in understood.items()]
    findings.notes += [f"{_named(people)}: {line}." for line, people in channels.items()]


def _doubts(seen: Mapping[str, Inspection], wanted_tasks: Sequence[str]) -> Iterator[str]:
    owners, tasks = defaultdict(list), defaultdict(list)
    for who, own in seen.items():
        for identity, name in own.identities.items():
            owners[identity].append(name)
        for task in own.account.tasks:
            tasks[task].append(who)
    for names in (names for names in owners.values() if len(names) > 1):
        yield f"{truncated_list(names)} hold the same signal, but belong to different participants."
    if len(tasks) > 1 and not wanted_tasks:
        whose = "; ".join(f"{task}: {truncated_list(people)}" for task, people in tasks.items())
        yield f"People did different tasks ({whose}). Name those to analyse in eeg.task."


def _named(people: Sequence[str]) -> str:
    return f"Participant{'s' * (len(people) > 1)} {truncated_list(people, 6)}"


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
