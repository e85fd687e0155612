"""The reward: its posterior, what it says of new items, and its file."""

import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import block_diag
from scipy.special import ndtr

import robopref
from reward_studies import alike, answers_of, drive, features_of
from robopref.io import store
from robopref.reward import model, posterior
from robopref.reward.answers import Answers

FIXTURE = Path(__file__).parent / "data" / "reward-format-1.npz"


@cache
def two_camps():
    """Six people like speed, four dislike it, and all dislike jerk."""
    rng = np.random.default_rng(0)
    features = features_of(rng, 40)
    tastes = {f"p{k}": features @ [2 if k < 6 else -2, -1, 0, 0] for k in range(10)}
    answers = answers_of(rng, pd.DataFrame(tastes), 30)
    return answers, features, robopref.rank(answers, features)


@cache
def hesitation():
    rng = np.random.default_rng(0)
    waits = {f"wait{w}-{b}": (w, b / 10) for w in (0, 2, 4, 6) for b in range(3)}
    paths = {item: drive(wait=wait, bend=bend) for item, (wait, bend) in waits.items()}
    utility = pd.Series({item: -0.8 * wait for item, (wait, _) in waits.items()})
    return robopref.rank(answers_of(rng, alike(utility, 6), 25), trajectories=paths)


def test_integrating_people_out_equals_the_joint_normal():
    rng, person = np.random.default_rng(0), np.repeat([0, 1, 2], [2, 3, 9])
    functions, root = rng.normal(size=(6, 5)), np.tril(rng.normal(size=(4, 4)))
    first, second = rng.integers(3, size=14), rng.integers(3, 6, size=14)
    answers = Answers(person, first, second, np.ones(14), np.ones(14))
    sites, gaps = rng.uniform(0.1, 1, (2, 14)), functions[first] - functions[second]
    batches = [posterior.Batch.of(answers, rows, functions) for rows in answers.batches()]
    for batch in batches:
        batch.shift, batch.precision = sites[:, batch.rows] * (batch.rows >= 0)
    shared, givens = posterior.sweep(batches, np.zeros(5), np.eye(5), root)

    design = np.hstack([gaps, *(gaps[:, :4] * (person == k)[:, None] for k in range(3))])
    prior = block_diag(np.eye(5), *[root @ root.T] * 3)
    covariance = np.linalg.inv(np.linalg.inv(prior) + design.T * sites[1] @ design)
    mean = covariance @ design.T @ sites[0]
    assert shared.mean == pytest.approx(mean[:5])
    for given in givens:
        real = given.batch.rows >= 0
        rows = design[given.batch.rows[real]]
        assert given.mean[real] == pytest.approx(rows @ mean)
        assert given.variance[real] == pytest.approx(np.diag(rows @ covariance @ rows.T))
    own, both = posterior.personal(gaps[5:], sites[:, 5:], shared, root), np.eye(4, 17)
    both += np.eye(4, 17, 13)
    assert own.mean == pytest.approx(both @ mean)
    assert own.covariance == pytest.approx(both @ covariance @ both.T)

    precision = np.linalg.inv(design @ prior @ design.T + np.diag(1 / sites[1]))
    parts = [design[:, 5 + 4 * k : 9 + 4 * k] for k in range(3)]
    expected = sum(given.gradient().expected for given in givens)
    assert expected == pytest.approx(sum(part.T @ precision @ part for part in parts), abs=1e-6)


def test_propagation_matches_the_exact_posterior():
    rng = np.random.default_rng(0)
    functions, first, lean = rng.normal(size=(24, 2)), np.arange(12), rng.uniform(-0.3, 1, 12)
    answers = Answers(first, first, first + 12, lean, np.ones(12))
    batches = [posterior.Batch.of(answers, rows, functions) for rows in answers.batches()]
    for _ in range(10):
        shared, [given] = posterior.sweep(batches, np.zeros(2), np.eye(2), np.zeros((2, 2)))
        given.refine()
    draws = rng.normal(size=(200_000, 2))
    agree = ndtr(draws @ (functions[:12] - functions[12:]).T / 1.7)
    weights = np.prod(1 + lean * 0.96 * (2 * agree - 1), axis=1)
    assert shared.mean == pytest.approx(np.average(draws, 0, weights), abs=0.1)
    assert np.diag(shared.covariance) == pytest.approx(
        np.diag(np.cov(draws.T, aweights=weights)), rel=0.25
    )


