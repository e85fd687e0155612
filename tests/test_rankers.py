"""The paper's four rankers, the metrics, and the population's Bradley-Terry scores."""

from itertools import permutations

import choix
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import ndcg_score

from robopref.core.items import Items
from robopref.core.preferences import COLUMNS, Preferences
from robopref.ranking import metrics, rankers
from robopref.ranking.bradley_terry import PRIOR_DEVIATION, bradley_terry
from robopref.ranking.comparisons import Comparisons
from robopref.ranking.tables import rank_people, rank_population

NO_FEATURES = np.zeros((0, 0))


def said(items, *rows):
    first, second, p = np.array(rows).T
    return Comparisons(items, first.astype(int), second.astype(int), p.astype(float))


def at_random(rng, worths, number):
    first = rng.integers(len(worths), size=number)
    second = (first + rng.integers(1, len(worths), number)) % len(worths)
    won = rng.random(number) < expit(worths[first] - worths[second])
    return Comparisons(len(worths), first, second, won.astype(float))


def independent(comparisons):
    return bradley_terry(comparisons, np.arange(len(comparisons.p)))[:2]


def test_borda_counts_wins_and_weighs_them_by_confidence():
    answers = said(4, (0, 1, 0.9), (2, 0, 0.4), (1, 2, 0.0), (1, 3, 0.5), (0, 1, 0.3))
    assert_array_equal(rankers.borda(answers, NO_FEATURES), [2, 1, 1, 0])
    assert_allclose(rankers.borda_confidence(answers, NO_FEATURES), [0.5, 0.2, 0.5, 0])


def test_the_perceptron_learns_only_from_its_mistakes():
    features = np.array([[1.0, 0], [0, 1], [2, 2]])
    # The weights become (1, -1), stay, stay through the tie, and end as (2, 1).
    answers = said(3, (0, 1, 1), (1, 0, 0.2), (1, 2, 0.5), (0, 2, 0))
    assert_array_equal(rankers.perceptron(answers, features), [2, 1, 6])


@pytest.mark.parametrize("seed", range(5))
def test_feature_logistic_equals_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    features = rng.normal(size=(7, 3)) * (1 + 3 * seed)
    answers = at_random(rng, features[:, 0] - features[:, 1], 30)
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky", tol=1e-12)
    model.fit(features[answers.first] - features[answers.second], answers.p)
    assert_allclose(
        rankers.feature_logistic(answers, features), features @ model.coef_[0], atol=1e-6
    )


def test_regret_ndcg_and_ranks_by_hand():
    scores, distances = np.array([5.0, 5, 1, 3]), np.array([0.4, 0.2, 0.1, 0.5])
    assert_array_equal(metrics.ranks(scores), [1, 1, 4, 3])
    assert metrics.regret(scores, distances) == pytest.approx(0.2)
    assert metrics.ndcg(scores, distances, 1) == pytest.approx(0.2 / 0.4)
    assert np.isnan(metrics.ndcg(scores, np.ones(4), 3))


@pytest.mark.parametrize("seed", range(5))
def test_ties_count_as_the_mean_over_every_order(seed):
    rng = np.random.default_rng(seed)
    scores, distances = rng.integers(3, size=5).astype(float), rng.random(5)
    broken = scores + np.array(list(permutations(range(5)))) / 10
    expected = distances[broken.argmax(axis=1)].mean() - distances.min()
    assert metrics.regret(scores, distances) == pytest.approx(expected)
    for top in (1, 3, 9):
        ours = metrics.ndcg(scores, distances, top)
        assert ours == pytest.approx(metrics.ndcg(broken, distances, top).mean())
        assert ours == pytest.approx(ndcg_score([distances.max() - distances], [scores], k=top))


def test_tables_tie_despite_rounding_and_score_each_person_by_their_own_target():
    answers = [("a", "c", 0.6), ("a", "c", 0.7), ("b", "c", 0.8)]  # 0.1 + 0.2 against 0.3
    rows = [(who, "x", "", "answer", *one) for who in "123" for one in answers]
    places = {name: {"f": float(place)} for place, name in enumerate("abc")}
    stimuli = Items(features=places, targets={"x": {"1": "a", "2": "c"}})
    tables = rank_people(
        Preferences(pd.DataFrame(rows, columns=COLUMNS), {"x": list("abc")}),
        stimuli,
    )
    ranks, scores = (tables[n].query("ranker == 'borda_confidence'") for n in ("ranks", "scores"))
    assert ranks["rank"].tolist() == [1, 1, 3] * 3
    assert scores.set_index("participant")["regret"].to_dict() == {"1": 0.5, "2": 1.5}


@pytest.mark.parametrize("seed", range(3))
def test_bradley_terry_equals_choix(seed):
    rng = np.random.default_rng(seed)
    answers = at_random(rng, rng.normal(size=6), 200)
    wins = list(zip(*answers.decided()[:2], strict=True))
    theirs = choix.opt_pairwise(6, wins, alpha=0.5 / PRIOR_DEVIATION**2, tol=1e-10)
    assert_allclose(independent(answers)[0], theirs - theirs.mean(), atol=1e-5)


def test_bradley_terry_of_two_items_with_ties_and_soft_answers():
    answers = said(2, *[(0, 1, 1)] * 50, *[(0, 1, 0.5)] * 30, *[(1, 0, 0.5 + 0.25)] * 20)
    scores, errors = independent(answers)  # 70 wins in 100
    assert_allclose(scores, np.log(70 / 30) * np.array([0.5, -0.5]), rtol=1e-3)
    assert_allclose(errors, 0.5 / np.sqrt(100 * 0.7 * 0.3), rtol=1e-3)


def test_errors_by_person_do_not_shrink_when_people_repeat_themselves():
    once = at_random(np.random.default_rng(0), np.array([0.5, 0, -0.5]), 600)
    repeated = np.repeat(np.arange(600), 9)
    _, plain, by_person = bradley_terry(once[repeated], repeated)
    assert_allclose(3 * plain, independent(once)[1], rtol=0.01)
    assert_allclose(by_person, independent(once)[1], rtol=0.05)


EVEN = [(0, 1, 1), (0, 1, 0)] * 10


@pytest.mark.parametrize(
    ("rows", "order", "unsure"),
    [
        pytest.param([(0, 1, 1), (1, 2, 1), (2, 3, 1)], [0, 1, 2, 3], [0, 3], id="chain"),
        pytest.param([*EVEN, (2, 3, 0.8)], [2, 0, 3], [0, 1, 2, 3], id="disconnected"),
        pytest.param([*EVEN, (1, 2, 0.7), (3, 0, 1), (3, 1, 1)], [3, 1, 2], [3], id="unbeaten"),
    ],
)
def test_awkward_graphs_give_finite_scores_and_wide_errors(rows, order, unsure):
    scores, errors = independent(said(4, *rows))
    assert np.isfinite([scores, errors]).all()
    assert scores.sum() == pytest.approx(0, abs=1e-9)
    assert (np.diff(scores[order]) < 0).all()
    assert (errors[unsure] > 2).all()


def test_anonymous_answers_rank_the_population_alone():
    rows = [("", "x", "", "answer", "a", "b", p) for p in (1.0, 1.0, 1.0, 0.0)]
    preferences, candidates = (
        pd.DataFrame(rows, columns=COLUMNS),
        {"x": ["a", "b"]},
    )
    scores = rank_population(Preferences(preferences, candidates))["score"]
    assert scores[0] - scores[1] == pytest.approx(np.log(3), rel=0.01)
    assert all(
        table.empty for table in rank_people(Preferences(preferences, candidates), Items()).values()
    )
