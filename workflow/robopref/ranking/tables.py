"""The ranking tables, from the table of preferences."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from robopref.arrays import Floats
from robopref.cohort import headline, natural_ranks, respondents
from robopref.names import ANONYMOUS
from robopref.ranking import metrics
from robopref.ranking.bayes_tables import rank_by_bayes
from robopref.ranking.bradley_terry import bradley_terry
from robopref.ranking.comparisons import Candidates, Comparisons, grouped
from robopref.ranking.names import FEATURE_SOURCES, KEYS, KINDS
from robopref.ranking.rankers import BY_FEATURES, BY_IDENTITY
from robopref.stimuli import Stimuli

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
) -> dict[str, pd.DataFrame]:
    """Every table about named people, by the names in `COLUMNS`."""
    parts: dict[str, list[pd.DataFrame]] = {name: [] for name in COLUMNS}

    def record(keys: pd.DataFrame, by_ranker: dict[str, Floats], **more: object) -> None:
        items = candidates[block := keys["block"].iloc[0]]
        distances = _distances(stimuli, keys["participant"], block, items)
        for ranker, raw in by_ranker.items():
            labels, scores = keys.assign(ranker=ranker), metrics.without_noise(raw)
            parts["ranks"].append(_ranks(labels, items, scores).assign(**more))
            parts["scores"].append(_scores(labels, scores, distances))

    for keys, by_ranker in _rank_by_paper(preferences, candidates, stimuli):
        record(keys, by_ranker)
    for ranking in rank_by_bayes(preferences, candidates, stimuli, borrow, seed):
        belief, rows = ranking.belief, ranking.patterns
        uncertainty = {name: getattr(belief, name)[rows].ravel() for name in UNCERTAINTY}
        record(ranking.keys, {"bayes": belief.score[rows]}, **uncertainty)
        parts["next_pairs"].append(headline(ranking.next_pairs()))
        parts["explanations"].append(ranking.explanations())
        parts["cares"].append(ranking.cares())
    return {name: _gathered(parts[name], [*KEYS, *COLUMNS[name]]) for name in COLUMNS}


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
    preferences: pd.DataFrame, candidates: Candidates, stimuli: Stimuli
) -> Iterator[tuple[pd.DataFrame, dict[str, Floats]]]:
    """For each block, the keys of its rankings, and each ranker's scores (rankings, items)."""
    named = preferences[preferences["participant"] != ANONYMOUS]
    for block, table in named.groupby("block", sort=False):
        features = _features(stimuli, block, candidates[block])
        rankers = BY_IDENTITY | (BY_FEATURES if features.size else {})
        keys, answers = zip(*grouped(table, candidates[block], KEYS), strict=True)
        patterns = [one.first.tobytes() + one.second.tobytes() + one.p.tobytes() for one in answers]
        distinct = dict(zip(patterns, answers, strict=True))
        rows = pd.Index(list(distinct), object).get_indexer(patterns)
        scores = {
            name: np.array([ranker(one, features) for one in distinct.values()])[rows]
            for name, ranker in rankers.items()
        }
        yield pd.DataFrame(keys, columns=KEYS), scores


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
