"""Decoders, rankers and rules of a user's own, as docs/own-methods.md shows them."""

import re
import subprocess

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier

import lab
import robopref
import stages
from frames import ANSWERS, FEATURES, epochs_of
from lab import ROOT, put
from robopref.io.plugins import load_functions, source_of
from robopref.runner.locate import locate
from stages import jobs, snakemake, table

PAGE = (ROOT / "docs/own-methods.md").read_text()
METHODS = re.search(r"(?s)```python\n(.*?)```", PAGE)[1]


@pytest.mark.workflow
def test_own_methods_reach_the_tables_and_figures_and_an_edit_reruns_them(tmp_path):
    study, out = tmp_path / "study", tmp_path / "out"
    lab.put_targets(study)
    lab.put_session(study, "01", *lab.preference_session())
    put(tmp_path, "my_methods.py", METHODS + "\nimport helper\n")
    put(tmp_path, "helper.py", "")
    own = {"decoders": "{lda: my_methods.py:make_lda}", "rankers": "{mine: my_methods.py:rank}"}
    snakemake(tmp_path, study, out, **own)
    for name in ("predictions", "scores", "learning_curve", "means", "calibration"):
        assert "lda" in set(table(out, f"decoding/{name}.tsv")["decoder"]), name
    assert table(out, "decoding/scores.tsv").query("decoder == 'lda'")["auc"].item() > 0.8
    assert len(table(out, "ranking/scores.tsv").query("decoder == 'lda' and ranker == 'mine'")) == 5
    drawn = {path.stem: path.read_text() for path in out.glob("figures/*.svg")}
    assert all("lda" in drawn[name] for name in ("decoding", "learning", "paper-figure-5"))
    assert all("mine" in drawn[name] for name in ("regret", "paper-figure-5", "paper-figure-6"))

    put(tmp_path, "helper.py", "raise RuntimeError('mine is broken')")
    output = snakemake(tmp_path, study, out, ok=False, **own)
    assert list(jobs(output)) == ["classify"]
    assert "my_methods.py: raised RuntimeError (mine is broken)" in output.splitlines()[-1]
    assert "fault in robopref" not in output


@pytest.mark.workflow
def test_the_workflow_is_a_module(tmp_path):
    (tmp_path / "robopref").symlink_to(ROOT)
    put(tmp_path, "my-study/responses/a.csv", ANSWERS)
    put(tmp_path, "Snakefile", re.search(r"(?s)```snakemake\n(.*?)```", PAGE)[1])

    def run(*flags):
        done = subprocess.run(
            ["snakemake", "--cores", "2", *flags],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr[-3000:]
        return jobs(done.stdout + done.stderr)

    plain = ("--sdm", "conda", "--conda-prefix", str(stages.environments()))
    assert "robopref_write_report" not in run(*plain)
    assert set(table(tmp_path, "first_choices.tsv")["participant"]) == set(ANSWERS["participant"])
    assert not run(*plain, "--dry-run")
    put(tmp_path, "my-study/study.yaml", "ranking: {borrow: false}")
    ran = run("--workflow-profile", "robopref/profiles/default", "--dry-run")
    assert {"robopref_rank_items", "first_choices"} <= ran.keys()


def test_a_study_folder_never_runs_code(tmp_path):
    put(tmp_path, "responses/a.csv", ANSWERS)
    for key in ("decoders", "rankers"):
        put(tmp_path, "study.yaml", {key: {"mine": "code/evil.py:rank"}})
        with pytest.raises(robopref.InputError, match="never runs code"):
            locate({"study": str(tmp_path)})


def test_the_source_includes_what_the_file_imports_from_beside_it(tmp_path):
    put(tmp_path, "m.py", "import numpy\nfrom pack.deep import f\ndef g():\n    import late")
    for name in ("pack/deep.py", "late.py", "unused.py"):
        put(tmp_path, name, "def f(): ...")
    found = {path.removeprefix(f"{tmp_path}/") for path in source_of(f"{tmp_path}/m.py:g")}
    assert found == {"m.py", "pack/deep.py", "late.py"}
    with pytest.raises(robopref.InputError, match="no function 'h'"):
        load_functions({"mine": f"{tmp_path}/late.py:h"})
    with pytest.raises(robopref.InputError, match="cannot be read"):
        source_of(f"{tmp_path}/absent.py:h")


def test_a_decoder_never_sees_the_trials_that_it_is_scored_on():
    class Memoriser(DummyClassifier):
        def fit(self, windows, labels):
            self.seen = {window.tobytes() for window in windows}
            assert windows.shape[1:] == (8, 200)

        def predict_proba(self, windows):
            seen = np.array([window.tobytes() in self.seen for window in windows])
            return np.c_[0.75 - seen / 2, 0.25 + seen / 2]

    predictions = robopref.decode({"07": epochs_of(0)}, decoders={"m": Memoriser}).predictions
    assert predictions.query("decoder == 'm'")["p_agree"].tolist() == pytest.approx([0.25] * 40)


@pytest.mark.parametrize(
    "rank",
    [
        lambda answers, features: features["v"],
        lambda answers, features: features["v"][::-1].to_dict(),
        lambda answers, features: features["v"].to_numpy(),
    ],
)
def test_a_rankers_scores_meet_their_items(rank):
    ranks = robopref.rank(ANSWERS, FEATURES[::-1], rankers={"mine": rank}).ranks
    mine = ranks.query("ranker == 'mine' and participant == '11'").set_index("item")["score"]
    assert mine.to_dict() == FEATURES.set_index("item")["v"].to_dict()


def test_an_item_without_a_score_comes_last():
    ranks = robopref.rank(ANSWERS, rankers={"mine": lambda *_: {"b": -5, "c": -1}}).ranks
    mine = ranks.query("ranker == 'mine' and participant == '11'")
    assert mine["rank"].tolist() == [3, 2, 1, 3, 3, 3]
    assert mine["score"].count() == 2


@pytest.mark.parametrize(
    ("rankers", "words"),
    [
        ({"mine": lambda *_: [1, 2, 3, 4, 5, 6]}, "by item"),
        ({"mine": lambda *_: pd.Series({"z": 1})}, "scored z"),
        ({"mine": lambda *_: {"a": np.nan}}, "not finite"),
        ({"borda": lambda *_: {"a": 1}}, "robopref's own"),
    ],
)
def test_a_wrong_ranker_is_named(rankers, words):
    with pytest.raises(robopref.InputError, match=words):
        _ = robopref.rank(ANSWERS, rankers=rankers).ranks
