"""The artifact stage, against recordings whose clean form is known."""

import mne
import numpy as np
import pandas as pd
import pytest

import lab
import robopref
import stages
from lab import CODES, record
from robopref.core.errors import InputError
from robopref.core.status import Outcome, Status
from robopref.eeg.repair.background import rebuilt
from robopref.eeg.repair.model import apply_repair, fit_repair
from robopref.eeg.saved import Decoder
from robopref.eeg.screening import screen
from robopref.study.settings import with_defaults

TIMES = np.arange(120) / 100
FRONTAL = np.array([1, 0.4, 0.15, 0.15, 0.15, 0.05, 0, 0])  # over lab.CHANNELS
FORMAT_2 = lab.ROOT / "tests" / "data" / "decoder-format-2.npz"


def background(channels=8, trials=100, seed=0):
    samples = 1e6 * lab.background(np.random.default_rng(seed), trials * 120, channels)
    return samples.reshape(channels, trials, 120).swapaxes(0, 1) / np.sqrt(max(1, channels / 16))


def repair(windows, reference=None):
    fitted = fit_repair(windows, 100, True, reference)
    return fitted, apply_repair(fitted, windows, 100)


def rms(windows):
    return np.sqrt(np.mean((windows - windows.mean(axis=-1, keepdims=True)) ** 2))


def screened(folder, **settings):
    cut = Outcome("01", Status(), stages.windows(folder, **CODES, **settings))
    return screen(cut, with_defaults(settings))


def blinking(raw, onsets, size=150e-6):
    bumps = sum(np.exp(-0.5 * ((raw.times - at) / 0.07) ** 2) for at in onsets)
    return raw.get_data() + size * np.outer(FRONTAL, bumps)


@pytest.mark.parametrize("channels", [1, 3, 8, 256])
def test_clean_windows_and_a_large_response_stay_as_they_are(channels):
    windows = background(channels, 40) + 30 * np.exp(-(((TIMES - 0.5) / 0.05) ** 2))
    _, done = repair(windows)
    np.testing.assert_allclose(done.windows, windows, atol=1e-4)
    assert not done.rejected.any()


@pytest.mark.parametrize("channels", [3, 8, 64])
@pytest.mark.parametrize("averaged", [False, True])
def test_blinks_and_pops_are_taken_out(channels, averaged):
    rng, clean = np.random.default_rng(1), background(channels)
    faults = np.zeros_like(clean)
    for trial in range(0, 100, 2):
        course = np.exp(-0.5 * ((TIMES - rng.uniform(0.2, 1)) / 0.07) ** 2)
        faults[trial] += rng.uniform(150, 250) * np.outer(np.linspace(1, 0.1, channels), course)
    for trial in range(0, 100, 5):
        since = TIMES - rng.uniform(0.1, 1)
        faults[trial, rng.integers(channels)] += 600 * (since > 0) * np.exp(-np.abs(since) / 0.3)
    if averaged:
        clean, faults = (x - x.mean(axis=1, keepdims=True) for x in (clean, faults))
    fitted, done = repair(clean + faults)
    kept, untouched = ~done.rejected, ~faults.any(axis=(1, 2))
    assert rms((done.windows - clean)[kept]) < 0.15 * rms(faults)
    assert kept.mean() >= 0.9
    np.testing.assert_allclose(done.windows[untouched], clean[untouched], atol=1e-3)
    assert averaged or fitted.blinks.any()


@pytest.mark.parametrize("offset", [0, 3000])
def test_a_repaired_channel_returns_to_its_usual_level(offset):
    """Epochs without a baseline have nothing later that would set it right."""
    clean = background() + np.random.default_rng(1).normal(0, offset, (8, 1))
    faulty = clean.copy()
    faulty[0, 3] += 600 * (TIMES > 0.1) * np.exp(-TIMES / 0.8)
    faulty[1, 5] = 0
    _, done = repair(faulty)
    assert np.argwhere(done.mended).tolist() == [[0, 3], [1, 5]]
    assert np.abs((done.windows - clean).mean(axis=-1)).max() < 10


