"""Whether people differ, and who; and what the report's opening makes of it."""

import html
import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import robopref
from claims import CAMPS, DESIGNS, ONE_TASTE, taste_rates
from lab import put
from reports import report
from robopref.report import exhibits, style


def in_orders(orders):
    pairs = list(combinations(sorted(orders[0]), 2))
    rows = [
        (f"p{n}", *pair, min(pair, key=order.index))
        for n, order in enumerate(orders)
        for pair in pairs
    ]
    return pd.DataFrame(rows, columns=["participant", "item_a", "item_b", "choice"])


@pytest.mark.parametrize(
    "design", [name for name in DESIGNS if name not in ("anonymous", "adaptive")]
)
def test_one_taste_with_unequal_noise_gives_no_claim(design):
    rates = taste_rates(ONE_TASTE.but(**DESIGNS[design]), 50)
    assert max(rates["differ"], rates["teams"], rates["outlier"]) <= 0.1
    assert rates["covered"] >= 0.9


def test_a_cloud_of_tastes_differs_but_has_no_teams():
    rates = taste_rates(ONE_TASTE.but(tastes=1, repeats=2), 50)
    assert rates["differ"] >= 0.9
    assert max(rates["teams"], rates["outlier"]) <= 0.08


@pytest.mark.parametrize("form", ["choices", "rankings"])
def test_camps_are_found_among_a_dozen_and_are_no_outliers(form):
    rates = taste_rates(CAMPS.but(people=12, contrary=5, form=form), 30)
    assert rates["teams"] >= 0.9
    assert rates["contrary"] + rates["outlier"] <= 0.05


def test_a_contrary_person_is_named_and_coin_tossers_are_not():
    assert taste_rates(CAMPS.but(contrary=1), 30)["contrary"] >= 0.9
    assert taste_rates(CAMPS.but(careless=0.1), 30)["outlier"] <= 0.1


def test_agreement_and_repeatability_by_hand_without_a_space():
    said = {"p": "aaa", "q": "aab", "r": "bbb"}
    rows = [(who, "a", "b", choice) for who, choices in said.items() for choice in choices]
    group = robopref.analyse_group(pd.DataFrame(rows, columns=in_orders(["ab"]).columns))
    assert group.blocks["dimensions"].item() == 0
    assert group.population["agreement"].item() == pytest.approx((2 / 3 + 0 + 1 / 3) / 3)
    assert group.population["repeatability"].item() == pytest.approx((1 + 1 / 3 + 1) / 3)
    assert group.people["agreement"].tolist() == pytest.approx([1 / 3, 1 / 2, 1 / 6])


def test_people_differ_on_pairs_that_share_no_item():
    rng = np.random.default_rng(0)
    shared = rng.random(40) < 0.5

    def p_differ(contrary):
        picks = shared ^ (rng.random((8, 40)) < 0.1) ^ (np.arange(8) < contrary)[:, None]
        rows = [
            (f"p{n}", f"a{k}", f"b{k}", f"{'ab'[int(pick)]}{k}")
            for (n, k), pick in np.ndenumerate(picks)
        ]
        table = pd.DataFrame(rows, columns=in_orders(["ab"]).columns)
        return robopref.analyse_group(table).population["p_differ"].item()

    assert p_differ(2) < 0.001
    assert p_differ(0) > 0.05


OPENINGS = {
    "a minority": (
        ["abcde"] * 30 + ["bacde"] * 13,
        "43 people compared 5 items.*430 comparisons.*“a” is the favourite.*70% of the time"
        ".*“a” comes first for 30 of 43 people and “b” for 13",
    ),
    "no lead": (["ab"] * 25 + ["ba"] * 15, "no clear favourite.*too few answers.*</dl>.*p = 0.154"),
    "two camps": (
        ["abcdef"] * 12 + ["fedcba"] * 8,
        "There is no favourite.*2 teams.*of 12 and 8 people.*“a” in the team of 12.*No one person",
    ),
    "an outlier": (
        ["abcde"] * 19 + ["edcba"],
        "1 of 20 people stands apart[^<]*: p19[.].*same item of a pair 90% of the time",
    ),
    "too few": (["abc"] * 4, "There is no favourite.*it takes 7 people or more"),
}


@pytest.mark.parametrize("case", OPENINGS)
def test_the_opening_says_what_the_answers_show(case, tmp_path, monkeypatch):
    monkeypatch.setattr(exhibits, "draw", lambda tasks, *_: [[] for _ in tasks])
    orders, said = OPENINGS[case]
    put(tmp_path / "study", "responses/a.csv", in_orders(orders))
    opening = report(tmp_path / "study", tmp_path / "out").read_text()
    assert re.search(said, html.unescape(opening), re.DOTALL)


def test_long_names_get_labels_that_differ():
    names = [f"kitchen_handover_{speed}_speed_variant_final_v2" for speed in ("slow", "very_fast")]
    assert list(style.labels(names).values()) == ["…slow…", "…very_fast…"]
    alike = [f"{'x' * 20}{middle}{'y' * 20}" for middle in "ab"]
    assert len(set(style.labels(alike).values())) == 2
    assert style.labels(["a", "b"]) == {"a": "a", "b": "b"}
