"""The ensemble's parts: against dense formulas, on faults that the tests plant, and on copies."""

import mne
import numpy as np
import pandas as pd
import pytest
from pyriemann.geometry.mean import mean_riemann
from pyriemann.geometry.tangentspace import tangent_space
from scipy import stats
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import lab
import stages
from lab import CODES, record
from robopref.core.status import Outcome, Status
from robopref.eeg.classify import fit_logistic
from robopref.eeg.covariance import frechet_mean, ledoit_wolf, tangent_vectors
from robopref.eeg.decode import decode_alone
from robopref.eeg.ensemble.bins import bin_centres, binned
from robopref.eeg.ensemble.discriminant import contribution
from robopref.eeg.ensemble.drift import fit_matched_filter
from robopref.eeg.ensemble.overlap import fingerprints, same_recordings
from robopref.eeg.ensemble.pooling import fit_pooled_decoders
from robopref.eeg.ensemble.prior import Kernels, make_prior, posterior_mean
from robopref.eeg.ensemble.robust import precision_weighted
from robopref.eeg.ensemble.scoring import control_scores
from robopref.eeg.ensemble.summary import summarise
from robopref.eeg.features import extract_features
from robopref.eeg.saved import Decoder
from robopref.io import store

TIMES = np.arange(100) / 100


def noise(seed, trials=100, channels=4):
    rng = np.random.default_rng(seed)
    white = rng.normal(size=(trials, channels, len(TIMES)))
    return rng.normal(size=(channels, channels)) @ (white + 0.3 * white.cumsum(axis=2))


def bump(centre, width=0.05):
    return np.exp(-0.5 * ((TIMES - np.reshape(centre, (-1, 1, 1))) / width) ** 2)


def auc(windows, labels, rows=slice(None)):
    folds = np.arange(len(labels)) * 5 // len(labels) + 1
    table = pd.DataFrame({"label": 1.0 * labels, "fold": folds, "has_statement": True})
    return roc_auc_score(labels[rows], control_scores(windows, TIMES, table)[rows])


def epochs_of(raw, labels=None):
    events = mne.events_from_annotations(raw)[0]
    metadata = None if labels is None else pd.DataFrame({"agreed": labels})
    return mne.Epochs(raw, events, None, -0.2, 1, baseline=None, metadata=metadata, preload=True)


def test_the_geometry_and_the_regression_equal_the_libraries():
    covariances, labels = ledoit_wolf(noise(0, 30)), np.arange(30) % 3 == 0
    reference = frechet_mean(covariances)
    np.testing.assert_allclose(reference, mean_riemann(covariances), rtol=1e-3)
    vectors = tangent_vectors(covariances, reference)
    np.testing.assert_allclose(vectors, tangent_space(covariances, reference), atol=1e-5)
    for scale in (1, 100):  # the second is separable by a wide margin
        inputs = scale * (vectors + labels[:, None]).astype(float)
        theirs = LogisticRegression(class_weight="balanced", tol=1e-12, max_iter=10_000)
        theirs.fit(inputs, labels)
        expected = np.append(theirs.coef_, theirs.intercept_)
        np.testing.assert_allclose(fit_logistic(inputs, 1.0 * labels), expected, atol=2e-3)


def test_the_posterior_equals_a_dense_gaussian_mixtures():
    rng = np.random.default_rng(0)
    seen, expected = rng.normal(size=(2, 3, 5))
    space, *times = (np.cov(rng.normal(size=(size, 20))) for size in (3, 5, 5))
    energies, evidence, means = np.array([0.5, 8]), [], []
    for energy in energies:
        for time in times:
            prior = energy * np.kron(space, time / np.trace(time)) / 3 + np.outer(
                expected, expected
            )
            total, surprise = prior + 0.3 * np.eye(15), (seen - expected).ravel()
            evidence.append(stats.multivariate_normal(cov=total).logpdf(surprise))
            means.append(expected.ravel() + prior @ np.linalg.solve(total, surprise))
    ours = posterior_mean(seen, 0.3, expected, Kernels.of(times, energies), space)
    np.testing.assert_allclose(ours.ravel(), softmax(evidence) @ means, atol=1e-9)


