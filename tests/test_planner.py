"""The planner's imagined studies, against what can be worked out by hand."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from robopref.core.errors import InputError
from robopref.core.methods import HEADLINE_DECODER
from robopref.io import tsv
from robopref.planner.assumptions import Assumptions, assume
from robopref.planner.cohort import decode, draw_cohort, schedule
from robopref.planner.earlier import earlier_tables
from robopref.planner.forecast import estimated_spread, forecast
from robopref.planner.power import power
from robopref.report.papers.planner import planner_figures
from robopref.report.papers.power import power_figures, sizes_needed
from robopref.report.results import Results

SETTINGS = {"items": 9, "accuracy": 0.78, "confidence": False, "spread": 0.6, "results": None}


def assumed(accuracy, items=6, spread=0.6):
    return Assumptions(items, np.array([accuracy]), True, spread)


def from_results(folder):
    return assume(SETTINGS | {"results": str(folder)}, earlier_tables(str(folder)))


@pytest.mark.parametrize("accuracy", [0.55, 0.78, 0.95])
def test_answers_are_as_accurate_as_asked_and_calibrated(accuracy):
    rng = np.random.default_rng(0)
    truth = rng.random(200_000) < 0.5
    p = decode(rng, truth, np.array(accuracy))
    assert np.mean((p > 0.5) == truth) == pytest.approx(accuracy, abs=0.005)
    bins = pd.DataFrame({"p": p, "truth": truth}).groupby(pd.qcut(p, 10)).mean()
    np.testing.assert_allclose(bins["truth"], bins["p"], atol=0.015)


@pytest.mark.parametrize("items", [3, 4, 5, 9, 12])
def test_items_are_shown_equally_and_no_pair_repeats_before_all_are_asked(items):
    pairs = items * (items - 1) // 2
    for first, second in zip(*schedule(np.random.default_rng(items), items, 5, pairs), strict=True):
        asked = {frozenset(pair) for pair in zip(first, second, strict=True)}
        assert len(asked) == pairs
        assert {len(pair) for pair in asked} == {2}
        assert Counter([*first[:items], *second[:items]]) == dict.fromkeys(range(items), 2)


def test_coin_tosses_are_no_better_than_a_blind_pick():
    person = forecast(assumed(0.5), [15], [5], repeats=30, seed=0)["person"]
    assert person["regret"].to_numpy() == pytest.approx(1, abs=0.15)


def test_right_answers_to_every_pair_leave_no_regret():
    person = forecast(assumed(1.0), [15], [5], repeats=3, seed=0)["person"]
    assert person["regret"].to_numpy() == pytest.approx(0, abs=0.02)


@pytest.mark.parametrize("spread", [0.3, 0.9])
def test_a_large_study_finds_the_planted_spread(spread):
    cohort = draw_cohort(np.random.default_rng(1), assumed(0.95, 9, spread), 1000, 36)
    found = estimated_spread(cohort.space, *cohort.answers(slice(None), 36))
    assert found == pytest.approx(spread, rel=0.12)


def test_larger_studies_do_better_and_are_drawn():
    tables = forecast(assumed(0.8), [30, 6], [5, 80], repeats=12, seed=0)
    for _, person in tables["person"].groupby("ranker"):
        assert person["comparisons"].tolist() == [6, 30]
        assert person["regret"].iloc[1] < 0.8 * person["regret"].iloc[0]
    small, large = tables["group"].iloc[0], tables["group"].iloc[-1]
    assert large["regret"] < small["regret"]
    assert large["spread_error"] < 0.3
    assert not small["spread_error"] < 0.3  # it may have no estimate at all

    (picture,) = planner_figures(Results({f"planner/{n}": t for n, t in tables.items()}))
    assert picture.figure.axes[2].lines[-1].get_ydata()[-1] == large["spread_error"]
    assert "6 items, 80% of answers right" in picture.caption


def test_the_power_for_two_items_is_that_of_the_sign_test():
    table = power(assumed(1.0, 2), [1], [20, 40], repeats=75, seed=0, lead=0.75, effect=None)
    exact = [binom.sf(14, 20, 0.75), binom.sf(26, 40, 0.75)]  # 15 of 20 and 27 of 40 are needed
    assert table.query("claim == 'lead'")["power"].tolist() == pytest.approx(exact, abs=0.06)
    assert "75%, in one planned pair: 40 participants with 1 comparison each" in next(
        sizes_needed(table)
    )


def test_effects_are_found_when_they_are_there_and_more_easily_within_people():
    def found(effect):
        table = power(assumed(0.95, 4), [6], [24], repeats=20, seed=0, lead=0.5, effect=effect)
        (picture,) = power_figures(Results({"planner/power": table}))
        assert len(picture.figure.axes) == 4
        return table.set_index("claim")["power"]

    assert found(0).max() < 0.12
    assert 0.2 < (real := found(0.35))["between"] < real["within"] - 0.1


def test_an_earlier_study_gives_the_accuracies_and_the_spread(tmp_path):
    scores = [
        (HEADLINE_DECODER, "observation", 0.55, 0.55),
        (HEADLINE_DECODER, "statement", 0.9, 0.7),
        (HEADLINE_DECODER, "statement", 0.9, 0.8),
        ("", "button", 0.99, 0.99),
    ]
    columns = ["decoder", "feedback", "accuracy", "balanced_accuracy"]
    tsv.write(tmp_path / "decoding/scores.tsv", pd.DataFrame(scores, columns=columns))
    taken = from_results(tmp_path)
    assert (taken.accuracies.tolist(), taken.confidence, taken.spread) == ([0.7, 0.8], True, 0.6)

    population = {"feedback": ["statement", "button", "button"], "spread": [2, 0.4, np.nan]}
    tsv.write(tmp_path / "group/population.tsv", pd.DataFrame(population))
    assert from_results(tmp_path).spread == 0.4


def test_a_folder_without_results_or_with_foreign_tables_is_named(tmp_path):
    with pytest.raises(InputError, match="holds no decoder's accuracy"):
        from_results(tmp_path / "nowhere")
    tsv.write(tmp_path / "decoding/scores.tsv", pd.DataFrame({"other": [1]}))
    with pytest.raises(InputError, match=r"scores\.tsv: cannot be read"):
        from_results(tmp_path)
