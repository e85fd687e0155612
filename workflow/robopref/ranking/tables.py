"""The ranking tables, from the table of preferences."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

import numpy as np
import pandas as pd

from robopref.arrays import Floats
from robopref.cohort import headline, natural_ranks, respondents
from robopref.names import ANONYMOUS
from robopref.parallel import in_parallel
from robopref.progress import progress
from robopref.ranking import metrics
from robopref.ranking.bayes_tables import describe_blocks, rank_by_bayes
from robopref.ranking.bradley_terry import bradley_terry
from robopref.ranking.comparisons import Candidates, Comparisons, grouped
from robopref.ranking.names import FEATURE_SOURCES, KEYS, KINDS
from robopref.ranking.rankers import BY_FEATURES, BY_IDENTITY
from robopref.stimuli import Stimuli

Parts = list[tuple[str, pd.DataFrame]]  # rows, and the name of their table

UNCERTAINTY = ["p_best", "rank_low", "rank_high", "p_interval"]
COLUMNS = {
    "ranks": ["ranker", "item", "score", "rank", *UNCERTAINTY],
    "scores": ["ranker", "regret", "ndcg1", "ndcg3"],
    "next_pairs": ["item_a", "item_b", "gain"],
    "explanations": [f"p_{kind}" for kind in KINDS],
    "cares": ["feature", "prefers", "importance", "p_alone", "slope"],
}


def rank_people(
    preferences: pd.DataFrame,
    candidates: Candidates,
    stimuli: Stimuli,
    borrow: bool = True,
    seed: int = 0,
    processes: int = 1,
) -> dict[str, pd.DataFrame]:
    """Every table about named people, by the names in `COLUMNS`."""
    described = describe_blocks(stimuli, candidates, seed)

    def scored(keys: pd.DataFrame, ranker: str, raw: Floats, **more: object) -> Parts:
        items = candidates[block := keys["block"].iloc[0]]
        labels, scores = keys.assign(ranker=ranker), metrics.without_noise(raw)
        distances = _distances(stimuli, keys["participant"], block, items)
        ranks = _ranks(labels, items, scores).assign(**more)
        return [("ranks", ranks), ("scores", _scores(labels, scores, distances))]

    def by_paper(block: str, table: pd.DataFrame) -> Parts:
        keys, by_ranker = _rank_by_paper(
            table, candidates[block], _features(stimuli, block, candidates[block])
        )
        return [part for ranker, raw in by_ranker.items() for part in scored(keys, ranker, raw)]

    def by_bayes(table: pd.DataFrame) -> Parts:
        parts = []
        for ranking in rank_by_bayes(table, candidates, described, borrow, seed):
            belief, rows = ranking.belief, ranking.patterns
            uncertainty = {name: getattr(belief, name)[rows].ravel() for name in UNCERTAINTY}
            parts += scored(ranking.keys, "bayes", belief.score[rows], **uncertainty)
            parts += [("next_pairs", headline(ranking.next_pairs())), ("cares", ranking.cares())]
            parts += [("explanations", ranking.explanations())]
        return parts

    named = preferences[preferences["participant"] != ANONYMOUS]
    tasks = [partial(by_paper, *one) for one in named.groupby("block", sort=False)]
    tasks += [partial(by_bayes, kind) for _, kind in preferences.groupby(["decoder", "feedback"])]
    parts = list(chain.from_iterable(in_parallel(tasks, processes, "sets of rankings")))
    return {
        name: _gathered([rows for kind, rows in parts if kind == name], [*KEYS, *columns])
        for name, columns in COLUMNS.items()
    }


def rank_population(preferences: pd.DataFrame, candidates: Candidates) -> pd.DataFrame:
    """population.tsv: Bradley-Terry scores from everyone's preferences together."""
    rows = []
    for (block, feedback), table in headline(preferences).groupby(
        ["block", "feedback"], sort=False
    ):
        items, people = candidates[block], respondents(table["participant"])[0]
        fitted = bradley_terry(Comparisons.of(table, items), people)
        rows += [(block, feedback, *one, len(table)) for one in zip(items, *fitted, strict=True)]
    return pd.DataFrame(
        rows, columns=["block", "feedback", "item", "score", "se", "se_people", "n"]
    )


def _rank_by_paper(
    table: pd.DataFrame, items: Sequence[str], features: Floats
) -> tuple[pd.DataFrame, dict[str, Floats]]:
    """The keys of one block's rankings, and each ranker's scores (rankings, items)."""
    rankers = BY_IDENTITY | (BY_FEATURES if features.size else {})
    keys, answers = zip(*grouped(table, items, KEYS), strict=True)
    patterns = [one.first.tobytes() + one.second.tobytes() + one.p.tobytes() for one in answers]
    distinct = dict(zip(patterns, answers, strict=True))
    rows = pd.Index(list(distinct), object).get_indexer(patterns)
    scores = {
        name: np.array([ranker(one, features) for one in progress(distinct.values(), "rankings")])[
            rows
        ]
        for name, ranker in rankers.items()
    }
    return pd.DataFrame(keys, columns=KEYS), scores


def _features(stimuli: Stimuli, block: str, items: Sequence[str]) -> Floats:
    """Features with a mean variance of one, so that the L2 penalty means the same in any unit.

    They are turned to their principal axes, which changes no score and leaves fewer columns.
    """
    described = stimuli.describe(block, items, FEATURE_SOURCES)
    if described is None:
        return np.zeros((len(items), 0))
    features = described[1].to_numpy()
    left, lengths, _ = np.linalg.svd(features / np.sqrt(np.mean(features**2)), full_matrices=False)
    return np.asarray(left * lengths)


def _distances(stimuli: Stimuli, people: pd.Series, block: str, items: Sequence[str]) -> Floats:
    """(people, items): the distances to each person's target, or NaN where they have none."""
    found = {who: stimuli.distances(who, block, items) for who in people.unique()}
    unknown = np.full(len(items), np.nan)
    return np.array([unknown if found[who] is None else found[who] for who in people])


def _ranks(labels: pd.DataFrame, items: Sequence[str], scores: Floats) -> pd.DataFrame:
    return labels.loc[labels.index.repeat(len(items))].assign(
        item=list(items) * len(labels), score=scores.ravel(), rank=metrics.ranks(scores).ravel()
    )


def _scores(labels: pd.DataFrame, scores: Floats, distances: Floats) -> pd.DataFrame:
    known = ~np.isnan(distances[:, 0])
    scores, distances = scores[known], distances[known]
    gains = {f"ndcg{top}": metrics.ndcg(scores, distances, top) for top in (1, 3)}
    return labels[known].assign(regret=metrics.regret(scores, distances), **gains)


def _gathered(parts: Sequence[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    """One table, in the order of its keys."""
    filled = [part for part in parts if len(part)] or [pd.DataFrame()]
    table = pd.concat(filled, ignore_index=True).reindex(columns=columns)
    places = [natural_ranks(table[key]) for key in ("feedback", "decoder", "participant", "block")]
    return table.take(np.lexsort(places)).reset_index(drop=True)