def test_anonymous_pairs_that_are_asked_once_give_the_weights():
    rng = np.random.default_rng(1)
    features, true = features_of(rng, 1200), [2, -1.5, 1, 0]
    answers = answers_of(rng, alike(features @ true, 1), 600).drop(columns="participant")
    with pytest.warns(UserWarning, match="anonymous"):
        ranking = robopref.rank(answers, features)
    weights = ranking.weights.set_index("feature").loc[list(features)]
    assert weights["weight"].tolist() == pytest.approx(true, abs=0.4)
    assert weights["prefers"].tolist() == ["more", "less", "more", ""]
    new = features_of(rng, 100)
    assert np.corrcoef(ranking.reward.score(features=new)["score"], new @ true)[0, 1] > 0.98


def test_each_person_has_a_reward_of_their_own_and_knows_how_sure_it_is():
    reward, new = two_camps()[2].reward, features_of(np.random.default_rng(5), 200)
    for who, speed in (("p0", 2), ("p9", -2)):
        scored, true = reward.score(features=new, participant=who), new @ [speed, -1, 0, 0]
        assert np.corrcoef(scored["score"], true)[0, 1] > 0.85
        misses = (scored["score"] - true.to_numpy()) / scored["sd"]
        assert 0.4 < misses.std() < 1.5


def test_taking_people_in_portions_changes_little(monkeypatch):
    answers, features, ranking = two_camps()
    monkeypatch.setattr(model, "PORTION", 160)
    scores = [
        reward.score(features=features, participant="p9")["score"]
        for reward in (robopref.rank(answers, features).reward, ranking.reward)
    ]
    assert not scores[0].equals(scores[1])
    assert np.corrcoef(scores)[0, 1] > 0.95


def test_names_and_order_play_no_part():
    answers, features, ranking = two_camps()
    renamed = answers.assign(participant=answers["participant"].str[::-1]).iloc[::-1]
    pd.testing.assert_frame_equal(
        robopref.rank(renamed, features).reward.score(features=features, participant="3p"),
        ranking.reward.score(features=features, participant="p3"),
    )


def test_waiting_is_found_to_matter_and_a_new_wait_is_placed():
    top = hesitation().weights.iloc[0]
    assert (top["feature"], top["prefers"]) == ("waiting before the motion", "less")
    scored = hesitation().reward.score({wait: drive(wait=wait, bend=0.15) for wait in (1, 3, 5)})
    assert scored["item"].tolist() == [1, 3, 5]
    assert scored["score"].is_monotonic_decreasing
    assert not scored["outside"].any()


def test_an_item_unlike_all_that_were_judged_is_marked():
    reward, rng = two_camps()[2].reward, np.random.default_rng(2)
    assert reward.score(features=features_of(rng, 300))["outside"].mean() < 0.05
    far = reward.score(features=features_of(rng, 2).assign(jerk=[0, 9]))
    assert far["beyond"].tolist() == ["", "jerk"]
    assert far["sd"].is_monotonic_increasing
    flying = drive().assign(z=lambda path: path["x"])  # no judged path ever left the ground
    assert hesitation().reward.score({"new": flying})["outside"].item()


def test_own_features_are_used_beside_the_trajectories():
    rng = np.random.default_rng(0)
    features = features_of(rng, 30, ["loudness", "seconds"]).assign(seconds=rng.uniform(2, 5, 30))
    paths = {item: drive(seconds) for item, seconds in features.pop("seconds").items()}
    utility = -2 * features["loudness"] - 2 * pd.Series({k: t["t"].max() for k, t in paths.items()})
    reward = robopref.rank(answers_of(rng, alike(utility, 5), 40), features, paths).reward
    fits = [
        np.corrcoef(reward.score(**given)["score"], utility)[0, 1]
        for given in (
            {"trajectories": paths, "features": features[::-1]},
            {"trajectories": paths},
            {"features": features},
        )
    ]
    assert fits[0] > 0.95 > max(fits[1:])
    with pytest.raises(robopref.InputError, match="other items"):
        reward.score(paths, features[1:])


def test_a_block_without_answers_is_ranked_from_the_others():
    answers, features, _ = two_camps()
    new = features_of(np.random.default_rng(3), 6, prefix="new").assign(speed=range(-2, 4), jerk=0)
    listed = pd.DataFrame({"block": "later", "item": new.index, "role": "candidate"})
    ranking = robopref.rank(answers, pd.concat([features, new]), blocks=listed)
    ranks = ranking.ranks.query("block == 'later'")
    firsts = ranks[ranks["rank"] == 1].set_index("participant")["item"]
    assert firsts.tolist() == ["new5"] * 6 + ["new0"] * 4
    assert ranks.groupby("participant")["p_best"].sum().tolist() == pytest.approx([1] * 10)
    assert ranking.population.query("block == 'later'")["n"].tolist() == [0] * 6
    assert ranking.rewards.query("block == 'later'")["answers"].tolist() == [0] * 6


