"""Each block's target and candidates."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from robopref.core.arrays import Floats
from robopref.core.farthest import most_spread
from robopref.core.items import path_distance
from robopref.simulate.arm.motions import Motion, clear_motion, grazing_motion
from robopref.simulate.arm.scenes import TABLETOPS
from robopref.simulate.arm.world import opened
from robopref.simulate.chance import stream
from robopref.simulate.layout import CANDIDATES, Task

TARGET_POOL, CANDIDATE_POOL = 6, 12


@dataclass(frozen=True)
class Block:
    """A task's motions by item, and each candidate's distance to the target."""

    task: Task
    motions: dict[str, Motion]
    distances: dict[str, float]


@cache
def plan_block(seed: int, task: Task) -> Block:
    """The target, and varied candidates of which one grazes a thing. Nothing is rendered.

    A route's first target is the highest of some clear paths, so that one taste runs through the
    scenes. Its second is the path least like that one.
    """
    tabletop, rng = TABLETOPS[task.scene], stream(seed, "candidates", task.name)
    with opened(tabletop) as world:
        ends = np.array([world.reach(point) for point in tabletop.routes[task.route]])
        shared = stream(seed, "targets", task.setting)  # the route's two blocks draw the same pool
        drawn = [clear_motion(shared, world, ends) for _ in range(TARGET_POOL)]
        high = max(drawn, key=lambda motion: motion.path[:, 2].mean())
        targets = high, max(drawn, key=lambda motion: float(path_distance(motion.path, high.path)))
        pool = [clear_motion(rng, world, ends) for _ in range(CANDIDATE_POOL)]
        candidates = [*varied(pool, CANDIDATES - 1), grazing_motion(rng, world, ends)]
    target, shuffled = targets[task.side], [candidates[k] for k in rng.permutation(CANDIDATES)]
    distances = path_distance(np.stack([motion.path for motion in shuffled]), target.path)
    return Block(
        task,
        dict(zip(task.items, [target, *shuffled], strict=True)),
        dict(zip(task.items[1:], distances.tolist(), strict=True)),
    )


def varied(motions: list[Motion], number: int) -> list[Motion]:
    """The two that lie furthest apart, then each time the one furthest from all that are chosen."""
    paths: Floats = np.stack([motion.path for motion in motions])
    gaps = path_distance(paths[:, None], paths)
    furthest = divmod(int(gaps.argmax()), len(gaps))
    return [motions[index] for index in most_spread(gaps, furthest, number)]
