"""The ranker that an experiment script calls between trials."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from robopref.core.items import Items
from robopref.core.preferences import COLUMNS, Preferences
from robopref.io.locations import ROOT
from robopref.ranking.live import LiveRanker
from robopref.ranking.tables import rank_people

PLACES = {"a": [0.0, 1], "b": [1.0, 3], "c": [2.0, 0], "d": [4.0, 2]}


def test_it_agrees_with_the_workflow():
    answers = [("a", "b", 0.2), ("c", "b", 0.5), ("d", "a", 1.0), ("a", "b", 0.4)]
    ranker = LiveRanker(PLACES, features=PLACES)
    for answer in answers:
        ranker.tell(*answer)
        ranker.ask()
    table = pd.DataFrame([("1", "x", "", "answer", *one) for one in answers], columns=COLUMNS)
    stimuli = Items(features=pd.DataFrame(PLACES, ["x", "y"]).to_dict())
    tables = rank_people(Preferences(table, {"x": list(PLACES)}), stimuli)
    ranks = tables["ranks"].query("ranker == 'bayes'").set_index("item")
    assert ranker.scores() == pytest.approx(ranks["score"].to_dict(), abs=1e-4)
    assert ranker.p_best() == pytest.approx(ranks["p_best"].to_dict(), abs=0.005)
    assert ranker.ask() == tuple(tables["next_pairs"].loc[0, ["item_a", "item_b"]])


def test_chosen_pairs_beat_random_ones():
    rng = np.random.default_rng(0)
    regrets = {"chosen": [], "random": []}
    for _ in range(40):
        target, *points = rng.normal(size=(13, 2))
        distances = np.linalg.norm(points - target, axis=1)
        for way, found in regrets.items():
            ranker = LiveRanker(range(12), features=points)
            for _ in range(8):
                a, b = ranker.ask() if way == "chosen" else rng.choice(12, 2, replace=False)
                ranker.tell(a, b, expit(3 * np.sign(distances[b] - distances[a])))
            found.append(distances[ranker.best()] - distances.min())
    assert np.mean(regrets["chosen"]) < 0.5 * np.mean(regrets["random"])


@pytest.mark.parametrize("known", ["nothing", "paths of different lengths"])
def test_it_finds_the_best_of_fifty(known):
    heights = np.random.default_rng(0).permutation(50)
    paths = [np.outer(np.linspace(0, 1, 20 + k), [1, 0, k]) for k in heights]
    ranker = LiveRanker(heights, paths=None if known == "nothing" else paths)
    for _ in range(100 if known == "nothing" else 30):
        a, b = ranker.ask()
        ranker.tell(a, b, abs(a - 17.2) < abs(b - 17.2))
    assert ranker.best() == 17


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: LiveRanker(["a"]), "at least two"),
        (lambda: LiveRanker("aba"), "only once"),
        (lambda: LiveRanker("abz", features=PLACES), "features for 2 of 3"),
        (lambda: LiveRanker("ab", features=[[1], [np.nan]]), "finite.*'b'"),
        (lambda: LiveRanker("ab", features=[[1], [1, 2]]), "shape.*'b'"),
        (lambda: LiveRanker("ab", paths=PLACES), r"\(points, 3\)"),
        (lambda: LiveRanker("ab").tell("a", "z", 1), "'z'"),
        (lambda: LiveRanker("ab").tell("a", "a", 1), "different"),
        (lambda: LiveRanker("ab").tell("a", "b", 80), "from 0 to 1"),
        (lambda: LiveRanker("ab").tell("a", "b", np.nan), "from 0 to 1"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_example_runs_with_numpy_and_scipy_alone():
    absent = "import runpy, sys; sys.modules.update(pandas=None, sklearn=None, yaml=None)"
    code = f"{absent}; runpy.run_path(sys.argv[1])"
    command = [sys.executable, "-c", code, ROOT / "examples" / "live_ranker.py"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert printed.endswith("Favourite: arc of 20 cm\n")
