"""How well each ranker predicts answers that it has not seen.

For `answers`, each person's pairs are dealt into folds, so that a pair's repeats stay together,
as do the pairs of one ranking.
For `items`, the items are dealt, and every answer about a fold's items is withheld from everyone.
"""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import log_expit

from robopref.core.arrays import Bools, Floats, Ints
from robopref.core.frames import stack
from robopref.core.ids import ANONYMOUS
from robopref.core.items import Items
from robopref.core.methods import HEADLINE_RANKER
from robopref.core.parallel import in_parallel
from robopref.core.preferences import SIDES, Candidates, Preferences, respondents
from robopref.core.tables.reward import VALIDATION
from robopref.ranking.bradley_terry import bradley_terry
from robopref.ranking.comparisons import Comparisons
from robopref.ranking.own_ranker import OwnRanker
from robopref.ranking.tables import rank_people
from robopref.reward.answers import Answers
from robopref.reward.learn import (
    Descriptions,
    Rewards,
    best_combination,
    describe,
    learn,
    strengths,
    values_for,
)
from robopref.reward.names import POPULATION, REWARD

FOLDS = 5
ENOUGH, ENOUGH_A_BLOCK = 300, 30  # held-out answers, after which no further fold is fitted
MOST_ANSWERS = 25_000  # a larger study is validated on a sample of its people
MOST_RANKS = 50_000  # people times items: beyond, the personal rankers get a smaller sample still
IN_LOG_ODDS = (HEADLINE_RANKER, "feature_logistic", REWARD, POPULATION)


def validate(
    taught: pd.DataFrame,
    candidates: Candidates,
    stimuli: Items,
    borrow: bool,
    seed: int,
    own: Mapping[str, OwnRanker] | None,
    processes: int,
) -> pd.DataFrame:
    """validation.tsv. `taught` has one kind of feedback for each person and block."""

    def test(held_out: str, held: Bools) -> list[pd.DataFrame]:
        seen, asked = table[~held], table[held & (table["p_a"] != 0.5)]
        rewards = learn(seen, described, seed, map(best_combination, described.values()))
        gaps = {
            REWARD: reward_gaps(rewards, described, asked),
            POPULATION: _population_gaps(Preferences(seen, candidates), asked),
        }
        few = Preferences(seen[seen.index.isin(ranked)], candidates)
        personal = ranker_gaps(rank_people(few, stimuli, borrow, seed, own)["ranks"], asked)
        gaps = {name: np.where(asked.index.isin(ranked), g, np.nan) for name, g in personal} | gaps
        return [_marked(asked, ranker, held_out, gap) for ranker, gap in gaps.items()]

    table, described = _sample(taught, MOST_ANSWERS, seed), describe(stimuli, candidates)
    ranked = _rankable(table, candidates, seed)
    tasks = [partial(test, held_out, held) for held_out, held in folds(table, seed)]
    if not (marked := [rows for fold in in_parallel(tasks, processes, "folds") for rows in fold]):
        return stack(VALIDATION, [])
    groups = pd.concat(marked).groupby(["block", "feedback", "held_out", "ranker"], sort=False)
    means = groups[["accuracy", "log_loss"]].mean().assign(answers=groups.size()).reset_index()
    return stack(VALIDATION, [means.sort_values(["block", "feedback", "held_out"], kind="stable")])


def folds(table: pd.DataFrame, seed: int) -> Iterator[tuple[str, Bools]]:
    """What is held out, and the rows. No fold depends on the order of the rows, or on a choice."""
    rng, blocks = np.random.default_rng(seed), table["block"].nunique()
    low, high = np.sort(_item_numbers(table), axis=0)
    keys = table[["participant", "block"]].assign(low=low, high=high)
    keys["once"] = np.where(table["participant"] == ANONYMOUS, keys.groupby([*keys]).cumcount(), 0)
    keys = keys.assign(ranking=table["ranking"].fillna(-1))
    keys.loc[table["ranking"].notna(), ["low", "high"]] = -1
    pairs = keys.groupby([*keys]).ngroup().to_numpy()
    owner = keys.groupby(["participant", "block"]).ngroup().groupby(pairs).first().to_numpy()
    pair_fold = (np.argsort(np.lexsort([rng.random(len(owner)), owner])) % FOLDS)[pairs]
    item_fold = rng.permutation(high.max(initial=0) + 1) % FOLDS
    for held_out, first, second in (
        ("answers", pair_fold, pair_fold),
        ("items", item_fold[low], item_fold[high]),
    ):
        tested = 0
        for held in ((first == fold) | (second == fold) for fold in range(FOLDS)):
            if 0 < held.sum() < len(held) and tested < max(ENOUGH, ENOUGH_A_BLOCK * blocks):
                tested += held.sum()
                yield held_out, held


