"""What the experimenter sees: who is how far, and how the EEG is doing."""

import time
from collections.abc import Mapping
from typing import Any

from robopref.collect.eeg import Eeg
from robopref.collect.experiment import Experiment
from robopref.collect.visit import Visit
from robopref.core.errors import InputError, truncated_list
from robopref.core.ids import natural

STAGES = {"consent": "not begun", "comparison": "comparing"}


def overview(experiment: Experiment, links: Mapping[Visit, str], eeg: Eeg | None) -> dict[str, Any]:
    """The rows of the experimenter's table, with the `warnings` and the `notes` above it."""
    warnings, notes, people = cautions(experiment), [], []
    for visit, link in links.items():
        try:
            progress = visit.progress()
        except InputError as problem:
            warnings.append(str(problem))
            continue
        idle = None if visit.last_seen is None else time.monotonic() - visit.last_seen
        people.append(
            {
                "participant": visit.participant,
                "link": link,
                "stage": STAGES.get(progress.stage, progress.stage),
                "done": progress.done,
                "total": len(progress.plan),
                "idle_s": idle,
            }
        )
        if eeg and eeg.loop and progress.answers:
            block = progress.answers[-1]["block"]
            _, best = visit.ranked(progress, block)
            notes.append(f"The best item so far in block '{block}' is '{best}'.")
    if eeg:
        if obstacle := eeg.obstacle():
            warnings.append(f"{obstacle} The participant's page waits.")
        if eeg.is_recorded():
            notes.append("A program is receiving the markers.")
        if eeg.loop:
            warnings += eeg.loop.warnings()
            notes.append(eeg.loop.summary())
    return {"warnings": warnings, "notes": notes, "people": people}


def cautions(experiment: Experiment) -> list[str]:
    """What the experimenter should know before the first person begins."""
    found = []
    if not experiment.settings["collect"]["consent"]:
        found.append("Nobody is asked for consent: put your text into collect.consent.")
    if taken := sorted(experiment.taken & experiment.schedule.keys(), key=natural):
        found.append(
            f"No link is given for {truncated_list(taken)}, as other files in responses/ "
            "already use the name. Raise design.participants for more links."
        )
    return found
