"""Recordings as labs really have them give the clean file's windows, or a named problem."""

import shutil

import mne
import mne_bids
import numpy as np
import pandas as pd
import pytest

import lab
import stages
from lab import CODES, put, record
from robopref.core.errors import InputError
from robopref.study.files import File, staged
from robopref.study.recordings.channels import sort_channels
from robopref.study.recordings.formats import open_recording
from robopref.study.recordings.names import standard_name
from robopref.study.settings import default_settings


@pytest.fixture(scope="module")
def raw():
    return lab.oddball()


@pytest.fixture(scope="module")
def clean(raw, tmp_path_factory):
    record(folder := tmp_path_factory.mktemp("clean"), "eeg/01.fif", raw)
    return stages.windows(folder, **CODES)


def assert_same(folder, clean, microvolts=1e-3):
    assert not stages.problems(folder, **CODES)
    windows = stages.windows(folder, **CODES)
    assert windows.channels == clean.channels
    assert windows.comparisons["agreed"].tolist() == clean.comparisons["agreed"].tolist()
    np.testing.assert_allclose(windows.statement, clean.statement, atol=microvolts)
    return windows


@pytest.mark.parametrize("rate", [100, 200, 256, 1000])
def test_windows_equal_those_of_a_plain_mne_script(tmp_path, rate):
    raw = lab.oddball(trials=8, rate=rate)
    raw = lab.with_data(raw, raw.get_data() + 0.01)  # an offset, as DC amplifiers have
    raw.set_annotations(raw.annotations + mne.Annotations([0.5], 0, ["Stimulus/S  4"]))
    record(tmp_path, "eeg/01.fif", raw)
    plain = mne.io.read_raw(tmp_path / "eeg/01.fif", preload=True).filter(0.5, 40)
    plain = plain.pick(sorted(lab.CHANNELS)).resample(6400 if rate == 256 else rate, npad="auto")
    step = int(plain.info["sfreq"] // 100)
    starts = np.round(raw.annotations.onset * plain.info["sfreq"]).astype(int)
    cut = np.array([plain.get_data()[:, s - 20 * step : s + 100 * step : step] for s in starts])
    expected = 1e6 * (cut[..., 20:] - cut[..., :20].mean(axis=-1, keepdims=True))
    error = stages.windows(tmp_path, **CODES).statement - expected
    assert np.sqrt(np.mean(error**2) / np.mean(expected**2)) < 1e-3


def test_every_format_gives_the_same_predictions(tmp_path, raw):
    for suffix in ("fif", "vhdr", "edf", "bdf", "set", "xdf"):
        record(tmp_path, f"eeg/{suffix}.{suffix}", raw)
    predictions = stages.decode(tmp_path, **CODES, decoding={"pool": False})["predictions"]
    by_format = predictions.pivot(
        index=["decoder", "comparison"], columns="participant", values="p_agree"
    )
    assert by_format.shape == (80, 6)
    assert np.ptp(by_format, axis=1).max() < 2e-3


@pytest.mark.parametrize("root", [".", "eeg"])
def test_bids_with_sessions_and_runs(tmp_path, raw, clean, root):
    halves = raw.copy().crop(0, 33.6), raw.copy().crop(33.6)
    for session, half in zip(("2", "10"), halves, strict=True):
        path = mne_bids.BIDSPath("01", session, "x", run=1, root=tmp_path / root, datatype="eeg")
        ids = {"Stimulus/S  4": 4, "Stimulus/S  6": 6}
        mne_bids.write_raw_bids(
            half, path, event_id=ids, format="BrainVision", allow_preload=True, verbose="error"
        )
    windows = stages.windows(tmp_path, **CODES)
    assert windows.comparisons["agreed"].tolist() == clean.comparisons["agreed"].tolist()
    far_from_the_cut = np.r_[:16, 24:40]
    np.testing.assert_allclose(
        windows.statement[far_from_the_cut], clean.statement[far_from_the_cut], atol=0.01
    )


def test_a_bids_sidecar_is_inherited(tmp_path, raw):
    record(tmp_path, "sub-01/eeg/sub-01_task-x_run-1_eeg.edf", raw)
    put(tmp_path, "dataset_description.json", "{}")
    put(tmp_path, "task-x_channels.tsv", "name\ttype\tstatus\nCz\tEEG\tbad\n")
    assert stages.windows(tmp_path, **CODES).unused == {"Cz": "marked bad"}


def test_a_renamed_brainvision_triplet_does_not_read_its_old_namesakes(tmp_path, raw, clean):
    record(tmp_path, "eeg/old.vhdr", raw)
    for suffix in ("vhdr", "vmrk", "eeg"):
        (tmp_path / f"eeg/old.{suffix}").rename(tmp_path / f"eeg/01.{suffix}")
    assert_same(tmp_path, clean)
    record(tmp_path, "eeg/old.vhdr", lab.oddball(seed=1))
    inventory, settings = stages.found(tmp_path, **CODES)
    windows = stages.read_windows(inventory.eeg["01"], settings)
    np.testing.assert_allclose(windows.statement, clean.statement, atol=1e-3)


def test_dat_file_and_latin1_header(tmp_path, raw, clean):
    header = record(tmp_path, "eeg/01.vhdr", raw)
    (tmp_path / "eeg/01.eeg").rename(tmp_path / "eeg/01.dat")
    text = header.read_text().replace("01.eeg", "01.dat").replace("Codepage=UTF-8", "")
    header.write_bytes(text.encode("latin-1"))
    assert_same(tmp_path, clean)


def test_upper_case_suffix_and_clutter(tmp_path, raw, clean):
    record(tmp_path, "eeg/01.edf", raw).rename(tmp_path / "eeg/01.EDF")
    for name in ("eeg/._01.vhdr", "eeg/.DS_Store", "responses/~$x.xlsx", "eeg/Thumbs.db"):
        put(tmp_path, name, b"\0\5\26\7")
    assert_same(tmp_path, clean, microvolts=0.01)
    assert not stages.found(tmp_path)[0].unused


def test_spelling_and_order_of_channels(tmp_path, raw, clean):
    names = ["FP1", "EEG Fz", "C3..", "EEG CZ-REF", "c4", "Pz.", "O1", "O2"]
    record(tmp_path, "eeg/01.fif", lab.with_data(raw, raw.get_data()[::-1], names[::-1]))
    assert_same(tmp_path, clean)


def test_untyped_other_channels_are_listed_and_never_decoded(tmp_path, raw, clean):
    extra = ["VEOG", "ECG", "Trigger", "Photodiode", "HL"]
    data = np.vstack([raw.get_data(), lab.background(np.random.default_rng(1), raw.n_times, 5)])
    data[10] = 0
    record(tmp_path, "eeg/01.vhdr", lab.with_data(raw, data, raw.ch_names + extra))
    windows = assert_same(tmp_path, clean)
    assert windows.unused.keys() == {name.upper() for name in extra}
    assert "VEOG (an eye channel)" in stages.checked(tmp_path, **CODES).findings.notes[0]


@pytest.mark.parametrize(
    ("factor", "words"), [(1e6, "microvolts stored as volts"), (1e-6, "wrong unit")]
)
def test_a_wrong_unit_is_named_and_can_be_cured(tmp_path, raw, clean, factor, words):
    record(tmp_path, "eeg/01.fif", lab.with_data(raw, raw.get_data() * factor))
    assert words in stages.problems(tmp_path, **CODES)
    assert f"eeg.scale to {1 / factor:g}" in stages.problems(tmp_path, **CODES)
    cured = stages.windows(tmp_path, **CODES, eeg={"scale": 1 / factor})
    np.testing.assert_allclose(cured.statement, clean.statement, atol=1e-3)


def _ica_cleaned(data):
    mixing = np.random.default_rng(0).normal(size=(8, 8))
    return mixing[:, :6] @ np.linalg.inv(mixing)[:6] @ data / 3


@pytest.mark.parametrize(
    ("change", "channels"),
    [
        (lambda data: data - data.mean(axis=0), 8),
        (_ica_cleaned, 8),
        (lambda data: data * np.c_[[0, 1, 1, 1, 1, 1, 1, 1]], 7),
        (lambda data: data * np.c_[[0, 1, 1, 1, 1, 1, 0, 0]] + 1e-3, 5),
    ],
)
def test_rank_deficient_data_decodes(tmp_path, change, channels):
    raw = lab.oddball(strength=14e-6)
    record(tmp_path, "eeg/01.fif", lab.with_data(raw, change(raw.get_data())))
    assert len(stages.windows(tmp_path, **CODES).channels) == channels
    scores = stages.decode(tmp_path, **CODES, artifacts={"max_bad_fraction": 1})["scores"]
    assert scores["auc"].gt(0.85).tolist() == [True, True]


def test_a_channel_that_is_bad_in_any_run_is_dropped_from_all(tmp_path):
    first, second, third = (lab.oddball(seed, trials=12) for seed in range(3))
    first.info["bads"] = ["C3"]
    second = lab.with_data(second, second.get_data() * np.c_[[1, 0, 1, 1, 1, 1, 1, 1]])
    for run, raw in enumerate((first, second, third.drop_channels("O2"))):
        record(tmp_path, f"eeg/01_run-{run}.fif", raw)
    unused = stages.windows(tmp_path, **CODES).unused
    assert unused == {"C3": "marked bad", "Fz": "flat", "O2": "not in every run"}


def test_channels_tsv_is_matched_by_name(tmp_path, raw):
    record(tmp_path, "eeg/01.fif", raw)
    listed = pd.DataFrame({"name": [name.upper() for name in lab.CHANNELS[::-1]], "type": "EEG"})
    put(tmp_path, "eeg/01_channels.tsv", listed.assign(status=["bad"] + ["good"] * 7))
    assert stages.windows(tmp_path, **CODES).unused == {"O2": "marked bad"}
    put(tmp_path, "eeg/01_channels.tsv", listed.replace("CZ", "CZZ"))
    assert (
        "01_channels.tsv, line 6: the recording has no channel 'CZZ'. Did you mean 'Cz'?"
        in stages.problems(tmp_path, **CODES)
    )


@pytest.mark.parametrize("kept", [0, 0.001, 0.5])
@pytest.mark.parametrize("name", ["01.vhdr", "01.edf", "01.bdf", "01.fif", "01.set", "01.xdf"])
def test_an_empty_or_truncated_file_fails_only_its_owner(tmp_path, raw, name, kept):
    record(tmp_path, "eeg/02.fif", lab.oddball(1))
    path = record(tmp_path, f"eeg/{name}", raw)
    path = path.with_suffix(".eeg") if name.endswith("vhdr") else path
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    findings = stages.checked(tmp_path, **CODES).findings
    assert list(findings.failures) == ["01"]
    assert "eeg/01." in findings.failures["01"][0]
    assert "again" in findings.failures["01"][0]
    assert not findings.blockers


@pytest.mark.parametrize("lost", ["vhdr", "vmrk", "eeg"])
def test_a_half_copied_triplet(tmp_path, raw, lost):
    record(tmp_path, "eeg/01_run-1.vhdr", lab.oddball(1))
    record(tmp_path, "eeg/01_run-2.vhdr", raw).with_suffix(f".{lost}").unlink()
    message = stages.problems(tmp_path, **CODES)
    assert "01_run-2" in message
    assert f".{lost}" in message


def test_nan_samples(tmp_path, raw):
    data = raw.get_data()
    data[3, 900:910] = np.nan
    record(tmp_path, "eeg/01.fif", lab.with_data(raw, data))
    assert "eeg/01.fif: has NaN samples in the trial at 3.8 s, in Cz" in stages.problems(
        tmp_path, **CODES
    )


def test_a_run_dropped_in_twice_cannot_leak(tmp_path, raw):
    shutil.copy(record(tmp_path, "eeg/01_run-1.edf", raw), tmp_path / "eeg/01_run-2.edf")
    assert "is a copy of eeg/01_run-1.edf" in stages.problems(tmp_path, **CODES)
    record(tmp_path, "eeg/01_run-2.fif", raw)
    assert "has a twin" in stages.problems(tmp_path, **CODES)


def test_an_interrupted_edf_is_refused(tmp_path, raw, clean):
    path = record(tmp_path, "eeg/01.edf", raw)
    path.write_bytes(content := path.read_bytes().replace(b"EDF+C", b"EDF+D"))
    assert_same(tmp_path, clean, microvolts=0.01)
    path.write_bytes(content.replace(b"+67\x14\x14", b"+99\x14\x14"))
    assert "interrupted" in stages.problems(tmp_path, **CODES)


def test_too_many_channels(tmp_path, raw):
    names = [f"E{number}" for number in range(513)]
    record(
        tmp_path, "eeg/01.fif", lab.with_data(raw.copy().crop(0, 5), np.zeros((513, 1001)), names)
    )
    assert "limit of 512 channels" in stages.problems(tmp_path, **CODES)


@pytest.mark.parametrize(("tmin", "rate"), [(0, 200), (-0.1, 128), (-0.5, 500)])
def test_ready_epochs_are_not_filtered_and_use_any_baseline(tmp_path, raw, tmin, rate):
    events, ids = mne.events_from_annotations(raw)
    epochs = mne.Epochs(raw, events, ids, tmin, 1.2, baseline=None, preload=True).resample(rate)
    record(tmp_path, "eeg/007-epo.fif", epochs)
    by_name = stages.windows(tmp_path, **CODES)
    epochs.metadata = pd.DataFrame({"Agreed": events[:, 2] == ids["Stimulus/S  4"]})
    record(tmp_path, "eeg/007-epo.fif", epochs)
    windows = stages.windows(tmp_path)
    data, times = epochs.get_data(picks=sorted(lab.CHANNELS)) * 1e6, epochs.times.round(9)
    before = data[..., (times >= -0.2) & (times < 0)].mean(axis=-1, keepdims=True) if tmin else 0
    np.testing.assert_allclose(
        windows.statement, data[..., (times >= 0) & (times < 1)] - before, atol=1e-3
    )
    assert windows.comparisons["agreed"].tolist() == epochs.metadata["Agreed"].tolist()
    pd.testing.assert_frame_equal(by_name.comparisons, windows.comparisons)


@pytest.mark.parametrize(
    ("name", "rate", "eeg", "marker"),
    [
        ("test.vhdr", 1000, 26, "Stimulus/S253"),
        ("test_old_layout_latin1_software_filter.vhdr", 250, 25, None),
        ("test.edf", 512, 136, "type A"),
        ("test.bdf", 2048, 66, None),
        ("test_bin_raw.fif", 1000, 32, None),
        ("minimal.xdf", 10, 3, "Hello"),
    ],
)
def test_real_files_open(name, rate, eeg, marker):
    folder = lab.shared("files", "eeg")
    with staged(File(path.name, str(path)) for path in folder.iterdir()) as files:
        run = open_recording(next(file for file in files if file.name == name), files, None)
        channels, unused = sort_channels(name, run.raw.info, None, default_settings()["eeg"], {})
    assert (run.rate, len(channels.keys() - unused.keys())) == (rate, eeg)
    assert marker is None or marker in [text for _, text in run.markers]


@pytest.mark.parametrize(
    ("name", "words"),
    [("empty_streams.xdf", "eeg.stream"), ("clock_resets.xdf", "Samples were lost")],
)
def test_unusable_real_xdf_files_are_named(name, words):
    with pytest.raises(InputError, match=words):
        open_recording(File(name, str(lab.shared("files", "eeg", name))), [], None)


def test_standard_names_agree_with_mne():
    montage = mne.channels.make_standard_montage("colin27_1005").ch_names
    assert [standard_name(name.upper()) for name in montage] == montage
