"""What changes the preference, and who was not paying attention."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import lab
import reports
import robopref
import stages
from effects import NULLS, Design, flag_rates, rates
from lab import put
from robopref.cohort.preferences import collect_preferences
from robopref.core.preferences import Preferences
from robopref.ranking.comparisons import Comparisons
from robopref.ranking.effect_tables import effect_tables
from robopref.ranking.effects import factor_effect


def as_answers(design, seed=0):
    rows, names = design.draw(np.random.default_rng(seed)), np.array(list("abcdefghijkl"))
    items = {"item_a": names[rows["first"]], "item_b": names[rows["second"]]}
    return pd.DataFrame({"participant": rows["person"], **items, "p_a": rows["p"], "x": rows["x"]})


def opening(page):
    text = page.read_text().partition('id="findings"')[2].partition("</dl>")[0]
    return " ".join(re.sub("<[^>]*>", " ", text).replace("&lt;", "<").split())


@pytest.mark.parametrize("name", NULLS)
def test_false_effects_are_rare(name):
    found = rates(replace(NULLS[name], people=16), 100)
    assert found["found"] <= 0.11  # 5%, and sampling error
    assert found["covered"] >= 0.92


@pytest.mark.parametrize("design", [Design(effect=2.5), Design(within=True, effect=1)])
def test_power_is_that_of_hotellings_test(design):
    found = rates(design, 100)
    assert found["found"] >= max(0.4, found["hotelling"] - 0.08)
    assert found["covered"] >= 0.92


@pytest.mark.parametrize("within", [False, True])
def test_an_items_effect_is_that_of_a_t_test_on_peoples_shares(within):
    answers = as_answers(Design(60, within=within, effect=1))
    ordered = answers["item_a"] < answers["item_b"]
    answers = answers.assign(
        item_a=answers[["item_a", "item_b"]].min(axis=1),
        item_b=answers[["item_a", "item_b"]].max(axis=1),
        p_a=answers["p_a"].where(ordered, 1 - answers["p_a"]),
    )
    shares = answers[answers["item_a"] == "a"].groupby(["x", "participant"])["p_a"].mean()
    test = stats.ttest_rel if within else stats.ttest_ind
    theirs = test(shares[1], shares[0]).confidence_interval()
    found = robopref.compare(answers, within=["x"])
    assert found.effects["design"].item() == ("within" if within else "between")
    ours = found.item_effects.iloc[0]
    assert ours["effect"] == pytest.approx(shares[1].mean() - shares[0].mean())
    assert [ours["low"], ours["high"]] == pytest.approx(list(theirs), abs=0.003)


def test_with_two_items_it_is_fishers_exact_test():
    won, group = np.repeat([1.0, 0, 1, 0], [8, 2, 3, 7]), np.repeat([0.0, 1], 10)
    answers = Comparisons(2, np.zeros(20, int), np.ones(20, int), won)
    found = factor_effect(answers, np.arange(20), group[:, None], np.random.default_rng(0))
    assert found.p_value == pytest.approx(stats.fisher_exact([[8, 2], [3, 7]]).pvalue, abs=0.012)


def test_repeating_the_answers_adds_no_people():
    answers = as_answers(Design(4, effect=5, careless=0))
    repeated = robopref.compare(answers.loc[answers.index.repeat(30)], within=["x"])
    assert repeated.effects["p_value"].item() > 0.3
    assert (repeated.item_effects["p_adjusted"] > 0.3).all()


def test_groups_that_saw_different_pairs_cannot_be_compared():
    answers = as_answers(Design(40))
    answers = answers[(answers["x"] == 1) == (answers[["item_a", "item_b"]] == "a").any(axis=1)]
    assert robopref.compare(answers, within=["x"]).effects["p_value"].isna().all()


def test_buttons_and_eeg_are_tested_like_answers():
    rows = as_answers(Design(12, within=True, effect=4))
    rows = rows.assign(block="all", condition_x=rows.pop("x").astype(str)).astype(
        {"participant": str}
    )
    soft = rows.assign(decoder="ensemble", feedback="statement", p_a=0.3 + 0.4 * rows["p_a"])
    kinds = [
        rows.assign(decoder="", feedback="button"),
        soft,
        soft.assign(decoder="xdawn", p_a=0.5),
    ]
    tests = effect_tables(Preferences.of(pd.concat(kinds)), {}, ["x"])["effects"]
    assert tests["feedback"].tolist() == ["button", "statement"]
    assert tests["p_value"][0] == pytest.approx(tests["p_value"][1], abs=0.002)
    assert tests["p_value"][0] < 0.01


def test_a_condition_of_the_eegs_events_is_tested(tmp_path):
    for who in range(2):
        raw, events = lab.preference_session(who)
        events = events.assign(block="x", load=np.where(events["comparison"] % 2, "low", "high"))
        lab.put_session(tmp_path, f"0{who}", raw, events)
    table = stages.decode(tmp_path, compare={"within": ["load"]})["preferences"]
    tests = effect_tables(Preferences.of(table), {}, ["load"])["effects"]
    assert {"button", "statement"} <= set(tests["feedback"])
    assert (set(tests["design"]), set(tests["people"])) == ({"within"}, {2})


def test_the_language_effects_in_schools():
    answers = pd.read_csv(lab.shared("studies", "schools", "responses", "students.csv"))
    people = pd.read_csv(lab.shared("files", "survey", "schools-participants.csv"))
    cities = {"french": "Paris", "spanish": "Barcelona", "italian": "Milano"}
    found = robopref.compare(answers, people, list(cities))
    assert (found.effects["p_adjusted"] < 1e-4).all()
    worst = found.item_effects.sort_values("effect").drop_duplicates("factor")
    assert dict(zip(worst["factor"], worst["item"], strict=True)) == cities
    assert set(worst["level"]) == {"poor"}


def test_factors_as_people_type_them(tmp_path):
    put(tmp_path, "responses/a.csv", as_answers(Design(8)).drop(columns="x"))
    rows = [f"{n};{['Good', 'good', 'none'][n % 3]};{20 + n},5" for n in range(7)]
    put(tmp_path, "participants.csv", "\n".join(["ID;French;Age", *rows, "7;n/a;-99"]))
    compare = {"between": ["french", "age"]}
    understood = stages.checked(tmp_path, compare=compare).findings.understood
    assert "compare.between: french has the categories good, none." in understood
    assert "compare.between: age is a number, from 20.5 to 26.5." in understood
    put(tmp_path, "participants.csv", "\n".join(["ID;French;Age", *rows, "7;good;old"]))
    assert "line 9: the column 'age' holds numbers" in stages.problems(tmp_path, compare=compare)


def test_flags_find_the_careless_and_spare_the_contrary():
    flagged = flag_rates(Design(100, items=10), 3, clickers=0.1, contrary=0.15)
    assert max(flagged["attentive"], flagged["contrary"]) <= 0.05
    assert flagged["clicker"] == 1
    assert flagged["coin"] > 0.6


def test_a_ranking_that_happens_to_follow_the_sides_is_not_flagged():
    fixed = Design(100, worth=4, careless=0, in_order=(1, 1))
    assert flag_rates(fixed, 2, contrary=0.1).max() <= 0.02


def test_one_side_in_a_fixed_order_stands_out_where_the_others_use_both():
    fixed = Design(40, worth=0, tastes=0, careless=0, in_order=(1, 1))
    assert flag_rates(fixed, 3, clickers=0.3)["clicker"] == 1


@pytest.mark.parametrize(
    ("exclude", "left"), [(None, "bcd"), ([], "abcd"), (["attention", "unfinished"], "cd")]
)
def test_only_the_screening_that_is_asked_for_excludes(tmp_path, exclude, left):
    rows = "ID,Finished,Q1,attn\na,1,1,1\nb,False,1,\nc,1,2,3.0\nd,1,2,3\n"
    put(tmp_path, "responses/a.csv", rows)
    survey = {"participant": "ID", "pairs": {"Q1": {1: "x", 2: "y"}}}
    screening = {"attention": {"attn": 3}} | ({} if exclude is None else {"exclude": exclude})
    preferences, tables = collect_preferences(
        stages.checked(tmp_path, survey=survey, screening=screening)
    )
    assert "".join(preferences.table["participant"]) == left
    assert tables["respondents"]["flag"].tolist() == ["attention", "unfinished", "", ""]
    assert "nobody passes" in stages.problems(
        tmp_path, survey=survey, screening={"attention": {"attn": "Three"}}
    )


def test_the_report_says_what_was_planted_and_no_more(tmp_path):
    answers = as_answers(Design(16, within=True, effect=4, careless=0))
    answers.loc[answers["participant"] == 3, "p_a"] = 1
    put(study := tmp_path / "study", "responses/a.csv", answers)
    put(study, "participants.csv", pd.DataFrame({"participant": range(16), "hand": ["l", "r"] * 8}))
    settings = {
        "compare": {"within": ["x"], "between": ["hand"]},
        "screening": {"exclude": ["one_side"]},
    }
    said = opening(reports.report(study, tmp_path / "out", **settings))
    assert re.search(r"change with “x”.* Where x is 1 .* “a” is chosen \d+ .* less", said)
    assert "No clear effect of hand" in said
    assert "1 of 16 participants nearly always took the same side: 3." in said
    assert "15 of 16 participants included" in said
