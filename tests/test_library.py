"""The public functions: the workflow's numbers from plain data frames, or an error."""

import io
import re
import subprocess
import sys

import mne
import pandas as pd
import pytest

import lab
import robopref
import stages
from frames import ANSWERS, FEATURES, epochs_of
from lab import ROOT, put
from robopref.core.preferences import Preferences
from robopref.io import tsv
from robopref.ranking.comparisons import Comparisons


def as_pandas_reads(frame):
    return pd.read_csv(io.StringIO(frame.to_csv(index=False)))


@pytest.mark.workflow
def test_the_library_gives_the_workflows_tables(tmp_path):
    study, out = tmp_path / "study", tmp_path / "out"
    paths = {item: lab.straight_path(0.05 * k) for k, item in enumerate(lab.ITEMS)}
    put(study, "responses/a.csv", ANSWERS.assign(block="survey"))
    put(study, "stimuli/features.csv", FEATURES)
    for item, path in paths.items():
        put(study, f"stimuli/trajectories/{item}.csv", path)
    (study / "eeg").mkdir()
    for seed, who in enumerate(("21", "22")):
        epochs_of(seed).save(study / f"eeg/{who}-epo.fif")
    stages.snakemake(tmp_path, study, out, seed=3)

    def assert_same(tables, folder):
        for key, table in tables.items():
            name = f"{key}.tsv" if key in ("participants", "preferences") else f"{folder}/{key}.tsv"
            tsv.write(tmp_path / "ours.tsv", table)
            ours, theirs = (stages.table(at, n) for at, n in ((tmp_path, "ours.tsv"), (out, name)))
            if "participant" in ours and key in ("participants", "preferences"):
                theirs = theirs[theirs["participant"].isin(ours["participant"])]
            theirs = theirs.reset_index(drop=True)
            pd.testing.assert_frame_equal(ours, theirs, check_dtype=False, atol=1e-5, obj=name)

    decoding = robopref.decode(
        {who: mne.read_epochs(study / f"eeg/{who}-epo.fif") for who in ("22", "21")}
    )
    assert decoding.scores["auc"].min() > 0.7
    assert_same(decoding, "decoding")
    features = pd.read_csv(study / "stimuli/features.csv")
    paths = {item: pd.read_csv(study / f"stimuli/trajectories/{item}.csv") for item in paths}
    preferences = pd.read_csv(out / "preferences.tsv", sep="\t")  # `n/a` has become NaN
    ranking = robopref.rank(preferences, features, paths, seed=3)
    assert set(ranking.ranks["feedback"]) == {"statement", "button", "answer"}
    assert_same({key: ranking[key] for key in ("ranks", "population", "cares")}, "ranking")
    group = robopref.analyse_group(preferences, features, paths, seed=3)
    results = robopref.read_results(out)
    ours, theirs = (
        t.query("feedback == 'answer'") for t in (group.people, results["group/people"])
    )
    pd.testing.assert_frame_equal(ours, theirs, atol=1e-5)


def test_a_unanimous_order_is_found_whatever_pandas_made_of_the_ids():
    rows = [
        (who, a, b, min(a, b)) for who in (7, 8) for a in (1, 2, 3) for b in (1, 2, 3) if a != b
    ]
    answers = pd.DataFrame([*rows, (8, 1, 2, None)], columns=ANSWERS.columns)
    assert as_pandas_reads(answers)["choice"].dtype == float
    ranking = robopref.rank(as_pandas_reads(answers))
    assert ranking.population.sort_values("score")["item"].tolist() == ["3", "2", "1"]
    firsts = ranking.ranks.query("rank == 1")
    assert (set(firsts["participant"]), set(firsts["item"])) == ({"7", "8"}, {"1"})


def test_the_callers_frames_are_left_alone_and_an_index_of_items_will_do():
    answers, features = ANSWERS.copy(), FEATURES.set_index("item")
    by_index = robopref.rank(answers.iloc[::-1].iloc[::-1].set_axis([0] * len(answers)), features)
    pd.testing.assert_frame_equal(by_index.ranks, robopref.rank(ANSWERS, FEATURES).ranks)
    assert answers.equals(ANSWERS)
    assert features.equals(FEATURES.set_index("item"))


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"features": FEATURES.head(5)}, "'f' has no row in features"),
        ({"features": FEATURES.assign(u=[0, 1, None, 3, 4, 5])}, "features, line 4"),
        ({"answers": ANSWERS.assign(choice="z")}, "line 2"),
        ({"answers": ANSWERS.drop(columns="choice").assign(p_a=2)}, "p_a is 2"),
        ({"answers": ANSWERS.drop(columns="item_b")}, "item_b"),
        ({"answers": ANSWERS.head(0)}, "no answer"),
        ({"answers": ANSWERS.to_dict()}, "DataFrame"),
        ({"answers": ANSWERS.replace({"12": "011"})}, "leading zeros"),
        ({"trajectories": {"a": lab.straight_path()}}, "has no trajectory"),
        ({"trajectories": [lab.straight_path()]}, "dictionary"),
        ({"seed": -1}, "seed"),
    ],
)
@pytest.mark.parametrize("function", ["rank", "analyse_group"])
def test_wrong_input_raises(function, given, words):
    with pytest.raises(robopref.InputError, match=re.escape(words)):
        getattr(robopref, function)(**{"answers": ANSWERS} | given)


def test_wrong_epochs_and_settings_raise():
    epochs = epochs_of(0)
    for given, settings, words in (
        ({"07": epochs.get_data()}, {}, "mne.Epochs"),
        ({"07": epochs, "7": epochs}, {}, "leading zeros"),
        ({}, {}, "one ID"),
        ({"07": epochs}, {"decodng": {"pool": False}}, "Did you mean 'decoding'"),
        ({"07": epochs.copy().load_data().crop(0, 0.2)}, {}, "Cut them"),
    ):
        with pytest.raises(robopref.InputError, match=words):
            robopref.decode(given, **settings)


def test_an_unknown_item_is_never_scored_as_another():
    table = ANSWERS.drop(columns="choice").assign(p_a=1, block="x", decoder="", feedback="answer")
    with pytest.raises(robopref.InputError, match="'f' is none of its items"):
        Preferences(table, {"x": list("abcde")})
    with pytest.raises(ValueError, match="none of the items"):
        Comparisons.of(table, list("abcde"))


def test_the_tutorial(capsys):
    names = {}
    for cell in re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/library.md").read_text()):
        exec(cell, names)
    firsts = names["firsts"].set_index("participant")["item"]
    assert (firsts["p1"], firsts["p12"]) == ("gentle", "wild")
    assert names["decoding"].scores["auc"].min() > 0.8
    assert "Did you mean 'wild'?" in capsys.readouterr().out


def python(script):
    return subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout


def test_importing_the_package_loads_nothing_and_ranking_needs_no_extra():
    assert (
        python("import robopref, sys; print({'numpy', 'pandas'} & set(sys.modules))") == "set()\n"
    )
    heavy = "{'mne', 'sklearn', 'av', 'torch', 'matplotlib'}"
    script = "from robopref import rank, analyse_group, read_results; import sys; "
    script += f"print({heavy} & set(sys.modules))"
    assert python(script) == "set()\n"
