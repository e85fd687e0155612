"""Both decoders: against independent answers, without leaks, and on people without labels."""

import shutil

import mne
import numpy as np
import pandas as pd
import pytest
from pyriemann.estimation import Covariances, XdawnCovariances
from pyriemann.tangentspace import TangentSpace
from scipy import stats
from scipy.special import expit
from sklearn import covariance, metrics
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import lab
import stages
from lab import CODES, put_session, record
from robopref.eeg.artifacts import verdict
from robopref.eeg.auc import within_fold_auc
from robopref.eeg.covariance import ledoit_wolf
from robopref.eeg.ensemble.calibration import calibrate
from robopref.eeg.ensemble.scoring import control_scores
from robopref.eeg.folds import chronological_folds
from robopref.eeg.scores import calibration_error, compare_decoders, log_loss

KEYS = ["participant", "decoder", "feedback", "comparison"]


def plain(first_step):
    return make_pipeline(first_step, TangentSpace(), LogisticRegression(class_weight="balanced"))


def rows(tables, name="predictions", **where):
    table = tables[name]
    return table[(table[list(where)] == pd.Series(where)).all(axis=1)]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Three people with targets and buttons, and their decoding tables."""
    lab.put_targets(folder := tmp_path_factory.mktemp("study"))
    for seed in range(3):
        put_session(folder, f"p{seed}", *lab.preference_session(seed))
    return folder, stages.decode(folder)


def test_ledoit_wolf_equals_scikit_learns():
    windows = np.random.default_rng(0).normal(size=(3, 12, 40)).cumsum(axis=1)
    expected = [covariance.ledoit_wolf(window.T)[0] for window in windows]
    np.testing.assert_allclose(ledoit_wolf(windows), expected, atol=1e-8)


@pytest.mark.xdist_group("decoding")
def test_the_papers_decoder_equals_plain_pyriemann(study, tmp_path):
    put_session(tmp_path, "p0", *lab.preference_session(0))
    windows, folds = stages.windows(tmp_path), np.repeat(np.arange(5), 8)
    agreed = windows.comparisons["agreed"].to_numpy()
    places = windows.comparisons[["better", "worse"]].map(lab.ITEMS.index).to_numpy()

    def outputs(*unseen):
        train = ~np.isin(folds, unseen)
        stated = plain(XdawnCovariances(3, estimator="lwf")).fit(
            windows.statement[train].astype(float), agreed[train]
        )
        near = places[train] <= np.median(places[train])
        seen = plain(Covariances("lwf")).fit(
            np.vstack(windows.observation[train]).astype(float), near.ravel()
        )
        videos = [
            seen.decision_function(windows.observation[:, side].astype(float)) for side in (0, 1)
        ]
        return np.column_stack([stated.decision_function(windows.statement.astype(float)), *videos])

    outer, inner = outputs(2)[folds == 2], np.zeros((40, 3))
    for fold in (0, 1, 3, 4):
        inner[folds == fold] = outputs(2, fold)[folds == fold]
    combiner = LogisticRegression(class_weight="balanced").fit(
        inner[folds != 2], agreed[folds != 2]
    )
    expected = {
        "statement": outer[:, 0],
        "observation": outer[:, 1] - outer[:, 2],
        "combined": combiner.decision_function(outer),
    }
    for feedback, log_odds in expected.items():
        ours = rows(study[1], participant="p0", decoder="xdawn", feedback=feedback, fold=3)
        np.testing.assert_allclose(ours["p_agree"], expit(log_odds), atol=2e-3)


@pytest.mark.xdist_group("decoding")
def test_both_decoders_find_the_planted_signals(study):
    means = study[1]["scores"].groupby(["decoder", "feedback"])["auc"].mean()
    assert len(means) == 7
    assert means.min() > 0.75


@pytest.mark.xdist_group("decoding")
@pytest.mark.parametrize("change", ["buttons", "target", "signal"])
def test_a_test_fold_has_no_say_in_its_own_predictions(study, tmp_path, change):
    shutil.copytree(study[0], tmp_path, dirs_exist_ok=True)
    raw, events = lab.preference_session(0)
    in_fold = events["block"] == "b2"
    if change == "buttons":
        events.loc[in_fold, "agreed"] = 1 - events["agreed"]
    elif change == "target":
        blocks = (tmp_path / "stimuli/blocks.csv").read_text()
        lab.put(tmp_path, "stimuli/blocks.csv", blocks.replace("b2,goal", "b2,f"))
    else:  # the middle of the fold turns to noise; its first and last comparisons stay as they are
        middle = (raw.times > 4 + 7 * 18) & (raw.times < 4 + 7 * 22)
        raw = lab.with_data(raw, np.where(middle, -1.3, 1) * raw.get_data())
    put_session(tmp_path, "p0", raw, events)

    before, after = (
        rows(t, participant="p0").set_index(KEYS) for t in (study[1], stages.decode(tmp_path))
    )
    moved = (before["p_agree"] - after["p_agree"]).abs().drop("button", level="feedback")
    kept = ["17", "24"] if change == "signal" else [str(n) for n in range(17, 25)]
    untouched = moved.index.isin(kept, level="comparison")
    assert len(moved[untouched]) == 6 * len(kept)
    assert moved[untouched].max() < 1e-9
    assert moved[~untouched].max() > 0.01


def test_shuffled_labels_give_chance(tmp_path):
    lab.put_targets(tmp_path)
    for seed in range(8):  # each recording gets the items and buttons of another
        put_session(
            tmp_path,
            f"p{seed}",
            lab.preference_session(seed)[0],
            lab.preference_session(seed + 50)[1],
        )
    tables = stages.decode(tmp_path)
    decoded = tables["scores"][tables["scores"]["decoder"] != ""]
    means = decoded.groupby(["decoder", "feedback"])["auc"].mean()
    assert len(means) == 6
    assert means.between(0.38, 0.62).all()
    assert (decoded["p_value"] < 0.05).mean() < 0.15
    assert (rows(tables, decoder="ensemble")["p_agree"] - 0.5).abs().mean() < 0.06


def test_combined_loses_nothing_to_empty_observations(tmp_path):
    lab.put_targets(tmp_path)
    for seed in range(4):
        put_session(tmp_path, f"p{seed}", *lab.preference_session(seed, strength=5e-6, alpha=0))
    means = (
        rows(stages.decode(tmp_path), "scores", decoder="ensemble")
        .groupby("feedback")[["auc", "log_loss"]]
        .mean()
    )
    assert means.loc["combined", "auc"] > means.loc["statement", "auc"] - 0.01
    assert means.loc["combined", "log_loss"] < means.loc["statement", "log_loss"] + 0.02


def test_eye_activity_is_kept_out_of_observation_feedback(tmp_path):
    """The only sign of a poor video is that people blink at it."""
    lab.put_targets(tmp_path)
    for seed in range(3):
        raw, events = lab.preference_session(seed, alpha=0)
        data, blink = raw.get_data(), np.hanning(40)
        for seen in events.dropna(subset="item").itertuples():
            size, start = 25e-6 * lab.ITEMS.index(seen.item), round((seen.onset + 1) * 200)
            data[:, start : start + 40] += size * np.outer(
                [1, 0.4, 0.15, 0.15, 0.15, 0.05, 0, 0], blink
            )
        put_session(tmp_path, f"p{seed}", lab.with_data(raw, data), events)
    recorded, repaired = (
        rows(
            stages.decode(tmp_path, artifacts={"repair": repair}), "scores", feedback="observation"
        )
        .groupby("decoder")["auc"]
        .mean()
        for repair in (False, True)
    )
    assert recorded["xdawn"] > 0.9
    assert max(recorded["ensemble"], repaired["ensemble"]) < 0.65


@pytest.mark.xdist_group("decoding")
def test_blocks_and_people_without_labels(study, tmp_path):
    shutil.copytree(study[0], tmp_path, dirs_exist_ok=True)
    truth = {}
    for who, seed, hidden in (("p0", 0, ["b4"]), ("new", 7, [f"b{n}" for n in range(5)])):
        raw, events = lab.preference_session(seed)
        rows_hidden = events["block"].isin(hidden)
        truth[who] = events.loc[rows_hidden, "agreed"].dropna().to_numpy(int)
        events.loc[rows_hidden, ["block", "agreed"]] = "free", pd.NA
        put_session(tmp_path, who, raw, events)
    tables = stages.decode(tmp_path)
    for who, trained_on in (("p0", "own and others"), ("new", "others")):
        own = rows(tables, participant=who, block="free", decoder="ensemble", feedback="statement")
        assert own["truth"].isna().all()
        assert set(own["trained_on"]) == {trained_on}
        assert metrics.roc_auc_score(truth[who], own["p_agree"]) > 0.8
    assert len(rows(tables, participant="p0", block="free", decoder="xdawn")) == 3 * 8
    assert "has no button presses and no target, and is not decoded" in " ".join(
        stages.checked(tmp_path, decoding={"pool": False}).findings.notes
    )


@pytest.mark.parametrize("pool", [True, False])
def test_others_matter_only_when_pooling(tmp_path, pool):
    record(tmp_path, "eeg/01.fif", lab.oddball(0, strength=2e-6))
    alone = stages.decode(tmp_path, **CODES, decoding={"pool": pool})["predictions"].set_index(KEYS)
    record(tmp_path, "eeg/02.fif", lab.oddball(1).pick(lab.CHANNELS[2:]).resample(250))
    joined = stages.decode(tmp_path, **CODES, decoding={"pool": pool})["predictions"].set_index(
        KEYS
    )
    moved = (alone["p_agree"] - joined["p_agree"]).abs().groupby("decoder").max()
    assert moved["xdawn"] == 0
    assert (moved["ensemble"] > 1e-3) if pool else (moved["ensemble"] == 0)


def test_a_recording_under_two_names_does_not_teach_itself(tmp_path):
    path = record(tmp_path, "eeg/01.fif", lab.oddball(strength=2e-6))
    alone = stages.decode(tmp_path, **CODES)["predictions"]["p_agree"]
    shutil.copy(path, tmp_path / "eeg/02.fif")
    assert stages.decode(tmp_path, **CODES)["predictions"]["p_agree"].tolist() == 2 * alone.tolist()
    assert "hold the same signal" in stages.checked(tmp_path, **CODES).findings.doubts[0]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data[:, :1],
        lambda data: data[[0] * len(data)],
        lambda data: data[:, [0] * 8],
        lambda data: data * (np.arange(len(data)) % 3 > 0)[:, None, None],
        lambda data: data * np.where(np.arange(len(data)) == 3, 1e6, 1)[:, None, None],
    ],
    ids=["one channel", "identical trials", "identical channels", "dead trials", "a transient"],
)
def test_degenerate_signals_never_fail_a_job(tmp_path, spoil):
    data = spoil(np.random.default_rng(0).normal(0, 5e-6, (20, 8, 100)))
    info = mne.create_info(lab.CHANNELS[: data.shape[1]], 100, "eeg")
    metadata = pd.DataFrame({"agreed": np.arange(20) % 2})
    record(tmp_path, "eeg/01-epo.fif", mne.EpochsArray(data, info, metadata=metadata))
    p_agree = stages.decode(tmp_path)["predictions"]["p_agree"]
    assert p_agree.between(0, 1).tolist() == [True] * 40


def test_doubtful_decoders_are_flagged(tmp_path):
    for seed in range(4):
        record(tmp_path, f"eeg/ok{seed}.fif", lab.oddball(seed, trials=60))
    swapped = lab.oddball(5, trials=60)
    swapped.annotations.rename({"Stimulus/S  4": "Stimulus/S  6", "Stimulus/S  6": "Stimulus/S  4"})
    record(tmp_path, "eeg/swapped.fif", swapped)
    for who, channel, delay in (("eyes", 0, 0.3), ("early", 3, -0.2)):
        raw = lab.oddball(6, trials=60, strength=0)
        data = raw.get_data()
        for note in [n for n in raw.annotations if n["description"].endswith("6")]:
            data[channel, round((note["onset"] + delay) * 200) :][:40] += 30e-6 * np.hanning(40)
        record(tmp_path, f"eeg/{who}.fif", lab.with_data(raw, data))
    tables = stages.decode(tmp_path, **CODES)
    notes = tables["checks"].set_index("participant")["note"]
    assert notes.filter(like="ok").tolist() == [""] * 4
    assert "markers swapped" in notes["swapped"]
    assert "eye channels" in notes["eyes"]
    assert "before the statement" in notes["early"]

    course, pattern = (
        rows(tables, name, participant="ok0") for name in ("time_courses", "patterns")
    )
    assert course["time"].iloc[course["uv"].argmax()] == pytest.approx(0.4, abs=0.07)
    assert (
        np.corrcoef(pattern.set_index("channel")["weight"][lab.CHANNELS], lab.PATTERN)[0, 1] > 0.85
    )


def test_folds_are_consecutive_and_cut_between_blocks():
    blocks = np.repeat(list("abcdefg"), [3, 9, 1, 4, 4, 2, 5])
    labelled = blocks != "c"
    folds = chronological_folds(blocks, labelled)
    assert pd.Series(folds).groupby(blocks).unique().tolist() == [[1], [1], [0], [2], [3], [4], [5]]
    assert chronological_folds(["a"] * 12, np.ones(12, bool)).tolist() == [
        1,
        1,
        1,
        2,
        2,
        2,
        3,
        3,
        4,
        4,
        5,
        5,
    ]


def test_the_artifact_limit_itself_is_allowed():
    limits = {"peak_to_peak_uv": 100, "max_bad_fraction": 0.3}
    assert [verdict(share, limits).status for share in (0.3, 0.31)] == ["included", "excluded"]


def test_auc_compares_only_within_folds():
    rng = np.random.default_rng(0)
    truth, folds = rng.integers(2, size=60), np.repeat([1, 2, 3], [10, 20, 30])
    scores = (truth + rng.normal(size=60)).round(1) + 10 * folds
    parts = [(truth[folds == k], scores[folds == k]) for k in (1, 2, 3)]
    pairs = [y.sum() * (1 - y).sum() for y, _ in parts]
    expected = np.average([metrics.roc_auc_score(*part) for part in parts], weights=pairs)
    assert within_fold_auc(scores, truth, folds).value == pytest.approx(expected)
    y, s = parts[2][0], rng.normal(size=30)
    mann_whitney = stats.mannwhitneyu(s[y == 1], s[y == 0], False, "greater", method="asymptotic")
    assert within_fold_auc(s, y, np.ones(30), cross_validated=False).p_value == pytest.approx(
        mann_whitney.pvalue
    )


def test_the_p_value_holds_its_level_on_null_data():
    rng, folds, p_values = np.random.default_rng(0), np.repeat(np.arange(1, 6), 8), []
    for _ in range(200):
        windows, labels = rng.normal(size=(40, 3, 32)).cumsum(axis=2), rng.permutation(40) % 2.0
        table = pd.DataFrame({"label": labels, "fold": folds, "has_statement": True})
        scores = control_scores(windows, np.arange(32) / 50, table)
        p_values.append(within_fold_auc(scores, labels, folds).p_value)
    assert stats.binomtest(sum(p < 0.05 for p in p_values), 200, 0.05, "greater").pvalue > 0.05
    assert 0.4 < np.mean(p_values) < 0.6


def test_the_auc_interval_covers_the_truth():
    rng, truth, true_auc = (
        np.random.default_rng(0),
        np.arange(60) % 2,
        stats.norm.cdf(1.2 / np.sqrt(2)),
    )
    draws = (
        within_fold_auc(1.2 * truth + rng.normal(size=60), truth, np.ones(60), False)
        for _ in range(400)
    )
    assert (
        0.92
        < np.mean([low <= true_auc <= high for low, high in (d.interval() for d in draws)])
        < 0.99
    )


def test_calibration_recovers_the_bayes_rule():
    rng = np.random.default_rng(0)
    labels = 1.0 * (rng.random(5000) < 0.2)
    scores = 7 + 3 * (2 * (labels - 0.5) + rng.normal(size=5000))  # the log-odds are 2 (s - 7) / 3
    slope, intercept = calibrate(scores[:, None], labels)
    assert (slope, -intercept / slope) == pytest.approx((2 / 3, 7), rel=0.15)
    p = expit(slope * scores + intercept)
    assert calibration_error(p, labels) < 0.04 < calibration_error(p**2, labels)
    weights = np.where(labels, 1 / labels.sum(), 1 / (1 - labels).sum())
    assert log_loss(p, labels) == pytest.approx(metrics.log_loss(labels, p, sample_weight=weights))


@pytest.mark.xdist_group("decoding")
def test_decoders_are_compared_in_pairs(study):
    scores, predictions = study[1]["scores"], study[1]["predictions"]
    ours, papers = (
        rows(study[1], "scores", decoder=d, feedback="observation")["auc"].to_numpy()
        for d in ("ensemble", "xdawn")
    )
    found = compare_decoders(scores, predictions).set_index("feedback").loc["observation"]
    assert found["auc_gain"] == pytest.approx(np.mean(ours - papers))
    assert found[["gain_low", "gain_high"]].tolist() == pytest.approx(
        stats.ttest_rel(ours, papers).confidence_interval()
    )


def test_real_eeg_with_shuffled_labels_is_at_chance(tmp_path):
    rng = np.random.default_rng(0)
    for path in sorted(lab.shared("studies", "picture-match", "eeg").iterdir()):
        epochs = mne.read_epochs(path)
        epochs.metadata = epochs.metadata.assign(agreed=rng.permutation(epochs.metadata["agreed"]))
        record(tmp_path, f"eeg/{path.name}", epochs)
    tables = stages.decode(tmp_path, artifacts={"max_bad_fraction": 1})
    means = tables["scores"].groupby("decoder")["auc"].mean()
    assert means.tolist() == pytest.approx([0.5, 0.5], abs=0.09)
    assert (rows(tables, decoder="ensemble")["p_agree"] - 0.5).abs().mean() < 0.05