@pytest.mark.parametrize("channels", [4, 60])
def test_a_channel_that_is_noisy_in_one_trial_weighs_less_there(channels):
    white = np.random.default_rng(0).normal(size=(2, channels, 40))
    white[1, 0] *= 30
    weighted, precision = precision_weighted(white)
    gains = np.sum(weighted * white, axis=2) / np.sum(white**2, axis=2)
    assert gains[1, 0] < 0.1 * gains[0, 0]
    assert gains[1, 1:].mean() > 0.5 * gains[0, 1:].mean()
    assert precision[0] == pytest.approx(1, abs=0.35)


def test_theta_that_is_not_phase_locked_is_decoded():
    rng, labels = np.random.default_rng(0), np.arange(100) % 2
    phases = rng.uniform(0, 2 * np.pi, (100, 1, 1))
    theta = 2.5 * bump(0.4, 0.12) * np.sin(2 * np.pi * 6 * TIMES + phases)
    assert auc(noise(0) + theta * labels[:, None, None], labels) > 0.85
    assert auc(noise(0) + theta, labels) < 0.65


def test_a_session_with_another_delay_is_realigned_and_no_other():
    delays = np.repeat([0, 0.05], [140, 60])
    response = 1.5 * (bump(0.2 + delays, 0.025) - bump(0.3 + delays, 0.04))
    windows = noise(0, 200) + response
    lags = fit_matched_filter(windows, TIMES, list("abcd")).lags(windows, TIMES)
    assert np.median(lags[140:]) - np.median(lags[:140]) == pytest.approx(0.05, abs=0.011)
    for steady in (noise(1, 200), noise(2, 200) + response[0]):
        assert not fit_matched_filter(steady, TIMES, list("abcd")).lags(steady, TIMES).any()


def test_a_strong_response_whose_latency_tells_the_class_is_not_realigned():
    windows = noise(0) + 30 * bump(0.3 + 0.04 * (np.arange(100) % 2))
    matched = fit_matched_filter(windows, TIMES, list("abcd"))
    assert len(set(matched.lags(windows, TIMES))) == 1
    assert not matched.lags(windows[:1], TIMES).any()


def test_the_pool_lines_up_windows_of_different_lengths():
    labels, late = np.arange(100) % 2, TIMES >= 0.3
    windows = (noise(0) + 3 * bump(0.6) * labels[:, None, None])[..., late]
    centres = bin_centres(TIMES[late])
    summary = summarise(binned(windows, TIMES[late]), labels, centres)[1]
    longer = bin_centres(np.arange(200) / 100)
    mean = make_prior(list("dcba"), longer, contribution(summary, list("abcd"), centres)).mean
    assert longer[np.abs(mean[:, :80]).sum(axis=0).argmax()] == pytest.approx(0.6, abs=0.05)
    assert not mean[:, :12].any()


def test_a_late_window_is_decoded_and_drawn_at_its_own_times(tmp_path):
    raw = lab.oddball(trials=60)
    early = raw.annotations
    raw.set_annotations(mne.Annotations(early.onset - 0.9, 0, early.description))
    record(tmp_path, "eeg/01.fif", raw)
    tables = stages.decode(tmp_path, **CODES, eeg={"window_s": [0.9, 1.8]})
    course = tables["time_courses"]
    assert course["time"].between(0.9, 1.8).all()
    assert course["time"].iloc[course["uv"].argmax()] == pytest.approx(1.3, abs=0.07)
    assert tables["scores"].set_index("decoder")["auc"]["ensemble"] > 0.9
    p_agree = Decoder(tables["models"]["01"]).predict(raw, raw.annotations.onset)
    assert roc_auc_score(raw.annotations.description == "Stimulus/S  4", p_agree) > 0.9


COPIES = {
    "filtered": lambda raw: epochs_of(raw.filter(1, 12)),
    "causal filter": lambda raw: epochs_of(raw.filter(1, 15, method="iir", phase="forward")),
    "new reference": lambda raw: epochs_of(raw.set_eeg_reference(["Cz"])),
    "three channels": lambda raw: epochs_of(raw.pick([1, 4, 6])),
    "resampled": lambda raw: epochs_of(raw.resample(128)),
    "shorter": lambda raw: epochs_of(raw).crop(0, 0.7),
    "a tenth": lambda raw: epochs_of(raw)[-8:],
    "shuffled": lambda raw: epochs_of(raw)[np.random.default_rng(0).permutation(80)[:50]],
    "late markers": lambda raw: epochs_of(raw).shift_time(-0.06),
}


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
def test_a_copy_is_recognised_and_another_person_is_not(copy):
    def prints(epochs):
        inside = epochs.times >= 0
        return fingerprints(1e6 * epochs.get_data()[..., inside], epochs.times[inside])

    raw, other = lab.oddball(0, trials=80), lab.oddball(1, trials=80)
    people = {"a": epochs_of(raw), "b": copy(other), "c": copy(raw.copy())}
    assert same_recordings({who: prints(e) for who, e in people.items()}) == [["a", "c"], ["b"]]


