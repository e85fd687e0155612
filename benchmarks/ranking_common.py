"""What the ranking benchmarks share: a study's preferences, simulated people, and intervals."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats
from scipy.interpolate import CubicSpline
from scipy.special import expit

from robopref.core.arrays import Floats
from robopref.core.items import Items, path_distance
from robopref.core.motion import Obstacle, Scene, Signal, Trajectory
from robopref.core.preferences import COLUMNS, Preferences
from robopref.io import store
from robopref.io.results import load_items
from robopref.trajectories.features import clearance, path_features
from robopref.trajectories.paths import resample

Study = tuple[Preferences, Items]
VASE = Obstacle(position=np.array([0.5, 0.0, 0.05]), size=np.zeros(3), radius=0.05)
SCENE = Scene(table=0.0, objects={"vase": VASE})
ACCURACY = 0.8


def read_study(results: Path) -> Study:
    """What the rankers were given, from the results folder of a finished run."""
    [preferences] = results.glob("work/collect_preferences/preferences.npz")
    stimuli = [*map(str, results.glob("work/describe_stimuli/stimuli.npz"))]
    embeddings = [*map(str, results.glob("video/embeddings.tsv"))]
    return store.load(preferences, Preferences), load_items(stimuli, embeddings)


def ratio(ours: Floats, theirs: Floats) -> str:
    """The ratio of two means over the same independent cases, with a 95% margin."""
    value = ours.mean() / theirs.mean()
    return f"{value:.2f} ± {1.96 * stats.sem(ours - value * theirs) / theirs.mean():.2f}"


def decoded(gaps: Floats, rng: np.random.Generator) -> Floats:
    """A calibrated decoder's probability that each gap is positive, at `ACCURACY`."""
    separation = stats.norm.ppf(ACCURACY)
    return expit(2 * separation * rng.normal(separation * np.sign(gaps)))


def random_pairs(items: int, number: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Different pairs, as far as there are enough."""
    first, second = np.triu_indices(items, 1)
    chosen = rng.choice(len(first), number, replace=number > len(first))
    return first[chosen], second[chosen]


def reach(rng: np.random.Generator) -> Trajectory:
    """Three to seven seconds through random via points: left of a vase, right of it, or over it."""
    detour = np.array([[-0.2, 0, 0], [0.2, 0, 0], [0, 0, 0.2]])[rng.integers(3)]
    knots = np.linspace([0.5, -0.4, 0.15], [0.5, 0.4, 0.15], 5)
    knots[1:-1] += np.outer([0.6, 1, 0.6], detour + rng.normal(0, 0.06, 3))
    knots[1:-1] += rng.normal(0, 0.04, (3, 3))
    phase = np.linspace(0, 1, 60)
    points = CubicSpline(np.linspace(0, 1, 5), knots, bc_type="clamped")(phase)
    return Trajectory(Signal(phase * rng.uniform(3, 7), points), None, None)


def path_of(trajectory: Trajectory) -> Floats:
    """Its positions at even steps."""
    return resample(trajectory.position, trajectory.position.times[[0, -1]])


def _speed(trajectory: Trajectory) -> float:
    steps = np.linalg.norm(np.diff(trajectory.position.values, axis=0), axis=1)
    return steps.sum() / trajectory.position.times[-1]


def _near_a_target(shown: list[Trajectory], rng: np.random.Generator) -> Floats:
    return path_distance(np.array([*map(path_of, shown)]), path_of(reach(rng)))


# What each kind of person wants as little of as possible. None of them reads the ranker's features.
COSTS: dict[str, Callable[[list[Trajectory], np.random.Generator], Floats]] = {
    "own target path": _near_a_target,
    "speed": lambda shown, rng: np.array([*map(_speed, shown)]),
    "clearance": lambda shown, rng: np.array([-clearance(path_of(t), VASE).min() for t in shown]),
    "useless features": lambda shown, rng: rng.normal(size=len(shown)),
}


def simulated_study(
    kind: str, people: int, blocks: int, rng: np.random.Generator, items: int = 9, answers: int = 9
) -> tuple[Study, pd.Series]:
    """Decoded answers to random pairs, and the true cost by participant, block and item."""
    stimuli, candidates, rows, costs = Items(motion={"": {}}), {}, [], {}
    for block in map(str, range(blocks)):
        candidates[block] = names = [f"{block}-{item}" for item in range(items)]
        shown = [reach(rng) for _ in names]
        for name, description in zip(names, shown, strict=True):
            stimuli.paths[name] = path_of(description)
            stimuli.motion[""][name] = path_features(description, {"": SCENE})[""]
        for who in map(str, range(people)):
            cost, (a, b) = COSTS[kind](shown, rng), random_pairs(items, answers, rng)
            said = zip(a, b, decoded(cost[b] - cost[a], rng), strict=True)
            rows += [(who, block, "", "answer", names[i], names[j], p) for i, j, p in said]
            costs |= {(who, block, name): c for name, c in zip(names, cost, strict=True)}
    truth = pd.Series(costs, name="cost").rename_axis(["participant", "block", "item"])
    return (
        Preferences(pd.DataFrame(rows, columns=COLUMNS), candidates),
        stimuli,
    ), truth