@pytest.mark.parametrize("peaks", [[250, 80, 80, 40, 20, 10, 0, 0], 300 * FRONTAL])
def test_a_lone_blink_is_taken_out_of_every_channel(peaks):
    clean = background()
    faulty = clean.copy()
    faulty[0] += np.outer(peaks, np.exp(-0.5 * ((TIMES - 0.5) / 0.07) ** 2))
    fitted, done = repair(faulty)
    assert not len(fitted.recurring)
    errors = np.abs(done.windows - clean).max(axis=(0, 2))
    assert errors.max() < 60  # the size under which nothing is repaired
    assert errors[np.equal(peaks, 0)].max() < 10


@pytest.mark.parametrize("channels", [3, 8, 64])
def test_a_noisy_channel_and_a_common_signal_are_turned_down(channels):
    rng, clean = np.random.default_rng(1), background(channels)
    noisy = clean + rng.normal(0, 50, (100, 1, 120))
    noisy[:, 1] += rng.normal(0, 80, (100, 120))
    fitted, done = repair(noisy)
    assert (fitted.noisy, fitted.common) == ([1], True)
    assert rms(done.windows) < 2 * rms(clean)
    assert np.linalg.matrix_rank(fitted.matrix) == channels  # nothing is lost for good


def test_a_rebuilt_channel_is_the_least_squares_prediction():
    samples = np.hstack(list(background()))
    dead = np.arange(8) == 2
    weights = np.linalg.lstsq(samples[~dead].T, samples[2])[0]
    mended = rebuilt(samples * ~dead[:, None], dead, samples @ samples.T)
    np.testing.assert_allclose(mended[2], weights @ samples[~dead], atol=1e-6)


@pytest.mark.parametrize("reference", ["average", ["Cz"], ["c3", "C4"]])
def test_the_reference_is_mnes(tmp_path, reference):
    record(tmp_path / "ours", "eeg/01.fif", raw := lab.oddball(trials=12))
    names = reference if reference == "average" else [name.capitalize() for name in reference]
    record(tmp_path / "mne", "eeg/01.fif", raw.set_eeg_reference(names))
    ours = screened(tmp_path / "ours", eeg={"reference": reference}).windows.value
    expected = stages.windows(tmp_path / "mne", **CODES)
    np.testing.assert_allclose(
        ours.subset(expected.channels).statement, expected.statement, atol=1e-3
    )
    missing = screened(tmp_path / "ours", eeg={"reference": "M1"}).windows.status
    assert "M1 is not in the recording" in missing.reason


def test_the_labs_own_cleaning_holds(tmp_path):
    raw = lab.oddball()
    raw.info["bads"] = ["O2"]
    raw.annotations.append(10, 14, "BAD_muscle")
    record(tmp_path / "pending", "eeg/01.fif", raw.set_eeg_reference(projection=True))
    record(tmp_path / "applied", "eeg/01.fif", raw.apply_proj())
    pending, applied = (stages.windows(tmp_path / name, **CODES) for name in ("pending", "applied"))
    np.testing.assert_allclose(pending.statement, applied.statement, atol=1e-3)
    assert "O2" not in pending.channels
    kept = mne.Epochs(raw, *mne.events_from_annotations(raw), -0.2, 0.99, preload=True).selection
    assert np.flatnonzero(pending.comparisons["has_statement"]).tolist() == kept.tolist()