def test_people_with_the_same_strong_responses_in_the_same_order_are_not_copies():
    shared = 20 * bump(np.random.default_rng(0).choice([0.3, 0.5], 100))
    people = {str(seed): fingerprints(noise(seed, 100, 2) + shared, TIMES) for seed in range(20)}
    assert len(same_recordings(people)) == 20


def test_a_cleaned_copy_teaches_neither_its_original_nor_an_unlabelled_copy(tmp_path):
    labels, raw = np.random.default_rng(0).permutation(40) % 2, lab.oddball(0, strength=0)
    for seed in (1, 2):
        record(tmp_path, f"eeg/other{seed}.fif", lab.oddball(seed, strength=3e-6))
    record(tmp_path, "eeg/original-epo.fif", epochs_of(raw, labels))
    record(
        tmp_path, "eeg/unlabelled-epo.fif", epochs_of(raw.copy().pick(range(6)), labels * np.nan)
    )
    cleaned = raw.copy().filter(1, 30).set_eeg_reference().resample(128)
    found = []
    for given in (labels, 1 - labels):
        record(tmp_path, "eeg/cleaned-epo.fif", epochs_of(cleaned, given)[5:])
        tables = stages.decode(tmp_path, **CODES)
        found.append(tables["predictions"].set_index("participant")["p_agree"])
    for who in ("original", "unlabelled"):
        assert found[0][who].tolist() == found[1][who].tolist()
    checks = tables["checks"].set_index("participant")
    assert checks["trained_on"]["unlabelled"] == "others"
    assert "under the name cleaned" in checks["note"]["original"]
    assert "same EEG" not in checks["note"]["other1"]

    # Without the copy that has labels, the unlabelled one gets the same from the rest alone.
    for name in ("original", "cleaned"):
        (tmp_path / f"eeg/{name}-epo.fif").unlink()
    alone = stages.decode(tmp_path, **CODES)["predictions"].set_index("participant")["p_agree"]
    np.testing.assert_allclose(alone["unlabelled"], found[0]["unlabelled"], atol=1e-9)


@pytest.fixture(scope="module")
def few_trials(tmp_path_factory):
    """A session with fewer observations than a covariance has entries, and its features."""
    lab.put_targets(folder := tmp_path_factory.mktemp("few"))
    lab.put_session(folder, "01", *lab.preference_session(each=4))
    windows = stages.windows(folder)
    return windows, extract_features("01", stages.stimuli(folder)[0], windows)


def test_observation_features_in_the_training_span_predict_as_the_full_ones(few_trials):
    windows, features = few_trials
    fold = next(f for f in features.folds if f.kind == "observation" and f.held == (1,))
    covariances, known = ledoit_wolf(windows.observation), ~np.isnan(fold.labels)
    full = tangent_vectors(covariances, frechet_mean(covariances[known]))
    assert fold.vectors.shape[-1] < full.shape[-1]
    found = [v @ fit_logistic(v[known], fold.labels[known])[:-1] for v in (fold.vectors, full)]
    np.testing.assert_allclose(*found, atol=1e-3)


def test_pooling_gives_the_same_from_stored_summaries(few_trials, tmp_path):
    def pooled(unpooled, summaries):
        person = Outcome("01", Status(), unpooled)
        decoded = fit_pooled_decoders([person], lambda _: summaries, True, lambda *_: None)
        return decoded[0].value.p_agree["ensemble"]["statement"].tolist()

    def stored(value):
        store.save(tmp_path / "value.npz", value)
        return store.load(tmp_path / "value.npz", type(value))

    parts = decode_alone(*few_trials)
    assert pooled(*map(stored, parts)) == pooled(*parts)
