"""From a study's stimulus files to the paths and features that the analysis works with."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats
from robopref.core.ids import normalise_id
from robopref.core.items import Items
from robopref.core.motion import Scene, Trajectory
from robopref.study.scenes import as_scene
from robopref.study.stimuli import StimulusFiles
from robopref.study.trajectories import as_trajectory
from robopref.trajectories.features import Features, path_features
from robopref.trajectories.paths import moving_span, resample

FEW_SCENES = 16


def trajectory_features(
    table: pd.DataFrame,
    scene: Scene | Mapping[str, Any] | str | Path | None = None,
    name: str = "the trajectory",
) -> Features:
    """The features of one trajectory, as the workflow computes them.

    Args:
        table: the columns of a file of stimuli/trajectories/, such as t, x, y and z.
        scene: a scene, its file, or a dictionary with that file's keys. In a loop, pass what
            `study.scenes.as_scene` makes of it.
        name: what an error calls the table.
    """
    return path_features(as_trajectory(name, table), {"": as_scene(scene)})[""]


def measure(read: StimulusFiles, features: bool = True) -> tuple[Items, pd.DataFrame]:
    """The stimuli, and a table of how much stillness was trimmed from each trajectory.

    Distances to the targets need none of the trajectories' `features`.
    """
    stimuli, timings = Items(), []
    stimuli.features = read.features.set_index("item").rename(index=normalise_id).to_dict("index")
    stimuli.spellings = {normalise_id(n): n for n in (*read.features["item"], *read.trajectories)}
    for row in read.blocks.itertuples():
        block = normalise_id(row.block)
        if row.role == "target":
            stimuli.targets.setdefault(block, {})[row.participant] = normalise_id(row.item)
        if row.scene:
            stimuli.scenes[block] = normalise_id(row.scene)

    used = {name: read.scenes[name] for name in stimuli.scenes.values() if name in read.scenes}
    # With many scenes, measuring every item in each would take quadratic time.
    listed = listed_scenes(read.blocks, stimuli) if len(used) > FEW_SCENES else {}
    same_robots = len({trajectory.robots for trajectory in read.trajectories.values()}) == 1
    for item, trajectory in read.trajectories.items():
        key, logged = normalise_id(item), trajectory.position.times
        start, end = span = moving_span(trajectory.position)
        timings.append((item, end - start, start - logged[0], logged[-1] - end))
        stimuli.paths[key] = _path(trajectory, span, same_robots)
        if features:
            scenes = {"": Scene()} | {n: used[n] for n in listed.get(key, used) if n in used}
            for name, own in path_features(trajectory, scenes).items():
                stimuli.motion.setdefault(name, {})[key] = own
    columns = ["item", "moving_s", "still_before_s", "still_after_s"]
    return stimuli, pd.DataFrame(timings, columns=columns)


def listed_scenes(blocks: pd.DataFrame, stimuli: Items) -> dict[str, list[str]]:
    """The scenes of the blocks in which blocks.csv lists each item; "" for a block without one."""
    scenes: dict[str, dict[str, None]] = defaultdict(dict)
    for block, item in zip(blocks["block"], blocks["item"], strict=True):
        scenes[normalise_id(item)][stimuli.scenes.get(normalise_id(block), "")] = None
    return {item: list(names) for item, names in scenes.items()}


def _path(trajectory: Trajectory, span: tuple[float, float], same_robots: bool) -> Floats:
    """A path whose distance to another is the root mean square of its robots' distances.

    Where the items' robots cannot be paired by name, it is the path of their centre.
    """
    path, robots = resample(trajectory.position, span), len(trajectory.robots)
    if same_robots:
        return np.asarray(path / np.sqrt(robots))
    return np.asarray(path.reshape(len(path), robots, 3).mean(axis=1))
