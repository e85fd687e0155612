"""The ranking tables, from the table of preferences."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats
from robopref.core.frames import Tables, TableSet, stack_all
from robopref.core.ids import ANONYMOUS
from robopref.core.items import Items
from robopref.core.methods import HEADLINE_RANKER, refuse_taken
from robopref.core.parallel import in_parallel
from robopref.core.preferences import Preferences, headline, natural_ranks
from robopref.core.progress import progress
from robopref.core.tables import ranking as schemas
from robopref.ranking import metrics
from robopref.ranking.averages import averages
from robopref.ranking.bayes.explanations import standardised
from robopref.ranking.bayes_tables import block_features, block_prior, rank_by_bayes
from robopref.ranking.comparisons import grouped
from robopref.ranking.large_blocks import MOST_ITEMS, rank_large_block
from robopref.ranking.names import FEATURE_SOURCES, KEYS
from robopref.ranking.own_ranker import OwnRanker, Scorer, own_scorers
from robopref.ranking.population import conclusions, rank_population
from robopref.ranking.rankers import RANKERS

Parts = list[tuple[str, pd.DataFrame]]  # rows, and the name of their table

UNCERTAINTY = ["p_best", "rank_low", "rank_high", "p_interval"]


def ranking_tables(
    preferences: Preferences,
    stimuli: Items,
    borrow: bool = True,
    seed: int = 0,
    own: Mapping[str, OwnRanker] | None = None,
    processes: int = 1,
) -> TableSet:
    """Every table in ranking/. `own` has the user's rankers, by name."""
    refuse_taken("rankers", own or {}, RANKERS)
    tables: TableSet = TableSet(
        (schemas.PERSONAL, lambda: rank_people(preferences, stimuli, borrow, seed, own, processes)),
        ([schemas.POPULATION], lambda: {"population": rank_population(preferences)}),
        (schemas.CONCLUSIONS, lambda: conclusions(preferences)),
        (schemas.AVERAGES, lambda: averages(tables)),
    )
    return tables


def rank_people(
    preferences: Preferences,
    stimuli: Items,
    borrow: bool = True,
    seed: int = 0,
    own: Mapping[str, OwnRanker] | None = None,
    processes: int = 1,
) -> Tables:
    """The tables about named people."""
    candidates = preferences.candidates
    large = [block for block, items in candidates.items() if len(items) > MOST_ITEMS]
    features = block_features(stimuli, candidates)
    described = {
        block: (block_prior(stimuli, items, features[block], seed), features[block])
        for block, items in candidates.items()
        if block not in large
    }

    def scored(keys: pd.DataFrame, ranker: str, raw: Floats, **more: object) -> Parts:
        items = candidates[block := keys["block"].iloc[0]]
        labels, scores = keys.assign(ranker=ranker), metrics.without_noise(raw)
        distances = target_distances(stimuli, keys["participant"], block, items)
        ranks = rank_rows(labels, items, scores).assign(**more)
        return [("ranks", ranks), ("scores", score_rows(labels, scores, distances))]

    def scorers(block: str) -> dict[str, Scorer]:
        papers = _paper_scorers(_features(stimuli, block, candidates[block]))
        return papers | own_scorers(own or {}, stimuli, block, candidates[block])

    def in_large(block: str, table: pd.DataFrame) -> Parts:
        items = candidates[block]
        values = [standardised(source).values for source in features[block].values()]
        known = np.hstack([np.zeros((len(items), 0)), *values])
        return rank_large_block(table, items, known, scorers(block), stimuli, borrow, seed)

    def one_by_one(block: str, table: pd.DataFrame) -> Parts:
        keys, by_ranker = _score_each_person(table, candidates[block], scorers(block))
        return [part for ranker, raw in by_ranker.items() for part in scored(keys, ranker, raw)]

    def by_bayes(table: pd.DataFrame) -> Parts:
        parts = []
        for ranking in rank_by_bayes(table, candidates, described, borrow, seed):
            belief, rows = ranking.belief, ranking.patterns
            uncertainty = {name: getattr(belief, name)[rows].ravel() for name in UNCERTAINTY}
            parts += scored(ranking.keys, HEADLINE_RANKER, belief.score[rows], **uncertainty)
            parts += [("next_pairs", headline(ranking.next_pairs())), ("cares", ranking.cares())]
            parts += [("explanations", ranking.explanations())]
            parts += [("first_choices", ranking.first_choices())]
        return parts

    in_a_large = preferences.table["block"].isin(large)
    table, kinds = preferences.table[~in_a_large], preferences.table[in_a_large].groupby(KEYS[1:])
    blocks = table[table["participant"] != ANONYMOUS].groupby("block", sort=False)
    tasks = [partial(one_by_one, block, rows) for block, rows in blocks]
    tasks += [partial(by_bayes, rows) for _, rows in table.groupby(["decoder", "feedback"])]
    tasks += [partial(in_large, block, rows) for (block, *_), rows in kinds]
    parts = chain.from_iterable(in_parallel(tasks, processes, "sets of rankings"))
    return {key: _sorted(rows) for key, rows in stack_all(schemas.PERSONAL, parts).items()}


