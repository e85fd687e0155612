"""Blocks of too many items for the full model."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata, spearmanr

import robopref
from robopref.ranking import large_blocks, tables


def study(items, people, asked, seed=0):
    """People near their own ideals, with Laplace noise: the answers, features and utilities."""
    rng, names = np.random.default_rng(seed), np.array([f"i{k}" for k in range(items)])
    points, who = rng.normal(size=(items, 3)), np.repeat(np.arange(people), asked)
    utilities = -np.linalg.norm(points - rng.normal(0.5, 0.6, (people, 1, 3)), axis=2)
    a = rng.integers(items, size=len(who))
    b = (a + rng.integers(1, items, len(who))) % items
    won = utilities[who, a] - utilities[who, b] + 0.3 * rng.laplace(size=len(who)) > 0
    rows = {
        "participant": who,
        "item_a": names[a],
        "item_b": names[b],
        "choice": names[np.where(won, a, b)],
    }
    return (
        pd.DataFrame(rows),
        pd.DataFrame(points, columns=list("xyz")).assign(item=names),
        utilities,
    )


def by_person(ranks, column):
    rows = ranks.query("ranker == 'bayes'")
    return rows[column].to_numpy().reshape(rows["participant"].nunique(), -1)


def likeness(ranks, utilities):
    return np.mean(
        [
            spearmanr(*pair).statistic
            for pair in zip(by_person(ranks, "score"), utilities, strict=True)
        ]
    )


@pytest.mark.parametrize("described", [True, False])
def test_it_ranks_about_as_well_as_the_full_model(described, monkeypatch):
    answers, features, utilities = study(60, 20, 30)
    features = features if described else None
    full = robopref.rank(answers, features).ranks
    monkeypatch.setattr(tables, "MOST_ITEMS", 20)
    large = robopref.rank(answers, features).ranks
    assert likeness(large, utilities) > likeness(full, utilities) - 0.06
    pd.testing.assert_frame_equal(
        *(r.query("ranker != 'bayes'").reset_index(drop=True) for r in (large, full))
    )

    true = rankdata(-utilities, axis=1)
    inside = (by_person(large, "rank_low") <= true) & (true <= by_person(large, "rank_high"))
    assert inside.mean() > 0.8
    assert by_person(large, "p_best").sum(axis=1) == pytest.approx(1)


def test_without_borrowing_others_change_nothing():
    answers, features, _ = study(250, 6, 40)
    alone, among = (
        robopref.rank(
            rows,
            features,
            borrow=False,
            blocks=features[["item"]].assign(block="all", role="candidate"),
        ).ranks
        for rows in (answers.head(40), answers)
    )
    assert by_person(among, "score")[0] == pytest.approx(by_person(alone, "score")[0], abs=0.01)


def test_a_long_table_keeps_the_shown_and_the_best_with_their_true_ranks(monkeypatch):
    answers, features, _ = study(250, 12, 60)
    whole = robopref.rank(answers, features).ranks
    monkeypatch.setattr(large_blocks, "MOST_ROWS", 1000)
    ranking = robopref.rank(answers, features)
    assert len(ranking.ranks.merge(whole)) == len(ranking.ranks) < len(whole) / 2
    own = ranking.ranks.query("participant == '0' and ranker == 'bayes'")
    assert set(own["rank"]) >= set(range(1, 11))
    assert set(own["item"]) >= {*answers["item_a"][:60], *answers["item_b"][:60]}
    assert ranking.first_choices["item"][0] == own.loc[own["rank"] == 1, "item"].item()
    assert len(ranking.next_pairs) == 3 * 12
