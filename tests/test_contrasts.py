"""Is one item preferred to another? Against exact tests, another library, and simulated people."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression

import robopref
from claims import DESIGNS, LEADING, contrast_rates, other_rates, power_rates
from claims_people import Study
from robopref.core.significance import holm, sign_flip_test
from robopref.ranking import bradley_terry
from robopref.ranking.bradley_terry import BradleyTerry, gap_variances


def answers(rows):
    return pd.DataFrame(rows, columns=["participant", "item_a", "item_b", "choice"])


def in_orders(orders, items="abcde"):
    """Everyone answers every pair by their own order."""
    pairs = list(combinations(items, 2))
    return answers(
        [
            (f"p{n}", *pair, min(pair, key=order.index))
            for n, order in enumerate(orders)
            for pair in pairs
        ]
    )


def split(wins, people, a="a", b="b", repeats=1):
    return answers([(f"p{n}", a, b, a if n < wins else b) for n in range(people)] * repeats)


def test_holm_by_hand():
    adjusted = holm(np.array([0.04, np.nan, 0.01, 0.03, 0.005]))
    np.testing.assert_allclose(adjusted, [0.06, np.nan, 0.03, 0.06, 0.02])


@pytest.mark.parametrize("seed", range(5))
def test_sign_flips_agree_with_all_of_them_counted(seed):
    values = np.random.default_rng(seed).normal(0.6, 1, 14)
    sums = np.array(list(product([-1, 1], repeat=14))) @ values
    exact = np.mean(abs(sums) >= abs(values.sum()) - 1e-12)
    assert 0.9 * exact < sign_flip_test(values, np.zeros(14, int), 1)[0] < 1.35 * exact


@pytest.mark.parametrize(("wins", "people"), [(25, 40), (6, 6), (0, 3), (1, 1), (70, 100)])
@pytest.mark.parametrize("repeats", [1, 5])
def test_two_items_get_the_exact_test_however_often_people_repeat_themselves(wins, people, repeats):
    (row,) = robopref.rank(split(wins, people, repeats=repeats)).contrasts.itertuples()
    exact = stats.binomtest(wins, people)
    expected = [wins / people, exact.pvalue, *exact.proportion_ci()]
    assert [row.p_a, row.p_value, row.low, row.high] == pytest.approx(expected)


def test_an_item_that_never_wins_changes_nothing():
    plain = in_orders(["abcd"] * 30 + ["bacd"] * 10, "abcd")
    control = pd.concat([plain, *(split(40, 40, item, "crash") for item in "abcd")])
    before, after = robopref.rank(plain), robopref.rank(control)
    pd.testing.assert_frame_equal(before.contrasts.head(1), after.contrasts.head(1))
    assert after.favourites[["verdict", "item", "rival"]].values.tolist() == [["clear", "a", "b"]]
    assert after.population.eval("high - low")[0] < 1.5


def test_items_that_nothing_links_are_not_ordered():
    ranking = robopref.rank(pd.concat([split(38, 40), split(24, 40, "c", "d")]))
    linked = ranking.contrasts.dropna(subset="p_a")
    assert (linked["item_a"] + linked["item_b"]).tolist() == ["ab", "cd"]
    assert ranking.contrasts["p_adjusted"].isna().sum() == 4
    assert ranking.favourites[["verdict", "sets"]].values.tolist() == [["separate", 2]]
    assert ranking.population["set"].tolist() == [1, 1, 2, 2]


def test_ties_are_ties():
    for table in (in_orders(["abcde"] * 8).assign(choice="tie"), split(10, 20)):
        ranking = robopref.rank(table)
        assert ranking.favourites["verdict"].tolist() == ["tie"]
        assert set(ranking.contrasts["p_value"]) == {1}


def test_blocks_that_share_items_are_pooled_and_a_person_still_counts_once():
    blocks = {"x": split(6, 6), "y": split(6, 6), "z": split(0, 6, "c", "d")}
    table = pd.concat([rows.assign(block=name) for name, rows in blocks.items()])
    table = pd.concat([table, split(3, 3).assign(block="w", participant=list("qrs"))])
    (row,) = robopref.rank(table).contrasts.query("block == '(all blocks)'").itertuples()
    assert (row.people, row.p_value) == (9, pytest.approx(2 / 2**9))


def test_those_who_always_take_one_side_make_no_favourite_unless_the_rest_have_tastes():
    rng, table = np.random.default_rng(0), in_orders(["abcde"] * 16 + ["edcba"] * 24)
    tossed = table["item_a"].where((rng.random(400) < 0.5) | (table.index < 160), table["item_b"])
    ranking = robopref.rank(table.assign(choice=tossed))
    assert ranking.favourites[["verdict", "side_takers"]].values.tolist() == [["none", 16]]
    assert np.ptp(ranking.population["score"]) < 0.6
    tastes = in_orders(
        ["abcde"] * 16 + ["".join(rng.permutation(list("abcde"))) for _ in range(24)]
    )
    assert robopref.rank(tastes).favourites["side_takers"].item() == 0


def test_a_side_bias_is_allowed_for_where_both_orders_were_shown():
    usual, rare = split(140, 200), split(35, 50, "b", "a")
    ranking = robopref.rank(pd.concat([usual, rare.assign(participant="q" + rare["participant"])]))
    assert ranking.favourites["side_bias"].item()
    assert ranking.contrasts["p_a"].item() == pytest.approx(0.5)
    assert ranking.population["score"].tolist() == pytest.approx([0, 0], abs=0.01)


def test_a_file_that_lists_the_winner_first_shows_no_side_bias():
    table = split(30, 40).assign(item_a=lambda t: t["choice"], item_b=list("b" * 30 + "a" * 10))
    assert robopref.rank(table).contrasts["p_a"].item() == 0.75


def test_the_model_and_its_clustered_errors_agree_with_a_logistic_regression():
    drawn = LEADING.but(people=300, asked=0.4).draw(np.random.default_rng(0))
    design = np.c_[(np.eye(5)[drawn.low] - np.eye(5)[drawn.high])[:, 1:], drawn.side]
    theirs = LogisticRegression(C=1e9, fit_intercept=False, tol=1e-9).fit(design, drawn.lead > 0)
    p = theirs.predict_proba(design)[:, 1]
    bread = np.linalg.inv(design.T * (p * (1 - p)) @ design)
    pulls = pd.DataFrame(design * ((drawn.lead > 0) - p)[:, None]).groupby(drawn.person).sum()
    sandwich = bread @ (pulls.T @ pulls).to_numpy() @ bread * 300 / 299

    ours, ends = (
        BradleyTerry(drawn.comparisons(), sides=drawn.side),
        (np.arange(1, 5), np.zeros(4, int)),
    )
    assert ours.scores[1:] - ours.scores[0] == pytest.approx(theirs.coef_[0, :4], abs=0.002)
    for root, expected in (
        (ours.plain_root(), bread),
        (ours.clustered_root(drawn.person), sandwich),
    ):
        assert gap_variances(root, *ends) == pytest.approx(np.diag(expected)[:4], rel=0.005)


def test_a_large_block_gets_the_same_scores_and_nearly_the_same_errors(monkeypatch):
    drawn = Study(200, tuple(np.linspace(-1, 1, 60)), asked=0.01).draw(np.random.default_rng(0))
    exact = bradley_terry.bradley_terry(drawn.comparisons(), drawn.person)
    monkeypatch.setattr(bradley_terry, "MOST_EXACT", 10)
    sketched = bradley_terry.bradley_terry(drawn.comparisons(), drawn.person)
    assert sketched[0] == pytest.approx(exact[0], abs=1e-5)
    assert np.abs(np.log(np.divide(sketched[1:], exact[1:]))).mean() < 0.08


def test_a_large_block_lists_the_asked_pairs_and_the_leaders():
    rows = [(f"p{n}", f"i{k}", f"i{k + 1}", f"i{k}") for n in range(3) for k in range(120)]
    listed = robopref.rank(answers(rows)).contrasts
    assert len(listed) == 120 + 119
    assert (listed["item_a"] == "i0").sum() == 120


@pytest.mark.parametrize("design", DESIGNS)
def test_ties_are_seldom_called_leads_and_intervals_cover(design):
    rates = contrast_rates(
        LEADING.but(people=30, **DESIGNS[design]), 20 if design == "adaptive" else 100
    )
    assert rates["tied"] <= 0.1
    assert rates["any false"] <= 0.06
    assert rates["covered"] >= 0.92


def test_an_item_that_divides_people_still_ties_with_its_rival():
    study = Study(200, worth=(1, 1, 0, -0.5, -1), tastes=0.5, divisive=2)
    assert contrast_rates(study, 60)["tied"] <= 0.1


@pytest.mark.parametrize("design", ["repeats", "soft answers", "missing pairs"])
def test_power_is_near_the_exact_tests(design):
    rates = power_rates(Study(worth=(1.1, 0, 0, 0, 0), **DESIGNS[design]), 100)
    assert rates["found"] >= max(0.3, rates["exact test"] - 0.05)


def test_few_cohorts_of_noise_have_anyone_above_chance():
    assert other_rates(Study(people=12), 80)["decoded"] <= 0.08


@pytest.mark.parametrize("features", [None, pd.DataFrame({"item": list("abcde"), "x": range(5)})])
def test_borrowing_keeps_a_consistent_minority(features):
    ranking = robopref.rank(in_orders(["bacde"] * 13 + ["abdce"] * 2 + ["abcde"] * 28), features)
    ranks = ranking.ranks.query("ranker == 'bayes'").sort_values("rank")
    orders = ranks.groupby("participant")["item"].sum().value_counts().to_dict()
    assert orders == {"abcde": 28, "bacde": 13, "abdce": 2}
    assert ranking.standings["first_for"].tolist() == [30, 13, 0, 0, 0]
    assert set(ranking.first_choices["basis"]) == {"own"}


def test_a_first_choice_that_rests_on_others_is_marked_and_not_counted():
    few = answers([("blind", "c", "d", "c"), ("torn", "a", "e", "a"), ("torn", "b", "d", "b")])
    ranking = robopref.rank(pd.concat([in_orders(["abcde"] * 20), few]))
    marked = ranking.first_choices.set_index("participant").loc[["blind", "torn"]]
    assert marked[["item", "basis"]].values.tolist() == [["a", "unseen"], ["a", "inferred"]]
    assert ranking.standings["first_for"].tolist() == [20, 0, 1, 0, 0]
