"""Reaching paths over a table, and the comparisons that a participant is shown."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from robopref.arrays import Floats

START, GOAL = np.array([0.45, -0.35, 0.15]), np.array([0.45, 0.35, 0.15])
SCENE = {
    "table": 0.0,
    "goal": GOAL.tolist(),
    "objects": {
        "vase": {"position": [0.45, 0.0, 0.06], "radius": 0.06},
        "laptop": {"position": [0.7, 0.1, 0.01], "size": [0.22, 0.3, 0.02]},
    },
}
RATE = 20
BUTTON_ACCURACY = 0.92


def reach(rng: np.random.Generator) -> pd.DataFrame:
    """A minimum-jerk reach that swings out sideways and upward by random amounts."""
    times = np.arange(round(rng.uniform(3, 5) * RATE) + 1) / RATE
    phase = times / times[-1]
    progress = (10 * phase**3 - 15 * phase**4 + 6 * phase**5)[:, None]
    swing = np.array([rng.normal(0, 0.15), 0, rng.uniform(0.03, 0.35)])
    wiggle = rng.normal(0, 0.025, 3)
    path = START + progress * (GOAL - START) + np.sin(np.pi * progress) * swing
    path += np.sin(2 * np.pi * progress) * wiggle
    roll = rng.normal(0, 0.3) * np.sin(np.pi * progress[:, 0])
    table = pd.DataFrame(np.column_stack([times, path]), columns=["t", "x", "y", "z"])
    return table.assign(qw=np.cos(roll / 2), qx=np.sin(roll / 2), qy=0.0, qz=0.0)


def gap(first: pd.DataFrame, second: pd.DataFrame) -> float:
    """The mean distance between two paths in normalised time: the simulated people's yardstick."""

    def points(table: pd.DataFrame) -> Floats:
        times = np.linspace(0, table["t"].iloc[-1], 100)
        return np.column_stack([np.interp(times, table["t"], table[axis]) for axis in "xyz"])

    return float(np.linalg.norm(points(first) - points(second), axis=1).mean())


def schedule(
    rng: np.random.Generator, blocks: Mapping[str, Sequence[str]], paths: Mapping[str, pd.DataFrame]
) -> pd.DataFrame:
    """One participant's events. `distance` and `right` are the hidden causes of their EEG."""
    rows: list[dict[str, object]] = []
    clock, comparison = 4.0, 0
    for block, (target, *candidates) in blocks.items():
        distance = {item: gap(paths[item], paths[target]) for item in candidates}
        ring = rng.permutation(candidates).tolist()  # every candidate is shown twice
        truths = rng.permutation(np.arange(len(ring)) + len(rows)) % 2 == 0
        for place, right in zip(rng.permutation(len(ring)), truths, strict=True):
            comparison += 1
            pair, common = (
                [ring[place], ring[place - 1]],
                {"block": block, "comparison": comparison},
            )
            for item in pair:
                seconds = paths[item]["t"].iloc[-1]
                shown = {"onset": clock, "duration": seconds, "trial_type": "observation"}
                rows.append(shown | common | {"item": item, "distance": distance[item]})
                clock += seconds + 0.5
            better, worse = sorted(pair, key=distance.__getitem__, reverse=not right)
            agreed = right == (rng.random() < BUTTON_ACCURACY)
            stated = {"onset": clock, "duration": 2.0, "trial_type": "statement"}
            claim = {"better": better, "worse": worse, "agreed": int(agreed), "right": right}
            rows.append(stated | common | claim)
            clock += 2.5
    return pd.DataFrame(rows).round({"onset": 2}).astype({"agreed": "Int64"})
