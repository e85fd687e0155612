"""What a participant is shown in a run, and which buttons they press."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from robopref.simulate.arm.blocks import Block
from robopref.simulate.chance import stream

MISJUDGEMENT = 0.27  # the noise on a felt distance, in deviations of the block's distances
STATEMENT_S, PRESS_AFTER_S, PAUSE_S, MARGIN_S = 2.0, 2.6, 0.8, 5.0
HIDDEN = ["felt", "margin"]


def pairs(seed: int, block: Block) -> list[tuple[str, str]]:
    """The block's comparisons, the same for everyone: a ring that shows each candidate twice."""
    ring = stream(seed, "pairs", block.task.name).permutation(list(block.distances)).tolist()
    return list(zip(ring, [*ring[1:], ring[0]], strict=True))


def run_events(seed: int, participant: str, blocks: Sequence[Block]) -> pd.DataFrame:
    """A BIDS events table, with the two `HIDDEN` causes of the EEG:

    - `felt`: how far from the target a watched path seems, against the block's median;
    - `margin`: by how much the statement seems right, or wrong if negative.

    Both are in deviations of the block's distances. Half of the statements are right.
    """
    rng = stream(seed, "session", participant, blocks[0].task.name)
    total = sum(len(block.distances) for block in blocks)
    right = iter(rng.permutation(np.arange(total) + rng.integers(2)) % 2 == 0)
    rows: list[dict[str, Any]] = []
    for block in blocks:
        target = block.task.items[0]
        own = [_video(block, target) | {"trial_type": "reference"}]
        for number, pair in enumerate(rng.permutation(pairs(seed, block)), start=1):
            trials = _comparison(rng, block, rng.permutation(pair).tolist(), next(right))
            own += [row | {"comparison": f"{block.task.name}-c{number}"} for row in trials]
        rows += [row | {"block": block.task.name} for row in own]
    events = pd.DataFrame(rows).astype({"agreed": "Int64"})
    taken = np.where(events["trial_type"] == "statement", PRESS_AFTER_S, events["duration"])
    taken = taken + PAUSE_S + rng.uniform(0, 0.2, len(events))
    events.insert(0, "onset", np.round(MARGIN_S + np.cumsum(taken) - taken, 3))
    return events


def _video(block: Block, item: str) -> dict[str, Any]:
    return {"duration": block.motions[item].seconds, "trial_type": "observation", "item": item}


def _comparison(
    rng: np.random.Generator, block: Block, shown: list[str], right: bool
) -> list[dict[str, Any]]:
    distances = list(block.distances.values())
    felt = {
        item: rng.normal(
            (block.distances[item] - np.median(distances)) / np.std(distances), MISJUDGEMENT
        )
        for item in shown
    }
    better, worse = sorted(shown, key=block.distances.__getitem__, reverse=not right)
    margin = felt[worse] - felt[better]
    claim = {"better": better, "worse": worse, "agreed": int(margin > 0), "margin": margin}
    return [
        *(_video(block, item) | {"felt": felt[item]} for item in shown),
        {"duration": STATEMENT_S, "trial_type": "statement"} | claim,
    ]
