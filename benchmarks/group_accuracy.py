"""How well the group analysis recovers simulated cohorts: ./run python benchmarks/group_accuracy.py

Name any of cohesion, teams and verdicts to run only those.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial import procrustes
from sklearn.metrics import adjusted_rand_score

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))


from group_cohorts import simulate
from robopref.group.graphs import personal_graphs
from robopref.group.population import how_cohesive
from robopref.group.unfolding import unfold

FIRST_SEED = 1000  # the tests use the seeds below


def cohesion() -> None:
    """100 cohorts of 400 with a true deviation of 0.6."""
    for flipped, named in ((0, True), (0.05, True), (0, False), (0.05, False)):
        rows = []
        for seed in range(FIRST_SEED, FIRST_SEED + 100):
            cohort = simulate(seed, 400, flipped=flipped)
            who = cohort.who if named else np.arange(len(cohort.who))
            graphs = personal_graphs(cohort.answers, who)
            rows.append(how_cohesive(graphs, cohort.space, np.random.default_rng(0)))
        found = pd.DataFrame(rows)
        covered = (found["spread_low"] <= 0.6) & ~(found["spread_high"] < 0.6)
        print(
            f"{'named' if named else 'anonymous'}, {flipped:.0%} flipped: median spread "
            f"{found['spread'].median():.3f}, covered {covered.mean():.0%}, median width "
            f"{(found['spread_high'] - found['spread_low']).median():.2f}, "
            f"median α {found['alpha'].median():.2f}"
        )


def teams() -> None:
    """50 cohorts of each kind."""
    kinds = {
        "two teams": {"people": 43, "teams": 2, "deviation": 0.3},
        "three teams, 8 items": {"people": 60, "items": 8, "teams": 3, "deviation": 0.3},
        "one cloud": {"people": 43},
        "one cloud of 400": {"people": 400},
        "coin tosses": {"people": 43, "flipped": 0.5},
    }
    for name, kind in kinds.items():
        numbers, scores = Counter[int](), []
        for seed in range(FIRST_SEED, FIRST_SEED + 50):
            cohort = simulate(seed, **{"flipped": 0.05} | kind)
            numbers[(found := cohort.teams()).max()] += 1
            scores.append(adjusted_rand_score(cohort.team, found))
        index = f", adjusted Rand index {np.mean(scores):.3f}" if "teams" in kind else ""
        print(f"{name}: teams found {dict(sorted(numbers.items()))}{index}")


def verdicts() -> None:
    """30 cohorts of 43, tested in their true space and in an unrelated one; and the learnt one."""
    found, errors = {"true": Counter[object](), "unrelated": Counter[object]()}, []
    for seed in range(FIRST_SEED, FIRST_SEED + 30):
        cohort = simulate(seed, 43, flipped=0.05)
        spaces = {"true": cohort.space, "unrelated": simulate(2 * seed, 1).space}
        for name, space in spaces.items():
            _, test = cohort.validate(space)
            found[name][test["verdict"]] += 1
        learnt = unfold(cohort.graphs, len(cohort.space), 2)
        errors.append(procrustes(cohort.space, np.pad(learnt, [(0, 0), (0, 2)])[:, :2])[2])
    print({name: dict(counts) for name, counts in found.items()})
    print(f"the learnt layout misses a median {np.median(errors):.1%} of the true variance")


if __name__ == "__main__":
    for part in (cohesion, teams, verdicts):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
