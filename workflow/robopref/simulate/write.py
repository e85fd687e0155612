"""Writing the demo as an ordinary study folder. What was planted is handed back, not written."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from robopref.core.parallel import in_parallel
from robopref.io.film import FRAME_RATE, write_video
from robopref.simulate import bids, layout
from robopref.simulate.arm import motions, world
from robopref.simulate.arm.blocks import Block, plan_block
from robopref.simulate.arm.scenes import TABLETOPS
from robopref.simulate.arm.session import run_events
from robopref.simulate.brain.amplifier import record
from robopref.simulate.brain.person import draw_person
from robopref.simulate.chance import stream
from robopref.simulate.layout import Demo, Task
from robopref.simulate.swarm import camera, survey
from robopref.simulate.swarm.controllers import drive

README = """\
# Simulated study

Nothing here was recorded from a person or a robot. To use this folder as a template, copy it,
replace every data file with your own, and delete `simulated: true` from study.yaml.
"""

Truth = dict[str, pd.DataFrame]


def write_study(folder: Path, demo: Demo, seed: int, workers: int = 1) -> Truth:
    """Write every file of `layout.file_names`, and return the planted tables of truth/."""
    for name in layout.file_names(demo):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / "README.md").write_text(README)
    _write_yaml(folder / "study.yaml", layout.study_settings())
    bids.write_data_set(folder / "eeg", layout.eeg_participants(demo))
    films: list[Callable[[], Any]] = [partial(write_swarm_study, folder, demo, seed)]
    films += [partial(write_block, folder, seed, task) for task in layout.tasks(demo["blocks"])]
    swarm, *blocks = in_parallel(films, workers, "blocks")
    write = partial(write_participant, folder, demo, seed, blocks)
    sessions = (partial(write, who) for who in layout.eeg_participants(demo))
    people = pd.DataFrame(in_parallel(sessions, workers, "participants"))
    paths = _paths(blocks)
    paths[["block", "item", "role", "scene"]].to_csv(folder / "stimuli/blocks.csv", index=False)
    for task in {block.task.setting: block.task for block in blocks}.values():
        scene = TABLETOPS[task.scene].described(task.route)
        _write_yaml(folder / f"stimuli/scenes/{task.setting}.yaml", scene)
    return {"paths": paths, "participants": people, **swarm}


def write_block(folder: Path, seed: int, task: Task) -> Block:
    """Plan a block, and write each of its motions as a trajectory and as a video."""
    block = plan_block(seed, task)
    with world.opened(TABLETOPS[task.scene]) as stage:
        for item, motion in block.motions.items():
            motion.table.to_csv(folder / f"stimuli/trajectories/{item}.csv", index=False)
            frames = map(stage.picture, motion.angles[: -1 : motions.RATE // FRAME_RATE])
            write_video(folder / f"stimuli/videos/{item}.mp4", frames)
    return block


def write_participant(
    folder: Path, demo: Demo, seed: int, blocks: Sequence[Block], who: str
) -> dict[str, object]:
    """Write one person's runs, and return their row of the truth."""
    person = draw_person(seed, who, restless := who in layout.restless(demo))
    for run, tasks in enumerate(layout.runs(demo)):
        events = run_events(seed, who, [block for block in blocks if block.task in tasks])
        eeg = record(stream(seed, "recording", who, run), person, events)
        bids.write_run(folder / layout.recording(who, run), eeg, events)
    traits = ("strength", "latency", "alpha_hz", "blink_rate")
    return {"participant": who, "restless": restless} | {t: getattr(person, t) for t in traits}


def write_swarm_study(folder: Path, demo: Demo, seed: int) -> Truth:
    """Write the behaviours' videos, the answers and the questionnaire."""
    tracks, traces = {}, []
    for item in layout.BEHAVIOURS:
        places, headings = drive(stream(seed, "swarm", item), item)
        write_video(folder / f"stimuli/videos/{item}.mp4", map(camera.picture, places, headings))
        tracks[item] = places
        frame, robot = np.indices(places.shape).reshape(2, -1)
        course = {"t": frame / FRAME_RATE, "x": places.real.ravel(), "y": places.imag.ravel()}
        traces.append(pd.DataFrame({"item": item, "robot": robot + 1} | course).round(4))
    behaviours, rng = survey.impressions(tracks), stream(seed, "survey")
    people = survey.draw_respondents(rng, layout.respondents(demo), behaviours)
    survey.answers(rng, people, behaviours).to_csv(folder / "responses/survey.csv", index=False)
    survey.ratings(rng, people).to_csv(folder / "questionnaires/trust.csv", index=False)
    return {
        "traces": pd.concat(traces),
        "behaviours": behaviours.reset_index().assign(block=layout.SWARM_BLOCK),
        "respondents": people,
    }


def _paths(blocks: Sequence[Block]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "block": block.task.name,
            "item": item,
            "role": "candidate" if item in block.distances else "target",
            "scene": block.task.setting,
            "seconds": motion.seconds,
            "clearance": motion.clearance,
            "distance": block.distances.get(item, 0.0),
        }
        for block in blocks
        for item, motion in block.motions.items()
    )


def _write_yaml(path: Path, content: object) -> None:
    path.write_text(yaml.safe_dump(content, sort_keys=False, default_flow_style=None))
