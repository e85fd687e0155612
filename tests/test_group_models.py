"""The fitted models and their intervals, on cohorts whose truth is known."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime, minimize
from scipy.spatial import procrustes
from scipy.stats import binom, norm, spearmanr, ttest_1samp
from sklearn.metrics import adjusted_rand_score

from group_cohorts import simulate
from robopref.group import cohesion, graphs, held_out, intervals, proposal, unfolding
from robopref.group.halfspaces import bisectors
from robopref.group.trust import relate


def rng():
    return np.random.default_rng(0)


def tallies(cohort, people):
    votes = graphs.Votes.of(cohort.graphs)
    return *bisectors(cohort.space, votes.low, votes.high)[:2], *votes.tally(people)


@pytest.mark.parametrize("lapse", [0, 0.08])
def test_spread_inverts_its_own_model(lapse):
    normals, offsets, _, n = tallies(simulate(0, 1, 6), np.array([1000]))
    p = lapse + (1 - 2 * lapse) * norm.cdf((offsets - normals @ [0.3, -0.2]) / 0.45)
    assert cohesion.spread(normals, offsets, p, n) == pytest.approx(0.45, rel=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_spread_agrees_with_a_general_optimiser(seed):
    normals, offsets, p, n = tallies(simulate(seed, 200, flipped=0.05), np.ones(200, int))

    def loss(values):
        careful = norm.cdf(offsets, normals @ values[2:], values[1])
        return -binom.logpmf(np.round(p * n), n, values[0] + (1 - 2 * values[0]) * careful).sum()

    bounds = [(1e-9, 0.25), (0.05, 5), (-3, 3), (-3, 3)]
    expected = minimize(loss, [0.05, 0.6, 0, 0], bounds=bounds, tol=1e-12).x[1]
    assert cohesion.spread(normals, offsets, p, n) == pytest.approx(expected, rel=2e-3)


def test_spread_is_missing_when_nothing_fixes_it():
    through_the_origin = np.c_[np.cos(np.arange(6)), np.sin(np.arange(6))], np.zeros(6)
    assert np.isnan(cohesion.spread(*through_the_origin, np.full(6, 0.7), np.full(6, 50)))
    normals, offsets, _, n = tallies(simulate(0), np.ones(20, int))
    assert np.isnan(cohesion.spread(normals, offsets, np.full(10, 0.5), n))


@pytest.mark.parametrize("flipped", [0, 0.05])
def test_the_interval_of_spread_covers_the_truth(flipped):
    people = np.ones(400, int)
    cohorts = np.vstack([people, intervals.resample(people, 10, rng())])
    rows = [tallies(simulate(seed, 400, flipped=flipped), cohorts) for seed in range(30)]
    _, low, high = np.transpose([cohesion.spread_interval(*row) for row in rows])
    assert np.sum((low < 0.6) & (high > 0.6)) >= binom.ppf(0.01, 30, 0.95)
    assert np.median(high - low) < 0.4


def test_the_mean_interval_is_students_when_everyone_counts_once():
    values = rng().normal(size=9)
    expected = values.mean(), *ttest_1samp(values, 0).confidence_interval()
    assert intervals.mean_interval(values, np.ones(9)) == pytest.approx(expected)


def test_the_percentile_interval_leaves_five_percent_outside():
    assert intervals.percentile_interval(100, np.arange(1.0, 200)) == (100, 5, 195)
    assert np.isnan(intervals.percentile_interval(1, np.r_[np.ones(150), [np.inf] * 49])[2])


def test_the_correlation_with_trust_covers_zero_when_there_is_none():
    draws = rng().normal(size=(200, 2, 30))
    draws[:, 0] = np.maximum(draws[:, 0], 0)  # half of the people are at the reference point
    found = pd.DataFrame([relate(*map(pd.Series, draw)) for draw in draws])
    assert found["trust_rho"][0] == pytest.approx(spearmanr(*draws[0]).statistic)
    assert 0.91 < np.mean((found["trust_rho_low"] < 0) & (found["trust_rho_high"] > 0)) < 0.99


def test_the_unfolding_gradient_agrees_with_differences():
    cohort, people = simulate(1, 12, flipped=0.1, soft=True), np.arange(1, 13)
    layout = unfolding.Model(graphs.Votes.of(cohort.graphs), people, 5, 2)
    at = rng().normal(0, 0.5, 12)
    expected = approx_fprime(at, lambda values: layout.loss(values)[0], 1e-7)
    assert layout.loss(at)[1] == pytest.approx(expected, rel=1e-3, abs=1e-3)


def test_unfolding_recovers_the_layout():
    cohorts = [simulate(seed, 150, 8, asked=14, flipped=0.05) for seed in range(5)]
    errors = [procrustes(c.space, unfolding.unfold(c.graphs, 8, 2))[2] for c in cohorts]
    assert np.median(errors) < 0.05


def test_two_planted_teams_are_recovered():
    cohorts = [simulate(seed, 43, teams=2, deviation=0.3, flipped=0.05) for seed in range(50)]
    assert np.mean([adjusted_rand_score(c.team, c.teams()) for c in cohorts]) > 0.85


def test_the_number_of_teams_comes_from_the_data():
    def numbers(**kind):
        return [len(set(simulate(seed, 60, 8, **kind).teams())) for seed in range(7)]

    assert numbers(flipped=0.05).count(1) >= 6
    assert numbers(flipped=0.5).count(1) >= 6
    assert numbers(flipped=0.05, teams=3, deviation=0.25).count(3) >= 6


@pytest.mark.parametrize("seed", range(20))
def test_the_proposed_team_is_the_best_of_all(seed):
    draw = np.random.default_rng(seed)
    orders = np.argsort(draw.random((8, 6)), axis=1)
    tastes, people = (orders - 2.5) / np.sqrt(17.5), draw.integers(1, 3, 8)
    everyone, rho = np.repeat(np.arange(8), people), spearmanr(orders, axis=1).statistic
    best = max(rho[np.ix_(team, team)].mean() for team in combinations(everyone, 4))
    taken = proposal.most_cohesive(tastes, people, 4)
    assert taken.sum() == 4
    assert np.all(taken <= people)
    assert proposal.likeness(tastes, taken) == pytest.approx(best)


def test_one_lucky_win_does_not_make_a_favourite():
    winner, loser = np.array([(0, 1)] * 9 + [(1, 0), (2, 1)]).T
    best, wins = proposal.favourites(
        graphs.Graphs(11, np.arange(11), winner, loser, np.ones(11)), 3
    )
    assert (best.tolist(), wins) == ([0], 0.9)


def test_every_pair_is_held_out_once_and_is_then_unseen():
    def edges(subset):
        return set(zip(subset.owner, subset.winner, subset.loser, strict=True))

    everyone = simulate(0, 10, 6, asked=7).graphs
    folds = held_out.make_folds(everyone, held_out.deal(everyone, rng())).values()
    assert sum(len(fold.held_out.owner) for fold in folds) == 70
    assert set.union(*(edges(fold.held_out) for fold in folds)) == edges(everyone)
    assert all(edges(fold.seen) == edges(everyone) - edges(fold.held_out) for fold in folds)


def test_nothing_predicts_coin_tosses():
    """With so many items and so few answers, whatever had seen the answers would score far more."""
    cohorts = [simulate(seed, 15, 25, asked=8, flipped=0.5) for seed in range(5)]
    found = [c.validate() for c in cohorts]
    shares = pd.concat([table for table, _ in found]).groupby("predictor")["share"].mean()
    assert shares.between(0.43, 0.57).all()
    assert [test["verdict"] for _, test in found].count("nothing") >= 4


def test_a_true_space_is_told_from_an_unrelated_one():
    cohort, unrelated = simulate(0, 30, 8, asked=14, flipped=0.05), simulate(1, 1, 8).space
    shares, test = cohort.validate()
    assert test == {"verdict": "personal", "p_value": 0.05}
    assert shares.set_index("predictor")["share"].idxmin() == "shuffled"
    shares, test = cohort.validate(unrelated)
    assert test["verdict"] == "nothing"
    assert shares.set_index("predictor").loc["learnt", "lead_high"] < -0.05


def test_a_shared_taste_is_not_taken_for_personal_ones():
    cohort = simulate(0, 20, 8, asked=14, deviation=0, flipped=0.1)
    _, test = cohort.validate()
    assert test["verdict"] == "shared"
