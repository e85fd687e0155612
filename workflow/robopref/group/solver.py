"""Linear programs with one answer, whatever the order of their rows."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import cvxpy as cp
import numpy as np

ACTIVE = 1e-7  # a smaller dual value binds nothing
FAR = 100.0  # where sides that are all but parallel meet
TOLERANCES = ("tol_gap_abs", "tol_gap_rel", "tol_feas")
TIGHT = dict.fromkeys(TOLERANCES, 1e-11) | {f"reduced_{name}": 1e-8 for name in TOLERANCES}
# An interior-point method takes time in proportion to the number of people, where the simplex
# method takes their square. Later attempts step in if a layout is too ill-conditioned.
INTERIOR = {"solver": cp.CLARABEL, "tol_infeas_abs": 1e-15, "tol_infeas_rel": 1e-15}
LINEAR = INTERIOR | TIGHT, {"solver": cp.HIGHS}, INTERIOR
QUADRATIC = INTERIOR | TIGHT, INTERIOR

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
        if not _solve(cp.Problem(cp.Minimize(cost), constraints), LINEAR):
            raise RuntimeError("no solver found the optimum of a program that has one")
        optima = [narrowed for constraint in constraints for narrowed in _narrow(constraint)]
    if shortest is not None:
        # An entry far out is scaled down, or its square would drown all the others.
        scaled = cp.multiply(FAR / np.maximum(FAR, np.abs(shortest.value)), shortest)
        program = cp.Problem(cp.Minimize(cp.sum_squares(scaled)), optima)
        found = [(variable, variable.value) for variable in program.variables()]
        if not _solve(program, QUADRATIC):  # the optima are too thin a set to move in
            for variable, value in found:
                variable.value = value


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


def _solve(program: cp.Problem, attempts: Sequence[Mapping[str, Any]]) -> bool:
    for options in attempts:
        with warnings.catch_warnings(), suppress(cp.SolverError):
            warnings.filterwarnings("ignore", "Solution may be inaccurate")  # of TIGHT, that is
            program.solve(warm_start=False, **options)
            if program.status in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE):
                return True
    return False