def test_an_item_in_no_block_is_scored_too():
    answers, features, ranking = two_camps()
    new = features_of(np.random.default_rng(3), 1, prefix="New")
    spare = robopref.rank(answers, pd.concat([features, new])).rewards.query("block == ''")
    assert spare["item"].tolist() == ["New0"]
    assert spare["score"].item() == pytest.approx(
        ranking.reward.score(features=new)["score"].item()
    )


def test_the_file_holds_no_trace_of_a_person_who_is_gone(tmp_path):
    answers, features, ranking = two_camps()
    extra = features_of(np.random.default_rng(9), 2, prefix="theirs") + 1234.5
    rest = answers[answers["participant"] != "p3"]
    robopref.rank(rest, features).reward.save(tmp_path / "never.npz")
    robopref.rank(rest, pd.concat([features, extra])).reward.save(tmp_path / "gone.npz")
    ranking.reward.save(tmp_path / "all.npz")
    never, gone, everyone = (
        b"".join(array.tobytes() for array in np.load(tmp_path / f"{name}.npz").values())
        for name in ("never", "gone", "all")
    )
    assert never == gone
    assert b'"p3"' in everyone
    assert b'"p3"' not in gone


def test_the_file_gives_the_same_scores_without_any_extra(tmp_path):
    hesitation().reward.save(path := tmp_path / "reward.npz")
    drive(wait=1).to_csv(tmp_path / "new.csv", index=False)
    code = (
        "import sys; sys.modules.update(torch=None, mne=None, sklearn=None, av=None)\n"
        f"sys.path[:0] = {sys.path}\nimport robopref, pandas\n"
        "new = {'new': pandas.read_csv('new.csv')}\n"
        f"print(robopref.Reward.load({str(path)!r}).score(new, participant='p1').score.item())"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path)
    expected = hesitation().reward.score({"new": drive(wait=1)}, participant="p1")["score"].item()
    assert float(printed) == pytest.approx(expected)


def test_format_1_still_opens():
    reward, rows = robopref.Reward.load(FIXTURE), pd.read_csv(FIXTURE.with_suffix(".csv"))
    scored = reward.score(features=rows, participant="p1")
    assert scored[["score", "sd"]].to_numpy() == pytest.approx(rows[["score", "sd"]].to_numpy())


def test_a_newer_or_foreign_file_is_named(tmp_path):
    store.save(tmp_path / "newer.npz", {"format": 2, "rewards": {}})
    np.savez(tmp_path / "pickled.npz", outline=np.array([print], object))
    for name, message in (("newer", "newer format 2"), ("pickled", "cannot be read")):
        with pytest.raises(robopref.InputError, match=message):
            robopref.Reward.load(tmp_path / f"{name}.npz")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (lambda f: {}, "was given no items. Give features"),
        (lambda f: {"trajectories": {"a": drive()}}, "not learnt from trajectories"),
        (lambda f: {"features": f, "participant": "p10"}, "gave no answers.*Did you mean"),
        (lambda f: {"features": f.rename(columns={"jerk": "jerks"})}, "no column 'jerk'"),
        (lambda f: {"features": f.assign(jerk=np.inf)}, "'s0' has no number for jerk"),
        (lambda f: {"features": f.to_numpy()}, "Give a pandas DataFrame"),
    ],
)
def test_bad_input_is_named(given, message):
    _, features, ranking = two_camps()
    with pytest.raises(robopref.InputError, match=message):
        ranking.reward.score(**given(features))


def test_a_study_without_descriptions_has_an_empty_reward():
    with pytest.raises(robopref.InputError, match="described no items"):
        robopref.rank(two_camps()[0]).reward.score(features=two_camps()[1])


def test_the_live_ranker_starts_from_a_reward_and_can_leave_it():
    reward, speeds = two_camps()[2].reward, {k: [k - 2.0, 0, 0, 0] for k in range(5)}
    assert robopref.LiveRanker(speeds, features=speeds, reward=reward, participant="p9").best() == 0
    ranker = robopref.LiveRanker(speeds, features=speeds, reward=reward, participant="p0")
    assert ranker.best() == 4
    for _ in range(12):
        a, b = ranker.ask()
        ranker.tell(a, b, a < b)
    assert ranker.best() == 0
    paths = {wait: drive(wait=wait) for wait in (5, 1, 3)}
    assert robopref.LiveRanker(paths, trajectories=paths, reward=hesitation().reward).best() == 1


def test_the_live_ranker_sees_timing_in_raw_paths():
    """The paths differ only in how long they take, and those that are checked were not judged."""
    paths = {tenths: drive(tenths / 10)[["x", "y", "z"]].to_numpy() for tenths in range(20, 60, 2)}
    ranker = robopref.LiveRanker(paths, paths)
    for quick in range(20, 44, 4):
        ranker.tell(quick, quick + 12, 1)
    assert pd.Series(ranker.scores())[list(range(22, 60, 8))].is_monotonic_decreasing
