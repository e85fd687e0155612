"""Closed loop: the regret after pairs that `LiveRanker` chose, against Borda on 9 random pairs."""

import argparse
import time

import numpy as np

from ranking_common import decoded, path_of, random_pairs, ratio, reach
from robopref.core.arrays import Floats
from robopref.core.items import path_distance
from robopref.ranking import metrics
from robopref.ranking.comparisons import Comparisons
from robopref.ranking.live import LiveRanker
from robopref.ranking.rankers import borda_confidence

ITEMS, PAIRS = 9, 9
BASELINE_DRAWS = 20


def session(
    ranker: LiveRanker[int], distances: Floats, steps: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """The regret after each step, and the CPU seconds that it took."""
    regrets, seconds = [], []
    for _ in range(steps):
        start = time.process_time()
        a, b = ranker.ask()
        ranker.tell(a, b, decoded(distances[b] - distances[a], rng))
        regrets.append(distances[ranker.best()] - distances.min())
        seconds.append(time.process_time() - start)
    return np.array(regrets), np.array(seconds)


def baseline(distances: Floats, rng: np.random.Generator) -> float:
    """The mean regret of `borda_confidence` over several sets of random pairs."""
    scores = []
    for _ in range(BASELINE_DRAWS):
        a, b = random_pairs(len(distances), PAIRS, rng)
        said = Comparisons(len(distances), a, b, decoded(distances[b] - distances[a], rng))
        scores.append(borda_confidence(said, np.zeros(0)))
    return float(metrics.regret(np.array(scores), distances).mean())


def scene(items: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """New candidate paths, and their distances to a new target."""
    target, *paths = (path_of(reach(rng)) for _ in range(items + 1))
    return np.array(paths), path_distance(np.array(paths), target)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    rng = np.random.default_rng(given.seed)
    for with_paths in (True, False):
        ours, theirs = [], []
        for _ in range(given.people):
            paths, distances = scene(ITEMS, rng)
            ranker = LiveRanker(range(ITEMS), paths if with_paths else None)
            ours.append(session(ranker, distances, PAIRS, rng)[0])
            theirs.append(baseline(distances, rng))
        for pairs in (4, PAIRS):
            result = ratio(np.array(ours)[:, pairs - 1], np.array(theirs))
            print(f"{'with' if with_paths else 'without'} paths, {pairs} chosen pairs: {result}")

    paths, distances = scene(50, rng)
    ranker = LiveRanker(range(50), paths, rng.normal(size=(50, 10)))
    ms = 1000 * session(ranker, distances, 100, rng)[1]
    print(f"50 items, 100 steps: median {np.median(ms):.0f} ms, longest {ms.max():.0f} ms")
