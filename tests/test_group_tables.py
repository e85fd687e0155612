"""The whole analysis, from the table of preferences to the result tables and the report."""

import re

import numpy as np
import pandas as pd
import pytest

from group_cohorts import simulate
from reports import written
from robopref.report.group import text as group_text
from robopref.report.group.checks import agreement_figures, held_out_figures
from robopref.report.group.listings import group_tables, map_tables
from robopref.report.group.opening import how_cohesive, on_the_map, who_differs
from robopref.report.group.people import centre_figures, team_figures
from robopref.report.group.polytopes import polytope_figures
from robopref.report.group.slabs import slab_figures
from robopref.report.group.space import drawn_blocks

ANGLES = np.arange(6) * np.pi / 3
LAYOUTS = {
    "general": np.random.default_rng(0).normal(size=(6, 9)),
    "line": np.outer([0, 1, 2, 4, 7, 8], [1, 2]),
    "nearly a line": np.c_[[0, 1, 2, 4, 7, 8], 1e-4 * np.array([1, -2, 0, 3, -1, 1])],
    "regular hexagon": np.c_[np.cos(ANGLES), np.sin(ANGLES)],
    "grid": np.indices((2, 3)).reshape(2, -1).T,
    "duplicates": np.array([[0, 0], [0, 0], [1, 0], [0, 2], [3, 3], [3, 3]]),
    "one-hot": np.eye(6),
    "all alike": np.ones((6, 2)),
}
FINITE = ["radius", "x1", "violation", "cycles", "distinctiveness", "team"]


def untidy(cohort):
    """Answers with ties, repeats, twins, someone who only ties and someone who answers once."""
    table = cohort.table()
    table.loc[(table["participant"] == "p000000") | (table.index % 11 == 0), "p_a"] = 0.5
    twin = table[table["participant"] == "p000001"].assign(participant="twin")
    repeats = table.iloc[20::7].assign(p_a=0.8)
    return pd.concat([table, twin, repeats, table.iloc[[12]].assign(participant="once")])


def in_order(table):
    keys = [name for name in ("participant", "item_a", "item_b") if name in table]
    return table.sort_values(keys, kind="stable").reset_index(drop=True)


def report_of(tables, folder):
    ranked = tables["graph"][["block", "feedback"]].drop_duplicates()
    level = pd.DataFrame({"item": simulate(0, 1, 8).items, "score": 0, "n": 1})
    ranked = ranked.merge(level, "cross")
    named = {f"group/{name}": table for name, table in tables.items()}
    results = written(named | {"ranking/population": ranked}, folder)
    headline = " ".join([*who_differs(results), *how_cohesive(results), *on_the_map(results)])
    caveats = " ".join(group_text.caveats(results))
    listings = [*group_tables(results), *map_tables(results)]
    cells = [cell for listing in listings for row in listing.rows for cell in row]
    assert not re.search(r"\b(nan|inf)\b", " ".join([headline, caveats, *cells]))
    pictures = [*held_out_figures(results), *agreement_figures(results)]
    for block in drawn_blocks(results):
        for figures in (centre_figures, slab_figures, team_figures, polytope_figures):
            pictures += figures(results, block)
    return headline, caveats, [picture.name.removesuffix("-all") for picture in pictures]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_order_names_and_unit_change_nothing(layout):
    seed = list(LAYOUTS).index(layout)
    cohort = simulate(seed, 8, 6, asked=8, flipped=0.15, soft=seed % 2 == 1)
    table, draw = untidy(cohort), np.random.default_rng(seed)
    names = table["participant"].unique()
    trust = dict(zip(names, draw.uniform(0, 100, len(names)), strict=True))
    before = cohort.analyse(table, LAYOUTS[layout], trust, team_size=3)
    assert len(before["people"]) == len(names)
    assert np.isfinite(before["people"][FINITE].to_numpy(float)).all()
    assert before["people"]["place"].sum() == pytest.approx(3)

    alias = dict(zip(names, draw.permutation(names), strict=True))
    table = table.sample(frac=1, random_state=seed).replace({"participant": alias})
    swapped = table.assign(item_a=table["item_b"], item_b=table["item_a"], p_a=1 - table["p_a"])
    trust = {alias[name]: score for name, score in trust.items()}
    after = cohort.analyse(swapped, LAYOUTS[layout] * 10 ** draw.uniform(-6, 6), trust, team_size=3)
    for name, expected in before.items():
        expected = in_order(expected.replace({"participant": alias}))
        pd.testing.assert_frame_equal(in_order(after[name]), expected, atol=1e-4, rtol=0, obj=name)