def test_rejected_trials_score_a_half_and_the_library_repairs_too():
    raw = lab.oddball(trials=60, strength=14e-6)
    epochs = mne.Epochs(raw, *mne.events_from_annotations(raw), -0.2, 1, preload=True)
    epochs.apply_function(
        lambda x: (
            x
            + np.random.default_rng(0).normal(0, 4e-4, x.shape)
            * (np.arange(60) % 6 == 0)[:, None, None]
        ),
        channel_wise=False,
    )
    decoded = robopref.decode({"01": epochs}, **CODES)
    for _, own in decoded.predictions.groupby("decoder"):
        assert np.flatnonzero(own["p_agree"] == 0.5).tolist() == list(range(0, 60, 6))
    assert decoded.scores["n"].tolist() == [60, 60]
    assert decoded.scores["auc"].between(0.85, 0.999).all()
    (quality,) = decoded.quality.itertuples()
    assert quality.agree_rejected + quality.disagree_rejected == quality.rejected_statements == 10
    unrepaired = robopref.decode({"01": epochs}, **CODES, artifacts={"repair": False})
    assert unrepaired.quality["rejected_statements"].item() == 0


@pytest.mark.parametrize("fault", ["flat", "marked bad", "one class"])
def test_useless_eeg_costs_nobody_their_buttons(tmp_path, fault):
    raw, events = lab.preference_session(blocks=1)
    if fault == "flat":
        raw = lab.with_data(raw, 0 * raw.get_data())
    elif fault == "marked bad":
        raw.annotations.append(0, raw.times[-1], "BAD_everything")
    else:
        events["agreed"] = events["agreed"].clip(lower=1)
    lab.put_session(tmp_path, "01", raw, events)
    assert not stages.problems(tmp_path)
    tables = stages.decode(tmp_path)
    assert tables["participants"]["status"].tolist() == ["included"]
    assert tables["preferences"]["feedback"].tolist() == ["button"] * 8
    assert tables["checks"]["verdict"].item().startswith("not decoded")
    assert not tables["models"]


@pytest.mark.parametrize(
    ("blinks", "strength", "verdict"),
    [
        ("with disagreement", 0, "in doubt"),
        ("at random", 14e-6, "not explained by the eyes"),
        ("never", 14e-6, "could not be checked"),
        ("never", 0, "not decoded better than chance"),
    ],
)
def test_the_eye_control_needs_no_names(tmp_path, blinks, strength, verdict):
    raw = lab.oddball(trials=60, strength=0)
    onsets, data = raw.annotations.onset, raw.get_data()
    disagreed = np.array([text.endswith("6") for text in raw.annotations.description])
    if blinks != "never":
        chosen = disagreed if blinks == "with disagreement" else np.arange(60) % 3 == 0
        data = blinking(raw, onsets[chosen] + 0.4)
    for onset in onsets[disagreed]:
        data[5:] += strength * np.exp(-(((raw.times - onset - 0.4) / 0.1) ** 2))
    record(tmp_path, "eeg/01.fif", lab.with_data(raw, data, [f"Ch{n}" for n in range(8)]))
    assert stages.decode(tmp_path, **CODES)["checks"]["verdict"].item().startswith(verdict)


def test_a_later_response_needs_a_longer_window(tmp_path):
    raw = lab.oddball(strength=20e-6)
    raw.annotations.onset[:] -= 0.85  # the response now peaks after 1.25 s
    record(tmp_path, "eeg/01.fif", raw)
    tables = stages.decode(tmp_path, **CODES, eeg={"window_s": [1, 1.5]})
    assert tables["scores"]["auc"].min() > 0.9
    evoked = tables["evoked"].set_index("time")
    assert (evoked.index[0], evoked.index[-1]) == (-0.2, 1.49)
    assert evoked.loc[:-0.001, "agree_uv"].mean() == pytest.approx(0, abs=1e-4)
    assert (evoked["disagree_uv"] - evoked["agree_uv"]).idxmax() == pytest.approx(1.25, abs=0.06)
    p_agree = Decoder(tables["models"]["01"]).predict(raw, raw.annotations.onset)
    assert np.mean((p_agree > 0.5) == [d.endswith("4") for d in raw.annotations.description]) > 0.9
    assert "under 0.2 s long" in stages.problems(tmp_path, **CODES, eeg={"window_s": [1, 0.5]})


