"""Reading everything that is light, and gathering every problem at once."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from robopref.check.agreement import check_items, check_people, spellings
from robopref.check.eeg_cohort import inspect_everyone
from robopref.names import ANONYMOUS, fold, natural
from robopref.problems import Findings, Problem, count, some, suggest
from robopref.ranking.measure import measure
from robopref.stimuli import Stimuli
from robopref.store import Recall
from robopref.study.answer_files import read_answer_files
from robopref.study.clips import cut_clips
from robopref.study.files import by_stem
from robopref.study.inventory import Inventory
from robopref.study.stimuli import StimulusFiles, read_stimuli

Settings = Mapping[str, Any]
MENTION = ["participant", "block", "item", "role", "place"]


@dataclass
class Stock:
    """What a study holds, under one spelling of every name."""

    findings: Findings
    answers: pd.DataFrame  # participant, block, item_a, item_b, p_a; unanswered ones are left out
    ratings: pd.DataFrame
    listed: pd.DataFrame  # block, item: the candidates in blocks.csv
    found: dict[str, list[str]] = field(default_factory=dict)  # participant: what they have
    items: dict[str, str] = field(default_factory=dict)  # folded name: spelling
    blocks: dict[str, str] = field(default_factory=dict)
    has: dict[str, bool] = field(default_factory=dict)  # kind of data: whether there is any


def take_stock(inventory: Inventory, settings: Settings, recall: Recall) -> Stock:
    """Read the study. `recall` spares the recordings and videos that were inspected before."""
    findings = Findings()
    read = read_stimuli(inventory.files("blocks", "features", "trajectories", "scenes"), findings)
    clips = by_stem(inventory.parts["videos"], findings)
    with findings.collecting():
        for clip in cut_clips(clips.values(), settings["video"]["clips"]):
            with findings.collecting():
                recall(clip.key, clip.measure)
    stimuli_are_sound = not findings.blockers
    answers, ratings = read_answer_files(inventory, settings, findings)
    listed = read.blocks.loc[read.blocks["role"] == "candidate", ["block", "item"]]
    stock = Stock(findings, answers, ratings, listed)

    stimuli = measure(read, features=False)[0]
    sound = stimuli if stimuli_are_sound else None
    stock.found, shown = inspect_everyone(inventory, settings, sound, findings, recall)
    mentions = _mentions(read.blocks, answers, shown)
    described = {
        "video": list(clips),
        "trajectory": list(read.trajectories),
        "row in features.csv": list(read.features["item"]),
    }
    if stimuli_are_sound:  # else a file that could not be read would also be called missing
        check_items(mentions, described, findings)
        _check_targets(stock, read, stimuli)
    stock.items = spellings(*described.values(), read.blocks["item"], mentions["item"])
    stock.blocks = spellings(read.blocks["block"], mentions["block"])
    _take_people(stock, inventory, read)

    stock.has = {part: bool(files) for part, files in inventory.parts.items()}
    stock.has |= {"eeg": bool(inventory.eeg), "targets": bool(stimuli.targets)}
    stock.has["questionnaires"] |= bool(len(ratings))
    stock.has["preferences"] = bool(len(answers) or len(shown))
    _check_space(stock, settings["group"]["space"])
    if inventory.unused:
        names = some(file.name for file in inventory.unused)
        findings.notes.append(
            f"Not used, as no part of a study has such a name or format: {names}."
        )
    stock.answers = answers.dropna(subset="p_a").drop(columns=["file", "line"])
    return stock


def _mentions(blocks: pd.DataFrame, answers: pd.DataFrame, shown: pd.DataFrame) -> pd.DataFrame:
    """Where each participant first meets each item of each block."""
    parts = [blocks]
    for table, columns in ((answers, ("item_a", "item_b")), (shown, ("better", "worse"))):
        parts += [table.assign(item=table[column], role="candidate") for column in columns]
    firsts = [part.drop_duplicates(MENTION[:4]) for part in parts]
    placed = [
        part
        if "place" in part
        else part.assign(place=part["file"].astype("str") + ", line " + part["line"].astype("str"))
        for part in firsts
    ]
    return pd.concat([part[MENTION] for part in placed], ignore_index=True).astype("str")


def _take_people(stock: Stock, inventory: Inventory, read: StimulusFiles) -> None:
    places = {who: files[0].name for who, files in inventory.eeg.items()}
    tally = stock.answers.groupby("participant", sort=False).agg(
        file=("file", "first"), asked=("p_a", "size"), answered=("p_a", "count")
    )
    for who, file, asked, answered in tally.itertuples():
        skipped = f" ({asked - answered} left blank)" if asked > answered else ""
        stock.found.setdefault(who, []).append(count(answered, "answer") + skipped)
        places.setdefault(who, file)
    for who in stock.ratings["participant"].unique():
        stock.found.setdefault(who, []).append("questionnaire")
        places.setdefault(who, "questionnaires/")
    places.pop(ANONYMOUS, None)
    known = list(places)
    for who, file in read.blocks.groupby("participant")["file"].first().items():
        if who and places.setdefault(who, file) == file:
            hint = suggest(who, known)
            stock.findings.notes.append(f"{file} names '{who}', who has no data. {hint}".strip())
    check_people(places, stock.findings)
    everyone = sorted(stock.found.keys() | stock.findings.failures.keys(), key=natural)
    stock.found = {who: stock.found.get(who, []) for who in everyone}


def _check_targets(stock: Stock, read: StimulusFiles, stimuli: Stimuli) -> None:
    targets = read.blocks.loc[read.blocks["role"] == "target", "item"]
    measurable = stimuli.paths.keys() | stimuli.features.keys()
    if unmeasured := sorted({item for item in targets if fold(item) not in measurable}):
        stock.findings.notes.append(
            f"No distance can be measured to the targets {some(unmeasured)}: add their "
            "trajectories, or rows in stimuli/features.csv."
        )


def _check_space(stock: Stock, space: Any) -> None:
    if space not in (None, "learnt") and not stock.has[{"video": "videos"}.get(space, space)]:
        what = f"is '{space}', but the study has no such files in stimuli/"
        stock.findings.add(Problem("group.space", what, "Add them, or remove the setting."))
