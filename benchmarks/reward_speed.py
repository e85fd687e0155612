"""The reward's CPU time and memory: learning from large studies, and scoring in a planner."""

import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "workflow"))
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

import robopref
from reward_studies import alike, answers_of, drive, features_of
from robopref.reward.learn import learn

ANSWERS_EACH = 10


def seconds(work: Callable[[], object]) -> float:
    """The CPU time of one call."""
    start = time.process_time()
    work()
    return time.process_time() - start


def learning(people: int, items: int) -> None:
    """People with weights of their own on eight features."""
    rng = np.random.default_rng(0)
    features, who = (
        features_of(rng, items, list("abcdefgh")),
        np.arange(people).repeat(ANSWERS_EACH),
    )
    first, second = rng.integers(items, size=(2, len(who)))
    gaps = features.to_numpy()[first] - features.to_numpy()[second]
    wins = np.sum(gaps * rng.normal(0.5, 0.5, (people, 8))[who], axis=1) > rng.logistic(
        size=len(who)
    )
    sides = {"item_a": features.index[first], "item_b": features.index[second]}
    table = pd.DataFrame({"participant": who.astype(str), **sides, "p_a": 1.0 * wins})
    table = table.assign(block="all", weight=1.0)
    tracemalloc.start()
    taken = seconds(lambda: learn(table, {"all": {"features": features}}, 0))
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    print(f"{people:,} people, {items:,} items: {taken:.1f} s, {peak:.0f} MB")


def scoring() -> None:
    """Batches as a sampling planner would make them."""
    rng = np.random.default_rng(0)
    paths = {f"s{k}": drive(rng.uniform(2, 6), bend=rng.random()) for k in range(200)}
    features = features_of(rng, 200)
    answers = answers_of(rng, alike(features["speed"], 5), 100)
    reward, rows = robopref.rank(answers, features, paths).reward, features_of(rng, 10_000)
    for noun, number, work in (
        ("trajectories", len(paths), lambda: reward.score(paths, participant="p0")),
        ("feature rows", len(rows), lambda: reward.score(features=rows, participant="p0")),
        ("feature row", 1, lambda: reward.score(features=rows[:1], participant="p0")),
    ):
        print(f"{number:,} {noun}: {1000 * min(seconds(work) for _ in range(3)):.1f} ms")


if __name__ == "__main__":
    scoring()
    learning(10_000, 2_000)
    learning(100_000, 20_000)
