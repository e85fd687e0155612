"""Reading everything that is light, and gathering every problem at once."""

from collections.abc import Iterable, Mapping
from typing import Any

from robopref.core.errors import Findings, truncated_list
from robopref.core.ids import normalise_id
from robopref.core.items import Items
from robopref.io.store import Cached
from robopref.study.answer_files import read_answer_files
from robopref.study.check.agreement import (
    check_items,
    check_space,
    mentions_of,
    spellings,
)
from robopref.study.check.people import settle_exclusions, take_people
from robopref.study.checked import CheckedStudy
from robopref.study.factors import check_conditions
from robopref.study.files import File, by_stem
from robopref.study.inventory import Inventory
from robopref.study.participants import read_participants
from robopref.study.stimuli import StimulusFiles, read_stimuli
from robopref.trajectories.measure import measure

Settings = Mapping[str, Any]


def check_study(inventory: Inventory, settings: Settings, cached: Cached) -> CheckedStudy:
    """Read the study. `cached` spares the recordings and videos that were inspected before."""
    findings = Findings()
    files = inventory.files("blocks", "features", "trajectories", "scenes")
    read = read_stimuli(files, findings, settings["trajectories"])
    clips = by_stem(inventory.parts["videos"], findings)
    if clips or settings["video"]["clips"]:
        _measure_clips(clips.values(), settings, findings, cached)
    stimuli_are_sound, about_stimuli = not findings.blockers, len(findings.doubts)
    between = settings["compare"]["between"]
    register = read_participants(inventory.parts["participants"], between, findings)
    answers, ratings, attention = read_answer_files(inventory, settings, findings)
    study = CheckedStudy(findings, answers, ratings, read.candidates(), attention=attention)
    study.excluded, study.covariates = register.excluded, register.covariates
    study.screened = settings["screening"]["exclude"]

    stimuli = measure(read, features=False)[0]
    sound = stimuli if stimuli_are_sound else None
    shown = None
    if inventory.eeg:
        from robopref.study.check.eeg_cohort import inspect_everyone

        study.found, shown = inspect_everyone(inventory, settings, sound, findings, cached)
    mentions = mentions_of(read.blocks, answers, shown)
    mentions = mentions[~mentions["participant"].isin(register.excluded)]
    described = {"video": list(clips)} | read.described()
    if stimuli_are_sound:  # else a file that could not be read would also be called missing
        check_items(mentions, described, findings)
        _check_targets(study, read, stimuli)
    study.items = spellings(*described.values(), read.blocks["item"], mentions["item"])
    study.blocks = spellings(read.blocks["block"], mentions["block"])
    take_people(study, {who: own[0].name for who, own in inventory.eeg.items()}, read.blocks)
    settle_exclusions(study, register)

    study.has = {part: bool(files) for part, files in inventory.parts.items()}
    study.has |= {"eeg": bool(inventory.eeg), "targets": bool(stimuli.targets)}
    study.has["questionnaires"] |= bool(len(ratings))
    study.has["preferences"] = bool(len(answers) or (shown is not None and len(shown)))
    check_space(settings["group"]["space"], study.has, findings)
    if not (findings.failures and study.has["eeg"]):  # else a factor may be in an unread log
        tables = [answers] if shown is None else [answers, shown]
        check_conditions(tables, settings["compare"]["within"], findings)
    if inventory.unused:
        names = truncated_list(file.name for file in inventory.unused)
        findings.notes.append(
            f"Not used, as no part of a study has such a name or format: {names}."
        )
    kept = answers["p_a"].notna() & ~answers["participant"].isin(register.excluded)
    study.answers = answers[kept].drop(columns=["file", "line"])
    if not study.found:  # every row of the answers, if there are any, was left out
        findings.blockers += findings.doubts[about_stimuli:]
    return study


def _measure_clips(
    files: Iterable[File], settings: Settings, findings: Findings, cached: Cached
) -> None:
    from robopref.study.clips import cut_clips  # PyAV and MNE load only for studies that need them

    with findings.collecting():
        for clip in cut_clips(files, settings["video"]["clips"]):
            with findings.collecting():
                cached(clip.key, clip.measure)


def _check_targets(study: CheckedStudy, read: StimulusFiles, stimuli: Items) -> None:
    targets = read.blocks.loc[read.blocks["role"] == "target", "item"]
    measurable = stimuli.paths.keys() | stimuli.features.keys()
    if unmeasured := sorted({item for item in targets if normalise_id(item) not in measurable}):
        study.findings.notes.append(
            f"No distance can be measured to the targets {truncated_list(unmeasured)}: add their "
            "trajectories, or rows in stimuli/features.csv."
        )
