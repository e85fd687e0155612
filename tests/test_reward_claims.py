"""What weights.tsv, validation.tsv and the report claim, where it is true and where it is not."""

import numpy as np
import pandas as pd
import pytest

import robopref
from reports import written
from reward_studies import alike, answers_of, features_of
from robopref.report.reward.figures import validation_figures, weight_figures
from robopref.report.reward.text import reward_tables, why
from robopref.reward import validation


def said(ranking, folder, keys=("rewards", "weights")):
    results = written({f"ranking/{key}": ranking[key] for key in keys}, folder)
    return " ".join(why(results)), results


@pytest.mark.parametrize("items", [6, 12, 40])
def test_features_that_nobody_judges_by_are_seldom_named(items):
    """People agree strongly, so the features line up with their order only by chance."""
    named = 0
    for seed in range(10):
        rng = np.random.default_rng(seed)
        features = features_of(rng, items)
        utility = pd.Series(rng.normal(0, 2, items), features.index)
        weights = robopref.rank(answers_of(rng, alike(utility, 10), 30), features).weights
        named += (weights["prefers"] != "").any()
    assert named <= 2


def test_a_split_is_told_from_one_taste_and_a_peak_from_a_slope(tmp_path):
    rng = np.random.default_rng(0)
    features = features_of(rng, 50)
    shared = -1.5 * features["clearance"] ** 2 - features["jerk"]
    camps = pd.DataFrame({f"p{k}": shared + (-1) ** k * 2 * features["speed"] for k in range(8)})
    text, _ = said(robopref.rank(answers_of(rng, camps, 70), features), tmp_path)
    assert "People differ over “speed”: 4 of 8 clearly prefer more, and 4 less." in text
    assert "a middling value of “clearance”" in text
    assert "prefer less “jerk”" in text
    text, _ = said(
        robopref.rank(answers_of(rng, alike(features["speed"], 8), 70), features), tmp_path
    )
    assert "prefer more “speed”" in text
    assert not any(word in text for word in ("differ", "middling", "colour", "jerk"))


def test_a_twin_of_a_feature_is_named_with_it(tmp_path):
    rng = np.random.default_rng(0)
    features = features_of(rng, 40).eval("pace = 3 * speed + 0.1 * colour")
    ranking = robopref.rank(answers_of(rng, alike(2 * features["speed"], 5), 40), features)
    text, _ = said(ranking, tmp_path)
    assert all(words in text for words in ("“speed”", "“pace”", "may matter instead"))
    assert (ranking.weights["prefers"] != "").sum() == 1


def test_new_items_are_predicted_only_as_far_as_their_features_tell(tmp_path):
    rng = np.random.default_rng(0)
    features = features_of(rng, 30)
    accuracy = {}
    for kind, utility in (("told", features["speed"]), ("untold", rng.normal(size=30))):
        answers = answers_of(rng, alike(3 * pd.Series(utility, features.index), 10), 40)
        mine = {"mine": lambda answers, features: features["speed"]}
        ranking = robopref.rank(answers, features, rankers=mine)
        accuracy[kind] = ranking.validation.set_index(["held_out", "ranker"])["accuracy"]
    assert set(accuracy["told"]["items"].index) == {
        *ranking.ranks["ranker"],
        "reward",
        "population",
    }
    assert accuracy["told"]["items"][["reward", "bayes", "mine"]].min() > 0.8
    assert accuracy["untold"]["answers", "population"] > 0.8
    assert accuracy["untold"]["items"][["reward", "feature_logistic"]].max() < 0.65

    text, results = said(ranking, tmp_path, ["rewards", "weights", "validation"])
    assert "No single feature of the items is sure to matter." in text
    assert "luck" not in text
    assert f"predicts {accuracy['untold']['items', 'reward']:.0%} of the answers" in text
    assert (
        len([*weight_figures(results), *validation_figures(results), *reward_tables(results)]) == 5
    )


def test_a_gap_from_few_items_is_called_uncertain(tmp_path):
    rng = np.random.default_rng(0)
    features = features_of(rng, 8)
    answers = answers_of(rng, alike(3 * pd.Series(rng.normal(size=8), features.index), 6), 20)
    text, _ = said(robopref.rank(answers, features), tmp_path, ["rewards", "weights", "validation"])
    assert "With only 8 items, much of that gap can be luck." in text


def test_folds_keep_repeats_and_rankings_together_and_withhold_items_from_everyone():
    rng = np.random.default_rng(0)
    table = answers_of(rng, alike(features_of(rng, 8)["speed"], 4), 30)
    table["ranking"] = np.where(table["participant"] == "p0", table.index // 10, np.nan)
    pair = table["participant"] + np.minimum(table["item_a"], table["item_b"])
    pair += np.maximum(table["item_a"], table["item_b"])
    unit = pair.mask(table["ranking"].notna(), table["ranking"].astype(str))
    for held_out, held in validation.folds(table, 0):
        seen, asked = table[~held], table[held]
        if held_out == "answers":
            assert not set(unit[held]) & set(unit[~held])
        else:
            known = {*seen["item_a"], *seen["item_b"]}
            assert not (asked["item_a"].isin(known) & asked["item_b"].isin(known)).any()


def test_a_large_study_is_validated_on_a_sample(monkeypatch):
    rng = np.random.default_rng(0)
    answers = answers_of(rng, alike(features_of(rng, 5)["speed"], 40), 5)
    monkeypatch.setattr(validation, "MOST_ANSWERS", 50)
    monkeypatch.setattr(validation, "MOST_RANKS", 20)
    tested = robopref.rank(answers).validation.query("held_out == 'answers'")
    assert tested.set_index("ranker")["answers"][["population", "bayes"]].tolist() == [50, 20]
