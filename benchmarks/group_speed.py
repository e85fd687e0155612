"""CPU time of the group analysis: ./run python benchmarks/group_speed.py

Name any of programs, scale and blocks to run only those.
"""

import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cvxpy as cp
import numpy as np
from threadpoolctl import threadpool_limits

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from group_cohorts import Cohort, simulate
from robopref.group.centres import chebyshev_centres, space_bound
from robopref.group.graphs import distinct
from robopref.group.halfspaces import Polytopes, bisectors

ONE_BY_ONE = 300  # people timed for the baseline, whose time is in proportion to their number


def _seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _one_by_one(cohort: Cohort) -> None:
    """The literal Chebyshev program alone: no region, no relaxation and no tie-break."""
    graphs = cohort.graphs
    for rows in graphs.rows()[:ONE_BY_ONE]:
        normals, offsets, _ = bisectors(cohort.space, graphs.winner[rows], graphs.loser[rows])
        x, r = cp.Variable(2), cp.Variable()
        cp.Problem(cp.Maximize(r), [normals @ x + r <= offsets]).solve(cp.CLARABEL)


def _together(cohort: Cohort) -> None:
    patterns, _ = distinct(cohort.graphs)
    chebyshev_centres(Polytopes.of(patterns, cohort.space), space_bound(cohort.space))


def programs() -> None:
    """10,000 people's centres, against one cvxpy solve each."""
    for items in (5, 8):
        cohort = simulate(0, 10_000, items, asked=10, flipped=0.05)
        few = simulate(0, ONE_BY_ONE, items, asked=10, flipped=0.05)
        baseline = _seconds(partial(_one_by_one, few)) * 10_000 / ONE_BY_ONE
        ratio = baseline / _seconds(partial(_together, cohort))
        print(f"{items} items, {distinct(cohort.graphs)[0].number} patterns: {ratio:.0f}x as fast")


def scale() -> None:
    """The whole analysis, with 10 answers a person."""
    for items, sizes in ((8, (1000, 10_000)), (200, (1000, 10_000)), (5, (1000, 10_000, 100_000))):
        before = 0.0
        for people in sizes:
            cohort = simulate(0, people, items, asked=10, flipped=0.05)
            taken = _seconds(partial(cohort.analyse, cohort.table(), team_size=5))
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            growth = f" ({taken / before:.1f}x)" if before else ""
            print(
                f"{items} items, {people} people: {taken:.1f} s{growth}, peak so far {peak:.0f} MB"
            )
            before = taken


def blocks() -> None:
    """A block of an EEG study: 11 people, 9 items and 9 soft answers each."""
    cohorts = [simulate(seed, 11, 9, asked=9, flipped=0.2, soft=True) for seed in range(10)]
    print(f"a small block: {np.mean([_seconds(cohort.analyse) for cohort in cohorts]):.2f} s")


if __name__ == "__main__":
    threadpool_limits(1)  # as in a job; idle threads would count as CPU time
    for part in (programs, blocks, scale):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