def faulty_session():
    """A noisy O1 and blinks. The last 20 statements have no button, and are not trained on."""
    raw = lab.oddball(trials=80, strength=14e-6)
    onsets = raw.annotations.onset
    data = blinking(raw, onsets[::3] + 0.6)
    data[6] += np.random.default_rng(0).normal(0, 80e-6, raw.n_times)
    agreed = np.array([text.endswith("4") for text in raw.annotations.description])
    events = pd.DataFrame({"onset": onsets, "trial_type": "statement", "agreed": 1.0 * agreed})
    events.loc[60:, "agreed"] = np.nan
    return lab.with_data(raw, data), events, onsets[60:], agreed[60:]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    raw, events, onsets, agreed = faulty_session()
    lab.put_session(folder := tmp_path_factory.mktemp("trained"), "01", raw, events)
    tables = stages.decode(folder)
    Decoder(tables["models"]["01"]).save(folder / "01.npz")
    return Decoder.load(folder / "01.npz"), raw, onsets, agreed, tables


def test_a_saved_decoder_makes_the_workflows_repairs(trained):
    decoder, raw, onsets, _, tables = trained
    assert tables["quality"]["noisy_channels"].item() == "O1"
    expected = tables["predictions"].query("decoder == 'ensemble' and fold == 0")["p_agree"]
    np.testing.assert_allclose(decoder.predict(raw, onsets), expected, atol=1e-3)
    marked = raw.copy().set_annotations(mne.Annotations(onsets[:1], 0.5, "BAD_"))
    assert (decoder.predict(marked, onsets) == 0.5).tolist() == [True] + [False] * 19


def test_a_saved_decoder_rebuilds_a_dead_channel_or_refuses(trained):
    decoder, raw, onsets, agreed, _ = trained
    dead = lab.with_data(raw, raw.get_data() * (np.array(lab.CHANNELS) != "Cz")[:, None])
    marked = raw.copy()
    marked.info["bads"] = ["Cz"]
    np.testing.assert_allclose(
        p_agree := decoder.predict(dead, onsets), decoder.predict(marked, onsets)
    )
    assert np.mean((p_agree > 0.5) == agreed) >= 0.85
    with pytest.raises(InputError, match="Cz flat or marked bad"):
        Decoder.load(FORMAT_2.with_name("decoder-format-1.npz")).predict(dead, onsets)
    hiss = np.random.default_rng(0).normal(0, 2e-7, (8, raw.n_times)) * (dead.get_data() == 0)
    hissing = lab.with_data(raw, dead.get_data() + hiss)
    np.testing.assert_allclose(decoder.predict(hissing, onsets), p_agree, atol=1e-4)
    marked.info["bads"] = ["Cz", "Fz", "Pz"]
    with pytest.raises(InputError, match="Cz, Fz, Pz flat or marked bad"):
        decoder.predict(marked, onsets)


def test_onsets_on_a_cropped_recording_must_say_where_they_count_from(trained):
    decoder, raw, onsets, _, _ = trained
    cropped, expected = raw.copy().crop(20), decoder.predict(raw, onsets)
    with pytest.raises(InputError, match="two readings"):
        decoder.predict(cropped, onsets - 20)
    for origin, times in (("first_sample", onsets - 20), ("acquisition", onsets)):
        np.testing.assert_allclose(
            decoder.predict(cropped, times, origin=origin), expected, atol=1e-4
        )


def test_format_2_still_opens_and_predicts_the_same():
    """The file was trained on `faulty_session()`."""
    raw, _, onsets, _ = faulty_session()
    p_agree = Decoder.load(FORMAT_2).predict(raw, onsets)
    np.testing.assert_allclose(p_agree, np.loadtxt(FORMAT_2.with_suffix(".txt")), atol=1e-3)
