"""A ranking is one answer, and pairs that a live ranker chose dwell on each person's favourites."""

import math

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import robopref
from claims_people import Study
from ranking_calibration import DESIGNS, Rankers, calibration
from robopref.group.choice import Choice
from robopref.ranking.bayes import orders
from robopref.ranking.bayes.answers import NOISES, batches, encode
from robopref.ranking.bayes.explanations import Name, Sampled, explain
from robopref.ranking.bayes.gaussian import PROBIT
from robopref.ranking.bayes.model import Block, Model
from robopref.ranking.bayes.sampled import Bank
from robopref.ranking.contrasts import contrasts
from robopref.ranking.side_bias import side_bias


def encoded(*rankings):
    """From each ranking's ranks of the items."""
    a, b = np.triu_indices(len(rankings[0]), 1)
    p = np.concatenate([1 + np.sign(ranks[b] - ranks[a]) for ranks in np.array(rankings)]) / 2
    numbers = np.repeat(np.arange(len(rankings)) + 1.0, len(a))
    return encode(np.tile(a, len(rankings)), np.tile(b, len(rankings)), p, numbers)


def fitted(*rankings):
    return Model(Block(explain(len(rankings[0]), None, {}, 0), [0], [encoded(*rankings)]), 0)


@pytest.mark.parametrize("items", [3, 6, 40, 100])
def test_one_ranking_says_nothing_of_how_noisy_a_person_is(items):
    one_in_all_orders = (items - 1) * np.log(2) - math.lgamma(items + 1)
    assert_allclose(fitted(range(items)).evidence, one_in_all_orders, atol=0.1)


@pytest.mark.parametrize("rankings", [[(0, 1, 2, 3)], [(0, 1, 1, 3)], [(0, 1, 2, 3), (1, 0, 2, 3)]])
def test_the_posterior_of_rankings_equals_brute_force(rankings):
    rng, size = np.random.default_rng(0), 300_000
    utilities = rng.normal(size=(size, 4))
    utilities = (utilities - utilities.mean(axis=1, keepdims=True)) / np.sqrt(0.75)
    deviation, kept = rng.choice(NOISES, size)[:, :1] * PROBIT / np.sqrt(2), np.ones(size, bool)
    for ranks in rankings:
        felt = utilities + deviation * rng.normal(size=utilities.shape)
        better, worse = np.nonzero(np.less.outer(ranks, ranks))
        kept &= (felt[:, better] > felt[:, worse]).all(axis=1)
    [(_, posterior)] = fitted(*rankings).posteriors()
    assert_allclose(posterior.mean[0], utilities[kept].mean(axis=0), atol=0.06)
    assert_allclose(posterior.draws[0].std(axis=0), utilities[kept].std(axis=0), atol=0.08)


def test_sampled_and_normal_explanations_weigh_a_ranking_alike():
    utilities = np.random.default_rng(0).normal(size=(20_000, 4))
    [batch] = batches([encoded(range(4))], 4)
    logs = Bank([Sampled(Name("ideal"), 1, utilities)]).log_likelihood(batch)
    assert_allclose(np.exp(logs).reshape(len(NOISES), -1).mean(axis=1), 2**3 / 24, rtol=0.1)


def test_very_many_rankings_all_count_yet_stay_small():
    [batch] = batches([encoded(*[range(5)] * 300)], 5)
    assert batch.places.max() < orders.MOST_PLACES
    assert (~batch.ranked).sum() == 2 * (300 - orders.MOST_PLACES // 5)
    assert (batch.winners < batch.losers).all()


@pytest.mark.parametrize("design", ["12 items", "with features", "three, noisy people"])
def test_a_ranking_is_taken_as_no_surer_than_it_is(design):
    found = calibration(DESIGNS[design], 3, seed=1)
    assert found["p_best"] == pytest.approx(found["is best"], abs=0.09)
    assert found["covers"] == pytest.approx(found["p_interval"], abs=0.03)


def test_only_separate_answers_choose_the_space(monkeypatch):
    searched, search = [], Choice._search

    def spy(self, graphs, fold):
        searched.append(len(graphs.owner))
        return search(self, graphs, fold)

    monkeypatch.setattr(Choice, "_search", spy)
    answers, *_ = Rankers(people=30, items=5, shown=5).draw(np.random.default_rng(0))
    pairs = answers.merge(answers, on=["participant", "trial"], suffixes=("_a", "_b"))
    pairs = pairs.query("rank_a < rank_b")[["participant", "item_a", "item_b"]].assign(p_a=1.0)
    ranked = pairs.assign(ranking=pairs["participant"], weight=0.5, sided=0)
    assert robopref.analyse_group(answers).blocks["dimensions"].item() == 2
    assert not searched
    assert len(robopref.analyse_group(pd.concat([ranked[:100], pairs[100:]])).blocks)
    assert searched == [200]


def test_equally_liked_items_are_seldom_told_apart_by_live_pairs():
    study, rejected = Study(people=15, tastes=2, form="adaptive"), []
    for rng in np.random.default_rng(0).spawn(600):
        answers = study.draw(rng)
        rejected.append(contrasts(side_bias(answers), 0)["p_adjusted"].min() < 0.05)
    assert np.mean(rejected) <= 0.07  # 0.11 if all judges are taken to count alike
