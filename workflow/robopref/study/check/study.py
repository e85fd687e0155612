"""Reading everything that is light, and gathering every problem at once."""

from collections.abc import Mapping
from typing import Any

from robopref.core.errors import Findings, count, suggest, truncated_list
from robopref.core.ids import ANONYMOUS, natural, normalise_id
from robopref.core.items import Items
from robopref.io.store import Cached
from robopref.study.answer_files import read_answer_files
from robopref.study.check.agreement import (
    check_items,
    check_people,
    check_space,
    mentions_of,
    spellings,
)
from robopref.study.check.eeg_cohort import inspect_everyone
from robopref.study.checked import CheckedStudy
from robopref.study.clips import cut_clips
from robopref.study.files import by_stem
from robopref.study.inventory import Inventory
from robopref.study.stimuli import StimulusFiles, read_stimuli
from robopref.trajectories.measure import measure

Settings = Mapping[str, Any]


def check_study(inventory: Inventory, settings: Settings, cached: Cached) -> CheckedStudy:
    """Read the study. `recall` spares the recordings and videos that were inspected before."""
    findings = Findings()
    files = inventory.files("blocks", "features", "trajectories", "scenes")
    read = read_stimuli(files, findings, settings["trajectories"])
    clips = by_stem(inventory.parts["videos"], findings)
    with findings.collecting():
        for clip in cut_clips(clips.values(), settings["video"]["clips"]):
            with findings.collecting():
                cached(clip.key, clip.measure)
    stimuli_are_sound = not findings.blockers
    answers, ratings = read_answer_files(inventory, settings, findings)
    study = CheckedStudy(findings, answers, ratings, read.candidates())

    stimuli = measure(read, features=False)[0]
    sound = stimuli if stimuli_are_sound else None
    study.found, shown = inspect_everyone(inventory, settings, sound, findings, cached)
    mentions = mentions_of(read.blocks, answers, shown)
    described = {"video": list(clips)} | read.described()
    if stimuli_are_sound:  # else a file that could not be read would also be called missing
        check_items(mentions, described, findings)
        _check_targets(study, read, stimuli)
    study.items = spellings(*described.values(), read.blocks["item"], mentions["item"])
    study.blocks = spellings(read.blocks["block"], mentions["block"])
    _take_people(study, inventory, read)

    study.has = {part: bool(files) for part, files in inventory.parts.items()}
    study.has |= {"eeg": bool(inventory.eeg), "targets": bool(stimuli.targets)}
    study.has["questionnaires"] |= bool(len(ratings))
    study.has["preferences"] = bool(len(answers) or len(shown))
    check_space(settings["group"]["space"], study.has, findings)
    if inventory.unused:
        names = truncated_list(file.name for file in inventory.unused)
        findings.notes.append(
            f"Not used, as no part of a study has such a name or format: {names}."
        )
    study.answers = answers.dropna(subset="p_a").drop(columns=["file", "line"])
    return study


def _take_people(study: CheckedStudy, inventory: Inventory, read: StimulusFiles) -> None:
    places = {who: files[0].name for who, files in inventory.eeg.items()}
    tally = study.answers.groupby("participant", sort=False).agg(
        file=("file", "first"), asked=("p_a", "size"), answered=("p_a", "count")
    )
    for who, file, asked, answered in tally.itertuples():
        skipped = f" ({asked - answered} left blank)" if asked > answered else ""
        study.found.setdefault(who, []).append(count(answered, "answer") + skipped)
        places.setdefault(who, file)
    for who in study.ratings["participant"].unique():
        study.found.setdefault(who, []).append("questionnaire")
        places.setdefault(who, "questionnaires/")
    places.pop(ANONYMOUS, None)
    known = list(places)
    for who, file in read.blocks.groupby("participant")["file"].first().items():
        if who and places.setdefault(who, file) == file:
            hint = suggest(who, known)
            study.findings.notes.append(f"{file} names '{who}', who has no data. {hint}".strip())
    check_people(places, study.findings)
    everyone = sorted(study.found.keys() | study.findings.failures.keys(), key=natural)
    study.found = {who: study.found.get(who, []) for who in everyone}


def _check_targets(study: CheckedStudy, read: StimulusFiles, stimuli: Items) -> None:
    targets = read.blocks.loc[read.blocks["role"] == "target", "item"]
    measurable = stimuli.paths.keys() | stimuli.features.keys()
    if unmeasured := sorted({item for item in targets if normalise_id(item) not in measurable}):
        study.findings.notes.append(
            f"No distance can be measured to the targets {truncated_list(unmeasured)}: add their "
            "trajectories, or rows in stimuli/features.csv."
        )