@pytest.mark.parametrize(
    ("people", "items", "asked", "dimensions"), [(1, 3, 1, 2), (2, 4, 2, 1), (6, 7, 9, 4)]
)
@pytest.mark.parametrize("space", ["features", "learnt"])
def test_the_smallest_studies_are_analysed_and_reported(
    people, items, asked, dimensions, space, tmp_path
):
    cohort = simulate(0, people, items, 4, asked=asked, flipped=0.1)
    tables = cohort.analyse(dimensions=dimensions, space=space, team_size=2)
    assert tables["blocks"]["source"].tolist() == [space]
    assert np.isfinite(tables["people"][FINITE].to_numpy(float)).all()
    assert "polytopes" in report_of(tables, tmp_path)[2]


def test_without_a_space_there_is_the_graph_and_the_reason(tmp_path):
    for cohort, space, reason in (
        (simulate(0, 5), "video", "No video"),
        (simulate(0, 5), "learnt", "learnt space"),
    ):
        table = cohort.table().assign(**({"p_a": 0.5} if space == "learnt" else {}))
        tables = cohort.analyse(table, space=space)
        assert tables["people"]["distinctiveness"].isna().all()
        assert len(tables["graph"]) == (0 if space == "learnt" else 10)
        assert reason in report_of(tables, tmp_path)[1]


def test_anonymous_answers_give_the_same_cohesion(tmp_path):
    cohort, same = simulate(0, 40, flipped=0.05), ["x1", "x2", "alpha", "spread", "centre_gap"]
    named, anonymous = cohort.analyse(), cohort.analyse(cohort.table().assign(participant=""))
    assert anonymous["people"].empty
    row = anonymous["population"].iloc[0]
    assert row[same].tolist() == pytest.approx(named["population"].iloc[0][same].tolist())
    assert row["spread_low"] < row["spread"] < row["spread_high"]
    assert row["alpha_low"] < row["alpha"] < row["alpha_high"]
    assert "could not be tested" in report_of(anonymous, tmp_path)[1]


def test_teams_prefer_what_is_near_them_and_the_proposal_is_from_one(tmp_path):
    cohort = simulate(0, 30, 8, asked=16, teams=2, deviation=0.2, flipped=0.03)
    tables = cohort.analyse(team_size=5)
    people = tables["people"].assign(planted=cohort.team)
    assert len(people[["team", "planted"]].drop_duplicates()) == 2
    assert people.loc[people["place"] > 0, "planted"].nunique() == 1
    for row in tables["teams"].itertuples():
        centre = cohort.centres[people.loc[people["team"] == row.team, "planted"].iloc[0]]
        assert [row.x1, row.x2] == pytest.approx(centre, abs=0.3)
        assert row.item == cohort.items[np.linalg.norm(cohort.space - centre, axis=1).argmin()]
    headline, caveats, pictures = report_of(tables, tmp_path)
    assert "fall into 2 teams" in headline
    assert "95% interval" in headline
    assert not caveats
    assert "teams" in pictures


def test_a_space_that_explains_nothing_gives_no_finding(tmp_path):
    cohort = simulate(0, 30, 8, asked=14, flipped=0.05)
    tables = cohort.analyse(features=simulate(1, 1, 8).space, space="features")
    headline, caveats, _ = report_of(tables, tmp_path)
    assert not re.search("ideal points", headline)
    assert "no better than a shuffled one" in caveats
    assert "from the answers alone predicts clearly better" in caveats


def test_centres_from_eeg_agree_with_the_buttons_as_far_as_the_decoder_does(tmp_path):
    cohort = simulate(0, 10, 6, deviation=1)
    buttons = cohort.table("button")
    wrong = np.random.default_rng(0).random(len(buttons)) < 0.15
    sure = np.where(wrong, -0.05, 0.4) * (2 * buttons["p_a"] - 1)  # it doubts its own mistakes
    tables = cohort.analyse(
        pd.concat(
            [
                buttons,
                buttons.assign(feedback="statement", p_a=0.5 + sure),
                buttons.assign(feedback="combined", p_a=0.1 + 0.8 * buttons["p_a"]),
            ]
        )
    )
    found = tables["agreement_summary"].set_index("feedback")
    assert found.loc["combined", ["gap", "same_order"]].tolist() == pytest.approx([0, 1], abs=1e-5)
    assert (
        1 > found.loc["statement", "same_order"] > found.loc["statement", "same_order_others_high"]
    )
    missed = tables["edges"].query("feedback == 'statement' and miss > 0")
    assert (missed["weight"] < 0.5).mean() > 0.9
    assert "agreement" in report_of(tables, tmp_path)[2]
