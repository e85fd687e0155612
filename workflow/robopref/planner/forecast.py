"""Regret and the error of the cohesion estimate at each size of study."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats, Ints
from robopref.core.progress import progress
from robopref.group import cohesion, graphs
from robopref.group.halfspaces import bisectors
from robopref.planner.assumptions import Assumptions
from robopref.planner.cohort import Cohort, draw_cohort
from robopref.ranking.bradley_terry import BradleyTerry
from robopref.ranking.comparisons import Comparisons
from robopref.ranking.live import LiveRanker
from robopref.ranking.metrics import regret
from robopref.ranking.rankers import borda_confidence

RANKED = 8  # people of each imagined study, for the personal regret

Row = dict[str, object]


def forecast(
    assumed: Assumptions,
    comparisons: Sequence[int],
    participants: Sequence[int],
    repeats: int,
    seed: int,
) -> dict[str, pd.DataFrame]:
    """The tables `person` and `group`. Every size is tried on the same `repeats` studies.

    Regrets are shares of the regret of a blind pick. Errors are shares of the true spread.
    """
    if assumed.items < 3:  # two items have no plane to lie in
        return {"person": pd.DataFrame(), "group": pd.DataFrame()}
    comparisons, participants = sorted(set(comparisons)), sorted(set(participants))
    personal: list[Row] = []
    pooled: list[Row] = []
    for rng in progress(np.random.default_rng(seed).spawn(repeats), "simulated studies"):
        cohort = draw_cohort(rng, assumed, max(RANKED, *participants), max(comparisons))
        personal += _personal(cohort, comparisons)
        pooled += _pooled(cohort, comparisons, participants, assumed.spread)
    person = pd.DataFrame(personal).groupby(["ranker", "comparisons"]).apply(_regret)
    sizes = pd.DataFrame(pooled).groupby(["comparisons", "participants"])
    group = sizes.apply(_regret).join(sizes["error"].apply(_errors).unstack())
    tables = {"person": person, "group": group}
    return {name: t.reset_index().assign(**assumed.described()) for name, t in tables.items()}


def estimated_spread(space: Floats, answers: Comparisons, people: Ints) -> float:
    """The `spread` that the group analysis would report; NaN if it would report none."""
    edges = graphs.population_edges(graphs.personal_graphs(answers, people))
    winner, loser, p, n = (edges[name].to_numpy() for name in ("winner", "loser", "p", "n"))
    normals, offsets, apart = bisectors(space, winner, loser)
    return cohesion.spread(normals, offsets, p[apart], n[apart])


def bayes(answers: Comparisons, features: Floats) -> Floats:
    """Our ranker's scores. It is not told where the items lie: no real study knows exactly."""
    ranker = LiveRanker(range(answers.items))
    for answer in zip(answers.first, answers.second, answers.p, strict=True):
        ranker.tell(*answer)
    return np.array(list(ranker.scores().values()))


def _personal(cohort: Cohort, comparisons: Sequence[int]) -> Iterator[Row]:
    for number, ranker in product(comparisons, (bayes, borda_confidence)):
        judged = []
        for who in range(RANKED):
            answers, _ = cohort.answers(slice(who, who + 1), number)
            judged.append(_judged(ranker(answers, cohort.space), cohort.distances[who]))
        yield {"ranker": ranker.__name__, "comparisons": number, **pd.DataFrame(judged).mean()}


def _pooled(
    cohort: Cohort, comparisons: Sequence[int], participants: Sequence[int], spread: float
) -> Iterator[Row]:
    for number, size in product(comparisons, participants):
        answers, people = cohort.answers(slice(size), number)
        error = abs(estimated_spread(cohort.space, answers, people) / spread - 1)
        judged = _judged(BradleyTerry(answers).scores, cohort.expected_distances)
        yield {"comparisons": number, "participants": size, "error": error, **judged}


def _judged(scores: Floats, distances: Floats) -> dict[str, float]:
    ranked, blind = (float(regret(order, distances)) for order in (scores, 0 * scores))
    return {"regret": ranked, "blind": blind}


def _regret(studies: pd.DataFrame) -> pd.Series:
    shares = studies["regret"] / studies["blind"].mean()
    return pd.Series({"regret": shares.mean(), "regret_se": shares.sem()})


def _errors(errors: pd.Series) -> pd.Series:
    """A study without an estimate counts as worse than any that has one."""
    median, most = np.quantile(errors.fillna(np.inf), [0.5, 0.9], method="inverted_cdf")
    summary = {"spread_error": median, "spread_error_90": most, "no_estimate": errors.isna().mean()}
    return pd.Series(summary).replace(np.inf, np.nan)
