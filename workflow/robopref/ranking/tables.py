"""The ranking tables, from the table of preferences."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from robopref.arrays import Floats
from robopref.cohort import headline, respondents
from robopref.names import ANONYMOUS
from robopref.ranking import metrics
from robopref.ranking.bradley_terry import bradley_terry
from robopref.ranking.comparisons import Comparisons, grouped
from robopref.ranking.rankers import BY_FEATURES, BY_IDENTITY
from robopref.stimuli import Stimuli

KEYS = ["participant", "block", "decoder", "feedback"]
FEATURE_SOURCES = ("trajectories", "features", "video")

Candidates = Mapping[str, Sequence[str]]


def rank_people(
    preferences: pd.DataFrame, candidates: Candidates, stimuli: Stimuli
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """ranks.tsv and scores.tsv: every named person's items by every ranker, and the regrets."""
    ranked, judged = [pd.DataFrame(columns=[*KEYS, "ranker", "item", "score", "rank"])], []
    named = preferences[preferences["participant"] != ANONYMOUS]
    for block, table in named.groupby("block", sort=False):
        items = candidates[block]
        features = _features(stimuli, block, items)
        rankers = BY_IDENTITY | (BY_FEATURES if features.size else {})
        labels, scores = [], []
        for keys, comparisons in grouped(table, items, KEYS):
            distances = stimuli.distances(keys[0], block, items)
            for name, ranker in rankers.items():
                labels.append((*keys, name))
                scores.append(own := metrics.without_noise(ranker(comparisons, features)))
                if distances is not None:
                    gains = [metrics.ndcg(own, distances, top) for top in (1, 3)]
                    judged.append((*labels[-1], metrics.regret(own, distances), *gains))
        rows = pd.DataFrame(labels, columns=[*KEYS, "ranker"])
        ranked.append(
            rows.loc[rows.index.repeat(len(items))].assign(
                item=list(items) * len(rows),
                score=np.concatenate(scores),
                rank=np.concatenate([metrics.ranks(own) for own in scores]),
            )
        )
    judged_table = pd.DataFrame(judged, columns=[*KEYS, "ranker", "regret", "ndcg1", "ndcg3"])
    return pd.concat(ranked[1:] or ranked, ignore_index=True), judged_table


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
