"""Does the space explain the answers? People's centres predict answers that they have not seen.

Each person's decided pairs are dealt into folds, so that a pair's repeats stay together. The
centres, the population's ranking and the learnt space are all fitted without the fold that scores
them. Shuffling the items' positions gives the score of a space that means nothing.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats, Ints
from robopref.group import verdicts
from robopref.group.centres import chebyshev_centres, space_bound
from robopref.group.graphs import Graphs, distinct, unnamed
from robopref.group.halfspaces import Polytopes, margins
from robopref.group.intervals import mean_interval, with_interval
from robopref.group.unfolding import unfold
from robopref.ranking.bradley_terry import bradley_terry

FOLDS = 5
SHUFFLES = 19  # the fewest that can reach the level
LEVEL, WEAK_LEVEL = 0.05, 0.15
MOST_EDGES = 8_000  # behind the centres of one space: a large cohort is scored on a sample
FEWEST_PEOPLE = 20  # in that sample
EVEN = 1e-4  # a centre this near a bisector calls it even, and scores half


@dataclass(frozen=True)
class Fold:
    """Everyone's graphs without the held-out edges, and those edges."""

    seen: Graphs
    held_out: Graphs


def validate(
    personal: Graphs,
    space: Floats,
    source: str,
    dimensions: int,
    rng: np.random.Generator,
) -> tuple[pd.DataFrame, dict[str, str | float]]:
    """Each predictor's share of the held-out answers, and the verdict on the space in use."""
    if not (folds := make_folds(unnamed(personal), rng)):
        return pd.DataFrame(), {"verdict": verdicts.UNTESTED}
    learnt = [unfold(fold.seen, len(space), dimensions) for fold in folds]
    used = learnt if source == verdicts.LEARNT else [space] * len(folds)
    orders = _shuffles(len(space), rng)
    layouts = {source: used, verdicts.LEARNT: learnt}
    shuffled = [[layout[order] for layout in used] for order in orders]
    scores = centres_predict(folds, [*layouts.values(), *shuffled])
    hits = dict(zip(layouts, scores, strict=False))
    hits[verdicts.RANKING] = np.concatenate([ranking_predicts(f, len(space)) for f in folds])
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


def make_folds(personal: Graphs, rng: np.random.Generator) -> list[Fold]:
    """The folds, from those who decided two pairs or more."""
    sizes = np.bincount(personal.owner, minlength=personal.number)
    eligible = rng.permutation(np.flatnonzero(sizes > 1))
    if not len(eligible):
        return []
    chosen = eligible[: max(FEWEST_PEOPLE, int(np.sum(sizes[eligible].cumsum() <= MOST_EDGES)))]
    number = min(FOLDS, math.ceil(MOST_EDGES / sizes[chosen].sum()))
    turn = np.empty(len(personal.owner), int)
    turn[np.lexsort([rng.random(len(turn)), personal.owner])] = np.arange(len(turn))
    fold = np.where(np.isin(personal.owner, chosen), turn % FOLDS, -1)
    present = np.unique(fold[fold >= 0])[:number]
    return [Fold(personal.keep(fold != held), personal.keep(fold == held)) for held in present]


def centres_predict(folds: Sequence[Fold], layouts: Sequence[Sequence[Floats]]) -> Floats:
    """1, ½ or 0 for each held-out edge (layouts, edges), where a layout has a space per fold."""
    askers = []
    for fold in folds:
        people, person_of = np.unique(fold.held_out.owner, return_inverse=True)
        patterns, pattern_of = distinct(fold.seen.select(people))
        askers.append((patterns, pattern_of[person_of], fold.held_out))
    tasks = [
        (*asker, space if space.size else np.zeros((len(space), 1)))
        for layout in layouts
        for asker, space in zip(askers, layout, strict=True)
    ]
    parts = [Polytopes.of(patterns, space) for patterns, *_, space in tasks]
    sizes = [part.number for part in parts]
    bounds = np.repeat([space_bound(space) for *_, space in tasks], sizes)
    centres = np.split(chebyshev_centres(Polytopes.join(parts), bounds)[1], np.cumsum(sizes)[:-1])
    hits = [
        _hits(margins(edges, space, found[asker, : space.shape[1]]))
        for (_, asker, edges, space), found in zip(tasks, centres, strict=True)
    ]
    return np.concatenate(hits).reshape(len(layouts), -1)


def ranking_predicts(fold: Fold, items: int) -> Floats:
    """The same for the population's Bradley-Terry ranking, which knows nobody from anybody."""
    scores, _, _ = bradley_terry(fold.seen.comparisons(items), fold.seen.owner)
    return _hits(scores[fold.held_out.winner] - scores[fold.held_out.loser])


def _hits(margins: Floats) -> Floats:
    return np.where(np.abs(margins) < EVEN, 0.5, margins > 0)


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
