"""What `LiveRanker` believes before the first answer: the workflow's prior, and a saved reward."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any

import numpy as np

from robopref.core.arrays import Floats
from robopref.core.motion import Scene, Signal, Trajectory
from robopref.ranking.bayes.explanations import Features, Name, Prior, explain, normal_explanation
from robopref.trajectories.features import path_features
from robopref.trajectories.paths import moving_span, resample

USUAL_SECONDS = 5.0  # taken as the median duration of paths that come without times
REWARD_SHARE = 0.9  # of the prior. The rest lets a person who is unlike the study's show it


def of_items(
    items: int,
    paths: Sequence[Floats] | None,
    tables: Mapping[Any, Any] | None,
    scene: Any,
    values: Floats | None,
    seed: int,
) -> Prior:
    """From paths (points, d) or trajectory tables, and features (items, d)."""
    trajectories, place = _timed(paths or []), Scene()
    if tables is not None:  # only tables need the readers, and with them pandas and PyYAML
        as_scene = import_module("robopref.study.scenes").as_scene
        as_trajectory = import_module("robopref.study.trajectories").as_trajectory
        trajectories = [
            log if isinstance(log, Trajectory) else as_trajectory(f"trajectories[{item!r}]", log)
            for item, log in tables.items()
        ]
        place, positions = as_scene(scene), [moved.position for moved in trajectories]
        same_robots = len({moved.robots for moved in trajectories}) == 1
        paths = [resample(p, moving_span(p)) for p in positions] if same_robots else None
    described = {}
    if rows := [path_features(moved, {"": place})[""] for moved in trajectories]:
        names = [name for name in rows[0] if all(name in row for row in rows)]
        described["trajectories"] = Features(names, np.array([[r[n] for n in names] for r in rows]))
    if values is not None:
        described["features"] = Features([*map(str, range(values.shape[1]))], values)
    return explain(items, paths, described, seed)


def with_reward(
    prior: Prior,
    reward: Any,
    tables: Mapping[Any, Any] | None,
    scene: Any,
    values: Floats | None,
    participant: object,
) -> Prior:
    """The prior, with a `robopref.Reward`'s belief about the items as its likeliest explanation."""
    others = sum(e.weight for e in prior.sampled) + sum(e.weight for e in prior.normal)
    weight = others * REWARD_SHARE / (1 - REWARD_SHARE)
    mean, covariance = reward.belief(tables, values, participant, scene)
    start = normal_explanation(Name("blend", "reward"), weight, mean - mean.mean(), covariance)
    return replace(prior, normal=[*prior.normal, start])


def _timed(paths: Sequence[Floats]) -> list[Trajectory]:
    """Paths in a plane or in space, with one time step for all, so a longer one lasts longer."""
    if not paths or paths[0].shape[1] not in (2, 3) or min(map(len, paths)) < 2:
        return []
    step = USUAL_SECONDS / (np.median([*map(len, paths)]) - 1)
    in_space = (np.pad(path, [(0, 0), (0, 3 - path.shape[1])]) for path in paths)
    return [Trajectory(Signal(step * np.arange(len(path)), path)) for path in in_space]
