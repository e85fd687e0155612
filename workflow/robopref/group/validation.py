"""Does the space explain the answers? People's centres predict answers that they have not seen.

Each person's decided pairs are dealt into folds, so that a pair's repeats stay together. The
centres, the population's ranking and any space that the answers choose or shape are all fitted
without the fold that scores them. Shuffling the items' positions gives the score of a space that
means nothing.
"""

import math

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats, Ints
from robopref.group import verdicts
from robopref.group.choice import Choice
from robopref.group.graphs import Graphs, unnamed
from robopref.group.held_out import Fold, centres_predict, deal, hits_of, make_folds
from robopref.group.intervals import mean_interval, with_interval
from robopref.group.unfolding import unfold
from robopref.ranking.bradley_terry import bradley_terry

SHUFFLES = 19  # the fewest that can reach the level
LEVEL, WEAK_LEVEL = 0.05, 0.15


def validate(
    personal: Graphs, choice: Choice, source: str, rng: np.random.Generator
) -> tuple[pd.DataFrame, dict[str, str | float]]:
    """Each predictor's share of the held-out answers, and the verdict on the space in use.

    That space is called `source`. In each fold, `choice` picks and fits it afresh.
    """
    dealt, items = deal(personal := unnamed(personal), rng), choice.items
    if not (numbered := make_folds(personal, dealt)):
        return pd.DataFrame(), {"verdict": verdicts.UNTESTED}
    folds = list(numbered.values())
    used = [choice.fit(choice.pick(personal, dealt, k), f.seen) for k, f in numbered.items()]
    orders, layouts = _shuffles(items, rng), {source: used}
    if source != verdicts.LEARNT:
        layouts[verdicts.LEARNT] = [unfold(f.seen, items, choice.dimensions[0]) for f in folds]
    shuffled = [[layout[order] for layout in used] for order in orders]
    scores = centres_predict(folds, [*layouts.values(), *shuffled])
    hits = dict(zip(layouts, scores, strict=False))
    hits[verdicts.RANKING] = np.concatenate([ranking_predicts(f, items) for f in folds])
    hits[verdicts.SHUFFLED] = scores[len(layouts) :].mean(axis=0)

    table = _shares(hits, source, np.concatenate([fold.held_out.owner for fold in folds]))
    as_good = np.sum(scores[len(layouts) :].sum(axis=1) >= hits[source].sum())
    p_value = (1 + as_good) / (1 + len(orders))
    beats = table.set_index("predictor")["lead_low"] > 0
    if len(orders) < SHUFFLES:
        verdict = verdicts.UNTESTED
    elif p_value <= LEVEL:
        verdict = verdicts.PERSONAL if beats[verdicts.RANKING] else verdicts.SHARED
    elif p_value <= WEAK_LEVEL and beats[verdicts.SHUFFLED]:
        verdict = verdicts.WEAK
    else:
        verdict = verdicts.NOTHING
    return table, {"verdict": verdict, "p_value": p_value}


def ranking_predicts(fold: Fold, items: int) -> Floats:
    """The same for the population's Bradley-Terry ranking, which knows nobody from anybody."""
    scores, _, _ = bradley_terry(fold.seen.comparisons(items), fold.seen.owner)
    return hits_of(scores[fold.held_out.winner] - scores[fold.held_out.loser])


def _shuffles(items: int, rng: np.random.Generator) -> list[Ints]:
    """Different orders of the items, none of them the true one."""
    orders = {tuple(range(items)): None}
    while len(orders) < min(SHUFFLES + 1, math.factorial(items)):
        orders[tuple(rng.permutation(items))] = None
    return [np.array(order) for order in orders][1:]


def _shares(hits: dict[str, Floats], source: str, owner: Ints) -> pd.DataFrame:
    """Each predictor's share, and the lead of the space in use over it, person by person."""
    _, person, answers = np.unique(owner, return_inverse=True, return_counts=True)
    rows = []
    for name, found in hits.items():
        share = np.clip(mean_interval(np.bincount(person, found), answers.astype(float)), 0, 1)
        lead = mean_interval(np.bincount(person, hits[source] - found), answers.astype(float))
        row = with_interval("share", *share) | (
            with_interval("lead", *lead) if name != source else {}
        )
        rows.append({"predictor": name, "people": len(answers), "answers": len(owner), **row})
    return pd.DataFrame(rows)
