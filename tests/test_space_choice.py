"""The default space is learnt from what people judge by, and chosen on held-out answers."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.spatial import procrustes
from scipy.special import expit

from group_cohorts import Cohort, simulate
from robopref.group import held_out, tuning, unfolding
from robopref.group.choice import Choice
from robopref.group.graphs import Votes
from robopref.ranking.comparisons import Comparisons

CHOSEN = {"dimensions": None}


def buried(space, seed=0):
    """The true axes among six louder features that nobody cares about."""
    return np.hstack([space, 2 * np.random.default_rng(seed).normal(size=(len(space), 6))])


def shares(tables):
    return tables["validation"].set_index("predictor")["share"]


def test_the_projection_finds_what_the_principal_axes_miss_and_places_a_new_item():
    cohort = simulate(0, 50, 30, asked=14, flipped=0.05)
    unjudged = (cohort.answers.first == 7) | (cohort.answers.second == 7)
    features, table = buried(cohort.space), cohort.table()[~unjudged]
    tables, named = (
        cohort.analyse(table, features),
        cohort.analyse(table, features, space="features"),
    )
    assert named["blocks"]["method"].item() == "principal"
    assert shares(tables)["features"] > shares(named)["features"] + 0.1
    assert tables["blocks"].loc[0, ["source", "method"]].tolist() == ["features", "unfolded"]
    true, found, _ = procrustes(cohort.space, tables["space"][["x1", "x2"]])
    assert np.linalg.norm(true[7] - found[7]) < 0.5 * np.linalg.norm(true[7])


def test_principal_axes_stay_when_they_are_the_truth():
    blocks = simulate(1, 25, 6, flipped=0.05).analyse(**CHOSEN)["blocks"]
    assert blocks.loc[0, ["method", "dimensions"]].tolist() == ["principal", 2]


def test_more_dimensions_are_taken_when_people_use_them():
    cohort = simulate(0, 40, 7, q=3, deviation=1)
    assert cohort.analyse(**CHOSEN)["blocks"]["dimensions"].item() >= 3


def test_pairs_that_share_no_item_are_explained_by_their_features():
    """People weigh two features in a straight line, as no ideal point would have them do."""
    rng = np.random.default_rng(0)
    space, who = rng.normal(size=(80, 2)), np.repeat(np.arange(8), 40)
    first = np.tile(np.arange(0, 80, 2), 8)
    gaps = np.sum((space[first] - space[first + 1]) * 3 * rng.normal(size=(8, 2))[who], axis=1)
    answers = Comparisons(80, first, first + 1, 1.0 * (rng.random(320) < expit(gaps)))
    tables = Cohort(space, None, None, None, who, answers).analyse(
        features=buried(space / 2, 1) / [1, 1, *[4] * 6]
    )
    assert tables["blocks"]["method"].item() == "tuned"
    assert shares(tables)["features"] > max(0.75, shares(tables)["learnt"] + 0.05)


def test_the_choice_for_a_fold_never_sees_it():
    cohort = simulate(0, 20, 6, flipped=0.1)
    graphs, fold = cohort.graphs, held_out.deal(cohort.graphs, np.random.default_rng(0))
    ends = np.where(fold == 2, [graphs.loser, graphs.winner], [graphs.winner, graphs.loser])
    scored = []
    for given in (graphs, replace(graphs, winner=ends[0], loser=ends[1])):
        _, hits, unseen = Choice(6, {"features": buried(cohort.space)}, [2])._search(given, fold)
        scored.append((hits[:, unseen == 2], hits[:, unseen == 0]))
    assert np.array_equal(scored[0][0], scored[1][0])
    assert not np.array_equal(scored[0][1], scored[1][1])


def test_choosing_finds_nothing_in_coin_tosses():
    cohorts = [simulate(seed, 20, 25, asked=9, flipped=0.5) for seed in range(2)]
    found = [shares(cohort.analyse(features=buried(cohort.space))) for cohort in cohorts]
    assert np.mean([share["features"] for share in found]) == pytest.approx(0.5, abs=0.07)


def test_the_gradients_are_those_of_the_losses(monkeypatch):
    rng, cohort = np.random.default_rng(0), simulate(0, 6, 7, flipped=0.2)
    votes, people, features = Votes.of(cohort.graphs), np.arange(1, 7), rng.normal(size=(7, 3))
    monkeypatch.setattr(tuning, "CENTRE_STEPS", 100)
    monkeypatch.setattr(tuning, "STEADYING", 1)
    for model, size in (
        (unfolding.Model(votes, people, 7, 2, features), 22),
        (tuning.Agreement(votes, people, rng.normal(size=(6, 7)), cohort.space, features), 20),
    ):
        at = 0.1 * rng.normal(size=size)
        numeric = approx_fprime(at, lambda x, model=model: model.loss(x)[0], 1e-6)
        assert model.loss(at)[1] == pytest.approx(numeric, rel=1e-2, abs=1e-2)


def test_many_items_start_from_the_same_axes_as_few(monkeypatch):
    model = unfolding.Model(Votes.of(simulate(0, 30, 12).graphs), np.ones(30, int), 12, 2)
    dense = model.starts()[1]
    monkeypatch.setattr(unfolding, "MOST_DENSE", 0)
    assert np.abs(model.starts()[1]) == pytest.approx(np.abs(dense), abs=0.02)
