"""All that the server needs to know of a study, read and checked before anyone is let in."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from robopref.collect.choosing import Chooser
from robopref.collect.clips import playable
from robopref.collect.drawings import Drawing, draw
from robopref.core.errors import Findings, InputError, suggest
from robopref.core.ids import normalise_id
from robopref.core.items import Items
from robopref.design.candidates import PARTS, Candidates, read_candidates
from robopref.design.schedule import Comparison, make_schedule
from robopref.runner.locate import Study
from robopref.study.answer_files import read_answer_files
from robopref.study.clips import cut_clips
from robopref.study.inventory import Inventory, take_inventory
from robopref.study.settings import Settings
from robopref.trajectories.measure import measure

Showing = Path | Drawing
FIELD = re.compile(r"\{\w+\}")


@dataclass(frozen=True)
class Experiment:
    """`shown` goes by block and normalised item, and has the targets as well as the candidates."""

    folder: Path
    settings: Settings
    wording: dict[str, str]
    schedule: dict[str, list[Comparison]]  # by participant
    blocks: dict[str, list[str]]
    shown: dict[tuple[str, str], Showing]
    items: Items
    chooser: Chooser
    taken: set[str]  # the participants who have answers in the study already

    def reference(self, participant: str, block: str) -> str | None:
        """The person's target in the block, if there is one to show."""
        targets = self.items.targets.get(normalise_id(block), {})
        target = targets.get(participant) or targets.get("", "")
        return target if (block, target) in self.shown else None


def prepare(study: Study, scratch: Path) -> Experiment:
    """Read the study. Clips that a browser cannot play are converted into `scratch`."""
    if study.folder is None:
        raise InputError("The demo", "has no participants", "Name a study folder of your own.")
    settings, inventory = study.settings, take_inventory(study.local, study.settings)
    if fetched := [source.name for source in study.sources if source.name.startswith("stimuli/")]:
        raise InputError(fetched[0], "is only listed in sources.csv", "Copy it into the study.")
    _check_questions(settings)
    wording = _wording(settings["collect"]["wording"])
    candidates = read_candidates(inventory.files(*PARTS), settings["trajectories"])
    schedule = defaultdict(list)
    for row in make_schedule(candidates.blocks, settings["design"], settings["seed"]):
        schedule[row.participant].append(row)
    items, _ = measure(candidates.stimuli, features=False)
    return Experiment(
        study.folder,
        settings,
        wording,
        dict(schedule),
        candidates.blocks,
        _shown(candidates, items, settings, scratch),
        items,
        Chooser(candidates, items, settings["seed"]),
        _taken(inventory, settings),
    )


def _shown(
    candidates: Candidates, items: Items, settings: Settings, scratch: Path
) -> dict[tuple[str, str], Showing]:
    clips = cut_clips(candidates.videos.values(), settings["video"]["clips"])
    files = {
        normalise_id(clip.file.stem): playable(clip, scratch / f"{number}.mp4")
        for number, clip in enumerate(clips)
    }
    shown: dict[tuple[str, str], Showing] = {}
    for block, names in candidates.blocks.items():
        wanted = [*map(normalise_id, names), *items.targets.get(normalise_id(block), {}).values()]
        logs, scene = candidates.motions(block, wanted)
        if wanted[0] in files:
            shown |= {(block, item): files[item] for item in wanted if item in files}
        elif wanted[0] in logs:
            drawn = draw({item: log.position for item, log in logs.items()}, scene)
            shown |= {(block, item): drawing for item, drawing in drawn.items()}
        else:
            cure = "Add its items' clips to stimuli/videos/, or paths to stimuli/trajectories/."
            raise InputError(f"Block '{block}'", "has nothing to show", cure)
    return shown


def _taken(inventory: Inventory, settings: Settings) -> set[str]:
    answers = read_answer_files(inventory, settings, Findings()).answers
    elsewhere = answers[~answers["file"].str.startswith("responses/collected/")]
    return set(map(normalise_id, elsewhere["participant"].unique()))


def _wording(own: Mapping[str, str]) -> dict[str, str]:
    defaults = Path(__file__).with_name("wording.yaml")
    texts: dict[str, str] = yaml.safe_load(defaults.read_bytes())
    for key, text in own.items():
        if key not in texts:
            cure = f"{suggest(key, texts)}{defaults} lists the keys."
            raise InputError("collect.wording", f"there is no text '{key}'", cure)
        fields = sorted(set(FIELD.findall(texts[key])))
        if set(FIELD.findall(text)) - set(fields) or (
            key == "statement" and "{better}" not in text
        ):
            cure = f"It can hold {' and '.join(fields) or 'nothing in braces'}."
            raise InputError(f"collect.wording.{key}", "has the wrong words in braces", cure)
    return texts | dict(own)


def _check_questions(settings: Mapping[str, Any]) -> None:
    """Refuse now what the analysis could not score later."""
    questions, scoring = settings["collect"]["questions"], settings["questionnaire"]
    if not questions:
        return
    if not scoring["scale"] or scoring["reverse"] is None:
        cure = "Set both in study.yaml, like `scale: [1, 7]` and `reverse: [q3]` or `reverse: []`."
        what = "need questionnaire.scale and questionnaire.reverse"
        raise InputError("collect.questions", what, cure)
    low, high = scoring["scale"]
    if low >= high or low % 1 or high % 1:
        cure = "Give two whole numbers, the lower first."
        raise InputError("questionnaire.scale", f"is [{low}, {high}]", cure)
    names = [re.sub(r"[\W_]", "", normalise_id(name)) for name in questions]
    for name, bare in zip(questions, names, strict=True):
        if bare in ("", "participant", "trust", "id", "index") or names.count(bare) > 1:
            cure = "Call the questions q1, q2 and so on."
            raise InputError("collect.questions", f"'{name}' cannot name a question", cure)
    for name in [*scoring["reverse"], *(scoring["items"] or [])]:
        if normalise_id(name) not in map(normalise_id, questions):
            cure = f"{suggest(name, questions)}Name a key of collect.questions."
            raise InputError("questionnaire", f"'{name}' is no question", cure)
