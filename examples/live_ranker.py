"""Find a person's favourite path by choosing each comparison as the experiment runs.

    python examples/live_ranker.py

It needs only numpy and scipy. Replace `show_and_decode` with your own presentation and decoder.
"""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "workflow"))

from robopref.ranking.live import LiveRanker

MOST_PAIRS, SURE_ENOUGH = 30, 0.9
WANTED_CM = 22  # known only to the simulated person
rng = np.random.default_rng(0)

time = np.linspace(0, 1, 50)
heights = {f"arc of {cm} cm": cm for cm in range(0, 90, 10)}
paths = {
    name: np.column_stack([time, 0 * time, cm / 100 * np.sin(np.pi * time)])
    for name, cm in heights.items()
}


def show_and_decode(a: str, b: str) -> float:
    """The probability that `a` is preferred, from a decoder that is right 80% of the time."""
    a_is_better = abs(heights[a] - WANTED_CM) < abs(heights[b] - WANTED_CM)
    signal = rng.normal(0.84 if a_is_better else -0.84)
    return 1 / (1 + np.exp(-2 * 0.84 * signal))


ranker = LiveRanker(paths, paths=paths)
for _ in range(MOST_PAIRS):
    a, b = ranker.ask()
    ranker.tell(a, b, p := show_and_decode(a, b))
    best = ranker.best()
    sure = ranker.p_best()[best]
    print(f"{a} over {b}: p = {p:.2f}. Best so far: {best} ({sure:.0%})")
    if sure > SURE_ENOUGH:
        break
print(f"Favourite: {best}")