def _paper_scorers(features: Floats) -> dict[str, Scorer]:
    return {
        ranker.name: partial(ranker.score, features=features)  # type: ignore[call-arg]
        for ranker in RANKERS
        if ranker.score and (features.size or not ranker.needs_features)
    }


def _score_each_person(
    table: pd.DataFrame, items: Sequence[str], scorers: Mapping[str, Scorer]
) -> tuple[pd.DataFrame, dict[str, Floats]]:
    """The keys of one block's rankings, and each ranker's scores (rankings, items)."""
    keys, answers = zip(*grouped(table, items, KEYS), strict=True)
    patterns = [said.first.tobytes() + said.second.tobytes() + said.p.tobytes() for said in answers]
    distinct = dict(zip(patterns, answers, strict=True))
    rows = pd.Index(list(distinct), object).get_indexer(patterns)
    scores = {
        name: np.array([score(said) for said in progress(distinct.values(), "rankings")])[rows]
        for name, score in scorers.items()
    }
    return pd.DataFrame(keys, columns=KEYS), scores


def _features(stimuli: Items, block: str, items: Sequence[str]) -> Floats:
    """Features with a mean variance of one, so that the L2 penalty means the same in any unit.

    They are turned to their principal axes, which changes no score and leaves fewer columns.
    """
    described = stimuli.describe(block, items, FEATURE_SOURCES)
    if described is None:
        return np.zeros((len(items), 0))
    features = described[1].to_numpy()
    left, lengths, _ = np.linalg.svd(features / np.sqrt(np.mean(features**2)), full_matrices=False)
    return np.asarray(left * lengths)


def target_distances(stimuli: Items, people: pd.Series, block: str, items: Sequence[str]) -> Floats:
    """(people, items): the distances to each person's target, or NaN where they have none."""
    found = {who: stimuli.distances(who, block, items) for who in people.unique()}
    unknown = np.full(len(items), np.nan)
    return np.array([unknown if found[who] is None else found[who] for who in people])


def rank_rows(labels: pd.DataFrame, items: Sequence[str], scores: Floats) -> pd.DataFrame:
    """Rows of ranks.tsv, from scores (rankings, items) and each ranking's keys."""
    return labels.loc[labels.index.repeat(len(items))].assign(
        item=list(items) * len(labels),
        score=np.where(np.isinf(scores), np.nan, scores).ravel(),
        rank=metrics.ranks(scores).ravel(),
    )


def score_rows(labels: pd.DataFrame, scores: Floats, distances: Floats) -> pd.DataFrame:
    """Rows of scores.tsv, for the rankings that have a target."""
    known = ~np.isnan(distances[:, 0])
    return labels[known].assign(**metrics.judged(scores[known], distances[known]))


def _sorted(table: pd.DataFrame) -> pd.DataFrame:
    places = [natural_ranks(table[key]) for key in ("feedback", "decoder", "participant", "block")]
    return table.take(np.lexsort(places)).reset_index(drop=True)
