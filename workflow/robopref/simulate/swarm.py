"""Five swarm behaviours as videos, and a survey about them."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import av
import numpy as np
import pandas as pd

from robopref.arrays import Floats
from robopref.simulate.layout import BEHAVIOURS, QUESTIONS, REVERSED, SWARM_BLOCK

ROBOTS, FRAMES, RATE, SIDE = 8, 60, 15, 192
# Where the simulated people feel the behaviours to lie. The videos are not fitted to this.
IMPRESSIONS = dict(
    zip(BEHAVIOURS, [(-1.2, 0.4), (-0.3, -1.0), (-0.5, 0.9), (1.1, -0.5), (0.9, 0.4)], strict=True)
)
CARELESS = 0.04


def move(rng: np.random.Generator, behaviour: str) -> Floats:
    """Positions (frames, robots, 2) in a square from -1 to 1, as each robot chases its own aim."""
    robots, order = rng.uniform(-0.8, 0.8, (ROBOTS, 2)), np.arange(ROBOTS)
    ring = np.column_stack([np.cos(2 * np.pi * order / ROBOTS), np.sin(2 * np.pi * order / ROBOTS)])
    frames = []
    for phase in np.linspace(0, 1, FRAMES):
        turn = 2 * np.pi * (order / ROBOTS + phase)
        leader = [1.6 * phase - 0.8, 0.6 * np.sin(2 * np.pi * phase)]
        aims = {
            "cyclic-pursuit": 0.7 * np.column_stack([np.cos(turn), np.sin(turn)]),
            "herding": 0.22 * ring + (1.3 * phase - 0.6),
            "leader-following": np.vstack([leader, robots[:-1]]),
            "line-formation": np.column_stack([np.linspace(-0.8, 0.8, ROBOTS), 0 * order]),
            "square-formation": 0.6 * ring / np.abs(ring).max(axis=1, keepdims=True),
        }
        robots = robots + 0.2 * (aims[behaviour] - robots)
        frames.append(robots)
    return np.array(frames)


def film(positions: Floats, path: Path) -> None:
    """Write the robots, as dark discs on a light floor, to an MP4 file."""
    floor = np.stack(np.meshgrid(*[np.linspace(-1, 1, SIDE)] * 2), axis=-1)
    with av.open(str(path), "w", format="mp4") as container:
        stream = container.add_stream("libx264", RATE, {"threads": "1"}, width=SIDE, height=SIDE)
        for robots in positions:
            gaps = np.linalg.norm(floor[:, :, None] - robots, axis=-1).min(axis=-1)
            cover = np.clip((0.07 - gaps) * SIDE / 2, 0, 1)[..., None]
            picture = (cover * [20, 60, 120] + (1 - cover) * 232).astype(np.uint8)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        container.mux(stream.encode())


def survey(rng: np.random.Generator, people: Sequence[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Pairwise answers and questionnaire ratings of people with scattered ideal points."""
    answers, ratings = [], []
    for who in people:
        ideal = rng.normal([0.35, 0.1], 0.55)
        for pair in combinations(BEHAVIOURS, 2):
            gaps = [np.linalg.norm(ideal - IMPRESSIONS[item]) for item in pair]
            choice = pair[int(np.argmin(gaps)) ^ (rng.random() < CARELESS)]
            answers.append((who, SWARM_BLOCK, *pair, choice))
        trust = np.clip(10 * np.round(rng.normal(rng.normal(5.5, 1.2), 1, len(QUESTIONS))), 0, 100)
        ratings.append(
            (who, *np.where(np.isin(QUESTIONS, REVERSED), 100 - trust, trust).astype(int))
        )
    return (
        pd.DataFrame(answers, columns=["participant", "block", "item_a", "item_b", "choice"]),
        pd.DataFrame(ratings, columns=["participant", *QUESTIONS]),
    )
