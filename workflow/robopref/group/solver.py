"""Linear programs with one answer, whatever the order of their rows."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress

import cvxpy as cp
import numpy as np

ACTIVE = 1e-7  # a smaller dual value binds nothing
FAR = 100.0  # where sides that are all but parallel meet
TOLERANCES = ("tol_gap_abs", "tol_gap_rel", "tol_feas")
FEASIBLE = {"tol_infeas_abs": 1e-15, "tol_infeas_rel": 1e-15}  # as every program here is
TIGHT = dict.fromkeys(TOLERANCES, 1e-11) | {f"reduced_{name}": 1e-8 for name in TOLERANCES}

Stage = tuple[cp.Expression, Sequence[cp.Expression]]


def minimise(stages: Sequence[Stage], shortest: cp.Expression | None = None) -> None:
    """Solve linear programs one after another, each among the optima of those before. A stage is a
    cost and the affine vectors that it adds to those kept at or below zero. Of the optima that
    remain, take the one at which the vector `shortest` is so.

    By complementary slackness, a program's optima are the feasible points at which every row with
    a positive dual value is tight. Such rows are held where the solver left them, which keeps the
    optimum and can never make the next stage infeasible.
    """
    optima: list[cp.Constraint] = []
    for cost, nonpositive in stages:
        constraints = [*optima, cp.hstack([cp.vec(part, order="C") for part in nonpositive]) <= 0]
        _solve(cp.Problem(cp.Minimize(cost), constraints), linear=True)
        optima = [narrowed for one in constraints for narrowed in _narrow(one)]
    if shortest is not None:
        # An entry far out is scaled down, or its square would drown all the others.
        scaled = cp.multiply(FAR / np.maximum(FAR, np.abs(shortest.value)), shortest)
        _solve(cp.Problem(cp.Minimize(cp.sum_squares(scaled)), optima), linear=False)


def _narrow(constraint: cp.Constraint) -> Iterator[cp.Constraint]:
    """What the optima of the program just solved keep of one of its constraints."""
    rows = constraint.args[0]
    values = np.asarray(rows.value)
    held = constraint.dual_value > np.maximum(ACTIVE, -values)
    held |= isinstance(constraint, cp.constraints.Equality)
    if len(fixed := np.flatnonzero(held)):
        yield rows[fixed] == values[fixed]
    if len(free := np.flatnonzero(~held)):
        yield rows[free] <= np.maximum(values[free], 0)


def _solve(program: cp.Problem, linear: bool) -> None:
    """The interior-point method takes time in proportion to the number of people, where the
    simplex method takes their square. The latter steps in if a layout is too ill-conditioned.
    """
    for solver, options in (
        (cp.CLARABEL, TIGHT | FEASIBLE),
        (cp.HIGHS, {}) if linear else (cp.CLARABEL, FEASIBLE),
    ):
        with warnings.catch_warnings(), suppress(cp.SolverError):
            warnings.filterwarnings("ignore", "Solution may be inaccurate")  # of TIGHT, that is
            program.solve(solver, warm_start=False, **options)
            if program.status in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE):
                return
    raise RuntimeError(f"a program that is feasible by construction was {program.status}")