def reward_gaps(
    rewards: Rewards, described: Mapping[str, Descriptions], asked: pd.DataFrame
) -> Floats:
    """The reward of each row's item_a minus that of its item_b; NaN where there is no model."""
    gaps = np.full(len(asked), np.nan)
    people = pd.Index(rewards.participants, dtype="str").get_indexer(asked["participant"])
    for block, rows in asked.groupby("block").indices.items():
        if model := rewards.model_for(described[block]):
            functions = model.functions(values_for(model, described[block]))
            items = described[block][model.bases[0].source].index
            first, second = (items.get_indexer(asked[side].iloc[rows]) for side in SIDES)
            distinct, whose = np.unique(people[rows], return_inverse=True)
            weights = [model.weights(None if who < 0 else who).mean for who in distinct]
            differences = functions[first] - functions[second]
            gaps[rows] = np.sum(differences * np.array(weights)[whose], axis=1)
    return gaps


def ranker_gaps(ranks: pd.DataFrame, asked: pd.DataFrame) -> Iterator[tuple[str, Floats]]:
    """The same for each ranker of ranks.tsv. A person with no answer left in a block gets a tie."""
    keys = ["participant", "block", "feedback"]
    first, second = (pd.MultiIndex.from_frame(asked[[*keys, side]]) for side in SIDES)
    for ranker, rows in ranks.groupby("ranker", sort=False):
        scores = rows.set_index([*keys, "item"])["score"].fillna(-1e300)  # unscored comes last
        gaps = np.nan_to_num(scores.reindex(first).to_numpy() - scores.reindex(second).to_numpy())
        applies = asked["block"].isin(rows["block"].unique()) & (asked["participant"] != ANONYMOUS)
        yield ranker, np.where(applies, gaps, np.nan)


def marks(gaps: Floats, p_a: Floats) -> tuple[Floats, Floats]:
    """1, ½ or 0 for each prediction, and its log loss if the gap is the log-odds for item_a."""
    hits = (1 + np.sign(gaps.round(9)) * np.sign(p_a - 0.5)) / 2
    return hits, -(p_a * log_expit(gaps) + (1 - p_a) * log_expit(-gaps))


def _marked(asked: pd.DataFrame, ranker: str, held_out: str, gaps: Floats) -> pd.DataFrame:
    known = ~np.isnan(gaps)
    hits, losses = marks(gaps[known], asked["p_a"].to_numpy()[known])
    loss = losses if ranker in IN_LOG_ODDS else np.nan
    rows = asked.loc[known, ["block", "feedback"]]
    return rows.assign(ranker=ranker, held_out=held_out, accuracy=hits, log_loss=loss)


def _population_gaps(seen: Preferences, asked: pd.DataFrame) -> Floats:
    gaps, blocks = np.zeros(len(asked)), asked.groupby("block").indices
    for block, rows in seen.table.groupby("block"):
        if block in blocks:
            items, people = seen.candidates[block], respondents(rows["participant"])[0]
            scores = bradley_terry(Comparisons.of(rows, items), people)[0]
            pairs = Comparisons.of(asked.iloc[blocks[block]], items)
            gaps[blocks[block]] = scores[pairs.first] - scores[pairs.second]
    return gaps


def _item_numbers(table: pd.DataFrame) -> tuple[Ints, Ints]:
    numbers = pd.factorize(pd.concat([table[side] for side in SIDES]), sort=True)[0]
    return numbers[: len(table)], numbers[len(table) :]


def _rankable(table: pd.DataFrame, candidates: Candidates, seed: int) -> pd.Index:
    """The rows of people who are few enough for their rankings of all the items to be held."""
    rankings = table[table["participant"] != ANONYMOUS].drop_duplicates(["participant", "block"])
    ranks = rankings["block"].map({block: len(items) for block, items in candidates.items()})
    return _sample(table, len(table) * MOST_RANKS // max(ranks.sum(), 1), seed).index


def _sample(table: pd.DataFrame, size: int, seed: int) -> pd.DataFrame:
    """All the answers of some people, about `size` together."""
    if size >= len(table):
        return table
    people = respondents(table["participant"])[0]
    answers = Answers.of(people, *_item_numbers(table), *strengths(table))
    return table[np.isin(people, answers.person[answers.portions(max(size, 1), seed)[0]])]
