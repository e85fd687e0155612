"""The paths, the features and the targets as result tables."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from robopref.core.frames import Tables
from robopref.core.ids import normalise_id
from robopref.core.items import Items
from robopref.core.motion import Trajectory
from robopref.study.stimuli import StimulusFiles
from robopref.trajectories.features import Motion
from robopref.trajectories.measure import listed_scenes
from robopref.trajectories.paths import lengths

POINTS = 41


def stimulus_tables(read: StimulusFiles, stimuli: Items, timings: pd.DataFrame) -> Tables:
    """The tables of stimuli/, from what `measure` made of the files."""
    blocks = read.blocks
    return {
        "trajectories": timings,
        "paths": path_table(read.trajectories),
        "features": feature_table(read, stimuli),
        "targets": blocks.loc[blocks["role"] == "target", ["block", "participant", "item"]],
    }


def path_table(trajectories: Mapping[str, Trajectory]) -> pd.DataFrame:
    """Each robot's trimmed path and speed, at even steps of `progress` from 0 to 1."""
    names, numbers = [], [np.empty((0, 6))]
    for item, trajectory in trajectories.items():
        motion = Motion.of(trajectory)
        last = motion.states.shape[1] - 1
        steps = np.linspace(0, last, POINTS).round().astype(int)
        start, end = np.subtract(motion.timing.span, trajectory.position.times[0])
        clock = [steps / last, start + (end - start) * steps / last]
        for number, robot in enumerate(trajectory.robots):
            path, velocity = motion.states[:2, steps, number]
            names.append((item, robot))
            numbers.append(np.column_stack([*clock, path, lengths(velocity)]).round(4))
    keys = pd.DataFrame(names, columns=["item", "robot"])
    columns = ["progress", "seconds", "x", "y", "z", "speed"]
    rows = keys.loc[keys.index.repeat(POINTS)].reset_index(drop=True)
    return rows.join(pd.DataFrame(np.concatenate(numbers), columns=columns))


def feature_table(read: StimulusFiles, stimuli: Items) -> pd.DataFrame:
    """A row for each item in each scene that blocks.csv puts it in, or else in every scene."""
    listed = listed_scenes(read.blocks, stimuli)
    everywhere = [scene for scene in stimuli.motion if scene] or [""]
    spelling = {normalise_id(scene): scene for scene in read.blocks["scene"].unique()}
    rows = {
        (key, scene): {"item": item, "scene": spelling.get(scene, "")} | stimuli.motion[scene][key]
        for item, key in zip(read.trajectories, map(normalise_id, read.trajectories), strict=True)
        for scene in listed.get(key, everywhere)
    }
    ours = {"scene"}.union(*rows.values())
    keys = {key for key, _ in rows}
    rows |= {
        (key, ""): {"item": item, "scene": ""}
        for item in read.features["item"]
        if (key := normalise_id(item)) not in keys
    }
    for (key, _), row in rows.items():
        own = stimuli.features.get(key, {})
        row |= {f"{name} (features.csv)" if name in ours else name: own[name] for name in own}
    return pd.DataFrame(rows.values())
