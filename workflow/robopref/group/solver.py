"""Linear programs with one answer, whatever the order of their rows."""

import warnings
from collections.abc import Sequence

import cvxpy as cp
import numpy as np

ACTIVE = 1e-7  # a dual value above this binds its row
TIGHT = {"tol_gap_abs": 1e-11, "tol_gap_rel": 1e-11, "tol_feas": 1e-10}


def minimise(
    costs: Sequence[cp.Expression],
    nonpositive: Sequence[cp.Expression],
    tie_break: cp.Expression | None = None,
) -> None:
    """Minimise linear `costs` one after another, each among the optima of those before, and then
    a strictly convex `tie_break`, keeping the affine vectors `nonpositive` at or below zero.

    By complementary slackness, a program's optima are the feasible points at which every row with
    a positive dual value holds with equality. Fixing those rows keeps each optimum exactly.
    """
    rows = cp.hstack([cp.vec(part, order="C") for part in nonpositive if part.size])
    bound = np.zeros(rows.size, bool)
    for cost in [*costs, *([] if tie_break is None else [tie_break])]:
        free, fixed = np.flatnonzero(~bound), np.flatnonzero(bound)
        loose = [rows[free] <= 0] if len(free) else []
        program = cp.Problem(cp.Minimize(cost), loose + ([rows[fixed] == 0] if len(fixed) else []))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Solution may be inaccurate")  # of TIGHT, that is
            program.solve(cp.CLARABEL, **TIGHT) if cost is tie_break else program.solve(cp.HIGHS)
        if program.status not in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE):
            raise RuntimeError(f"a program that is feasible by construction was {program.status}")
        for constraint in loose:
            bound[free[np.asarray(constraint.dual_value) > ACTIVE]] = True
