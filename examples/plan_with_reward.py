"""Close the loop: take the reward from the demo's EEG, plan in a new scene, and pick one path.

    ./run snakemake --cores 2
    ./run python examples/plan_with_reward.py results/demo

The demo's people are simulated, and were shown targets that carry the cup high. The reward never
saw a target: it learnt from their decoded EEG alone. Put your own planner in the place of `plan`.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "workflow"))

import robopref
from robopref.simulate.arm.motions import clear_motion
from robopref.simulate.arm.scenes import BLUE, GREEN, Tabletop, Thing
from robopref.simulate.arm.world import opened

PATHS = 12
DESK = Tabletop(
    (
        Thing("lamp", 0.6, 0.02, (0.12, 0.12, 0.28), GREEN),
        Thing("books", 0.78, -0.28, (0.2, 0.15, 0.1), BLUE),
    ),
    (((0.4, -0.44, 0.2), (0.42, 0.44, 0.2)),),
)


def plan(rng: np.random.Generator) -> dict[str, pd.DataFrame]:
    """Paths across the desk that touch nothing, each as a table of t, x, y, z and the joints."""
    with opened(DESK) as world:
        ends = np.array([world.reach(point) for point in DESK.routes[0]])
        return {f"path {k + 1}": clear_motion(rng, world, ends).table for k in range(PATHS)}


reward = robopref.Reward.load(Path(sys.argv[1], "ranking/reward.npz"))
paths = plan(np.random.default_rng(0))
scores = reward.score(trajectories=paths, scene=DESK.described(0))
scores["mean height"] = [path["z"].mean() for path in paths.values()]
print(scores.sort_values("score", ascending=False).round(2).to_string(index=False))

# A careful robot takes the path that is good even if the reward is off by one deviation.
picked = scores.loc[(scores["score"] - scores["sd"]).idxmax(), "item"]
print(f"Picked: {picked}")
