"""Writing the demo as an ordinary study folder."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
import pybv
import yaml

from robopref.arrays import Floats
from robopref.simulate import arm, brain, layout, swarm

README = """\
# Simulated study

Nothing here was recorded from a person or a robot. To use this folder as a template, copy it,
replace every data file with your own, and delete `simulated: true` from study.yaml.
"""
DESCRIPTION = {"Name": "robopref demo (simulated)", "BIDSVersion": "1.10.0"}
CALM, RESTLESS = 0.06, 0.9  # blinks a second


def write_study(folder: Path, demo: Mapping[str, int], seed: int) -> None:
    """Write every file of `layout.file_names`. The last of several participants blinks a lot."""
    for name in layout.file_names(demo):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / "README.md").write_text(README)
    (folder / "study.yaml").write_text(yaml.safe_dump(layout.study_settings(), sort_keys=False))
    (folder / "eeg" / "dataset_description.json").write_text(json.dumps(DESCRIPTION, indent=2))
    arm_rng, swarm_rng, *people_rngs = np.random.default_rng(seed).spawn(2 + demo["participants"])

    for behaviour in layout.BEHAVIOURS:
        swarm.film(swarm.move(swarm_rng, behaviour), folder / f"stimuli/videos/{behaviour}.mp4")
    answers, ratings = swarm.survey(swarm_rng, layout.respondents(demo))
    answers.to_csv(folder / "responses/survey.csv", index=False)
    ratings.to_csv(folder / "questionnaires/trust.csv", index=False)

    paths = _write_arm_stimuli(folder / "stimuli", layout.blocks(demo), arm_rng)
    people = layout.eeg_participants(demo)
    for who, rng in zip(people, people_rngs, strict=True):
        events = arm.schedule(rng, layout.blocks(demo), paths)
        eeg = brain.record(rng, events, RESTLESS if who == people[-1] != people[0] else CALM)
        _write_recording(folder / layout.recording(who), eeg, events)


def _write_arm_stimuli(
    folder: Path, blocks: Mapping[str, list[str]], rng: np.random.Generator
) -> dict[str, pd.DataFrame]:
    paths = {item: arm.reach(rng) for items in blocks.values() for item in items}
    for item, path in paths.items():
        path.to_csv(folder / f"trajectories/{item}.csv", index=False, float_format="%.6f")
    rows = [
        (block, item, "candidate" if place else "target", layout.SCENE)
        for block, items in blocks.items()
        for place, item in enumerate(items)
    ]
    listing = pd.DataFrame(rows, columns=["block", "item", "role", "scene"])
    listing.to_csv(folder / "blocks.csv", index=False)
    scene = yaml.safe_dump(arm.SCENE, sort_keys=False, default_flow_style=None)
    (folder / f"scenes/{layout.SCENE}.yaml").write_text(scene)
    return paths


def _write_recording(stem: Path, eeg: Floats, events: pd.DataFrame) -> None:
    codes = np.where(events["trial_type"] == "statement", 20, 10)
    pybv.write_brainvision(
        data=eeg * 1e-6,
        sfreq=brain.RATE,
        ch_names=list(brain.SITES),
        fname_base=f"{stem.name}_eeg",
        folder_out=stem.parent,
        overwrite=True,
        events=np.column_stack([np.round(events["onset"] * brain.RATE), codes]).astype(int),
        fmt="binary_int16",
    )
    tables = {
        "events": events.drop(columns=["distance", "right"]),
        "channels": pd.DataFrame({"name": list(brain.SITES), "type": "EEG", "units": "µV"}),
    }
    for kind, table in tables.items():
        table.to_csv(f"{stem}_{kind}.tsv", sep="\t", index=False, na_rep="n/a")
    sidecar = {
        "TaskName": "preference",
        "SamplingFrequency": brain.RATE,
        "EEGReference": "simulated",
    }
    sidecar |= {"PowerLineFrequency": "n/a", "SoftwareFilters": "n/a"}
    Path(f"{stem}_eeg.json").write_text(json.dumps(sidecar, indent=2))
