"""Recordings are read by what their files say; where that is not enough, the cure works."""

import struct

import edfio
import mne
import mne_bids
import numpy as np
import pandas as pd
import pytest
from scipy.io import loadmat, savemat

import lab
import stages
from lab import CODES, put, record
from robopref.core.errors import InputError
from robopref.core.preferences import condition_column
from robopref.study.recordings import channels
from robopref.study.recordings.clock import read_clock
from robopref.study.recordings.pairing import pair_logs

LOGGED = {"log": "logs/{participant}_*.csv", "markers": {"statement": ["4", "6"]}}


@pytest.fixture(scope="module")
def raw():
    return lab.oddball(trials=12)


@pytest.fixture(scope="module")
def clean(raw, tmp_path_factory):
    record(folder := tmp_path_factory.mktemp("clean"), "eeg/01.fif", raw)
    return stages.windows(folder, **CODES)


def assert_same(folder, clean, **settings):
    assert not stages.problems(folder, **CODES | settings)
    windows = stages.windows(folder, **CODES | settings)
    assert windows.comparisons["agreed"].tolist() == clean.comparisons["agreed"].tolist()
    np.testing.assert_allclose(windows.statement, clean.statement, atol=0.02)


def said(folder, **settings):
    findings = stages.checked(folder, **settings).findings
    return "\n".join(findings.understood + findings.notes + findings.doubts)


def put_edf(folder, raw, *more, names=None, annotated=True, bdf=False):
    signal, file = (edfio.BdfSignal, edfio.Bdf) if bdf else (edfio.EdfSignal, edfio.Edf)
    rows = zip(names or raw.ch_names, raw.get_data() * 1e6, strict=True)
    signals = [signal(row, 200, label=name, physical_dimension="uV") for name, row in rows]
    whole = (-(2**23), 2**23 - 1) if bdf else (-(2**15), 2**15 - 1)
    signals += [signal(row, rate, label=name, physical_range=whole) for name, rate, row in more]
    notes = [edfio.EdfAnnotation(n["onset"], None, n["description"]) for n in raw.annotations]
    path = put(folder, "eeg/01.bdf" if bdf else "eeg/01.edf", b"")
    file(signals, annotations=notes if annotated else None).write(path)
    return path


def line_at(raw, rate):
    line = np.zeros(round(raw.n_times / 200 * rate))
    for note in raw.annotations:
        line[round(note["onset"] * rate)] = int(note["description"][-1])
    return line


@pytest.mark.parametrize("rate", [50, 200, 800])
def test_edf_channels_keep_their_own_rates(tmp_path, raw, clean, rate):
    ecg = np.random.default_rng(0).normal(0, 100, 4 * raw.n_times)
    counter = ("MarkerIndex", rate, np.cumsum(line_at(raw, rate) > 0) * (line_at(raw, rate) > 0.0))
    lines = ("Marker", rate, line_at(raw, rate)), (*counter[:2], counter[2].astype(float))
    put_edf(tmp_path, raw, ("ECG", 800, ecg), ("CQ_Cz", 200, ecg[::4]), *lines, annotated=False)
    assert_same(tmp_path, clean)
    assert "ECG" in said(tmp_path, **CODES)


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_edf_annotations_with_accents_and_an_unknown_length(tmp_path, raw, clean, encoding):
    named = raw.copy()
    named.annotations.rename({"Stimulus/S  6": "désaccord"})
    content = (path := put_edf(tmp_path, named)).read_bytes()
    text = "désaccord\x14\0"
    content = content.replace(text.encode(), text.encode(encoding).ljust(len(text.encode()), b"\0"))
    path.write_bytes(content[:236] + b"-1      " + content[244:])
    assert_same(tmp_path, clean, events={"agree": ["4"], "disagree": ["désaccord"]})


def test_a_biosemi_cap_and_its_pauses(tmp_path, raw):
    status = line_at(raw, 200) + 0xFF00 + 2**16 * ((raw.times >= 7.5) & (raw.times < 8))
    names = ["A1", "A2", "A3", "A11", "B1", "C3", "C4", "C5"]
    put_edf(tmp_path, raw, ("Status", 200, status), names=names, annotated=False, bdf=True)
    assert "left out 1 statement across a break" in said(tmp_path, **CODES)
    places = stages.decode(tmp_path, **CODES)["channels"].set_index("channel").loc[names]
    assert places["x"].isna().all()
    assert places["note"].eq("").all()


@pytest.mark.parametrize("jitter", [0, 0.004])
@pytest.mark.parametrize(("lost", "every"), [(0, 500), (12, 700), (12, 100), (170, 5000)])
def test_streamed_samples_keep_their_times(jitter, lost, every):
    """Packets of 12 arrive late by chance, on an amplifier whose clock is 0.05% slow."""
    index, rng = np.arange(24_000), np.random.default_rng(0)
    true = (1000 + index / 250 * 1.0005)[index % every < every - lost]
    late = np.repeat(rng.uniform(0, jitter, len(true) // 12 + 1), 12)[: len(true)]
    clock = read_clock("a.xdf", true + late, 250)
    assert np.abs(clock.seconds(true, 250) - clock.places / 250).max() < 0.006
    assert len(clock.breaks) == (4 if lost == 170 else 0)
    with pytest.raises(InputError, match="clock jumps back"):
        read_clock("a.xdf", true + late - 0.5 * (np.arange(len(true)) > 9000), 250)


def xdf_stream(number, kind, rate, stamps, rows):
    def chunk(tag, body):
        return b"\x04" + struct.pack("<IHI", len(body) + 6, tag, number) + body

    fields = f"<name>{kind}</name><type>{kind}</type><channel_count>{len(rows[0])}</channel_count>"
    fields += f"<nominal_srate>{rate}</nominal_srate><channel_format>int32</channel_format>"
    samples = b"".join(
        b"\x08" + struct.pack("<d", stamp) + np.array(row, "<i4").tobytes()
        for stamp, row in zip(stamps, rows, strict=True)
    )
    counted = b"\x04" + struct.pack("<I", len(rows))
    return chunk(2, f"<info>{fields}</info>".encode()) + chunk(3, counted + samples)


@pytest.mark.parametrize("form", ["declared rate", "line", "line at -1", "other clock"])
def test_xdf_marker_streams(tmp_path, raw, clean, form):
    path, line = record(tmp_path, "eeg/01.xdf", raw.copy().set_annotations(None)), line_at(raw, 200)
    sparse = raw.times[line > 0] + 1000, line[line > 0, None]
    markers = {
        "declared rate": (10, *sparse),
        "line": (200, raw.times + 1000, line[:, None]),
        "line at -1": (200, raw.times + 1000, np.where(line, line, -1)[:, None]),
        "other clock": (0, sparse[0] + 1e6, sparse[1]),
    }[form]
    mouse = xdf_stream(4, "Position", 0, [1005.2, 1006.1], [[4, 300], [6, 300]])
    cut_footer = b"\x04" + struct.pack("<IHI", 90, 6, 1) + b"<info><first_time"
    path.write_bytes(path.read_bytes() + xdf_stream(3, "Markers", *markers) + mouse + cut_footer)
    if form == "other clock":
        assert "on another clock" in stages.problems(tmp_path, **CODES)
    else:
        assert_same(tmp_path, clean)
        assert "the stream 'Position' is not used" in said(tmp_path, **CODES)


def test_nan_between_the_trials_is_a_break(tmp_path, raw, clean):
    data = raw.get_data()
    data[:, 100:112] = np.nan
    record(tmp_path, "eeg/01.fif", lab.with_data(raw, data))
    assert "left out 12 NaN samples" in said(tmp_path, **CODES)
    np.testing.assert_allclose(
        stages.windows(tmp_path, **CODES).statement, clean.statement, atol=0.1
    )


def test_a_backup_and_another_modality_are_left_out_aloud(tmp_path, raw, clean):
    for name in ("eeg/sub-01_eeg.xdf", "eeg/sub-01_eeg_old1.xdf", "emg/sub-01_emg.edf"):
        record(tmp_path, f"eeg/sub-01/{name}", raw)
    assert_same(tmp_path, clean)
    assert all(name in said(tmp_path, **CODES) for name in ("_old1.xdf", "_emg.edf"))


def test_a_split_fif_is_one_recording(tmp_path):
    long = lab.oddball(trials=200)
    (tmp_path / "eeg").mkdir()
    long.save(tmp_path / "eeg/01_raw.fif", split_size="2MB")
    assert len(stages.windows(tmp_path, **CODES).comparisons) == 200
    (tmp_path / "eeg/01_raw-1.fif").unlink()
    assert "01_raw.fif" in stages.problems(tmp_path, **CODES)
    for seed, name in enumerate(("01_raw", "01_raw-1")):
        record(tmp_path / "unrelated", f"eeg/{name}.fif", lab.oddball(seed, trials=8))
    assert "Rename it, as 01_raw_run-2.fif" in stages.problems(tmp_path / "unrelated", **CODES)


def test_tasks_are_merged_only_when_asked(tmp_path, raw, clean):
    """MNE-BIDS numbers the codes 1 to 4, so that the `value` 4 is not the code 4."""
    for task, recording in (("main", raw), ("flanker", lab.oddball(1, trials=8))):
        extra = mne.Annotations([1, 2], 0, ["Stimulus/S  1", "Stimulus/S  9"])
        recording = recording.copy().set_annotations(recording.annotations + extra)
        ids = {name: n for n, name in enumerate(sorted(set(recording.annotations.description)), 1)}
        path = mne_bids.BIDSPath("01", task=task, root=tmp_path, datatype="eeg")
        mne_bids.write_raw_bids(
            recording, path, event_id=ids, format="BrainVision", allow_preload=True
        )
    record(tmp_path, "sub-01/eeg/sub-01_task-rest_eeg.fif", raw.copy().set_annotations(None))
    assert "Set eeg.task to the one to analyse, or to [flanker, main]" in stages.problems(
        tmp_path, **CODES
    )
    assert_same(tmp_path, clean, eeg={"task": "Main"})
    assert "flanker_eeg.vhdr is not used" in said(tmp_path, **CODES, eeg={"task": "main"})
    assert len(stages.windows(tmp_path, **CODES, eeg={"task": ["flanker", "main"]}).statement) == 20
    assert "Did you mean 'main'?" in stages.problems(tmp_path, **CODES, eeg={"task": "mian"})


def test_a_run_does_not_borrow_the_events_of_a_more_specific_one(tmp_path, raw, clean):
    stem = "sub-01/eeg/sub-01_task-a"
    record(tmp_path, f"{stem}_eeg.fif", lab.oddball(1).set_annotations(None))
    record(tmp_path, f"{stem}_acq-b_eeg.fif", raw.copy().set_annotations(None))
    events = pd.DataFrame(
        {"onset": raw.annotations.onset, "value": list(raw.annotations.description)}
    )
    put(tmp_path, f"{stem}_acq-b_events.tsv", events)
    assert_same(tmp_path, clean)
    assert "'Stimulus/S 4' (6) as agree; 'Stimulus/S 6' (6) as disagree" in said(tmp_path, **CODES)


@pytest.mark.parametrize("form", ["two runs", "exported", "eeglab"])
def test_ready_epochs_in_other_forms(tmp_path, raw, form):
    epochs = mne.Epochs(
        raw, *mne.events_from_annotations(raw), -0.2, 1.6, baseline=None, preload=True
    )
    record(tmp_path / "one", "eeg/01-epo.fif", epochs)
    if form == "two runs":
        record(tmp_path / "other", "eeg/01_run-1-epo.fif", epochs[:5])
        record(tmp_path / "other", "eeg/01_run-2-epo.fif", epochs[5:])
    else:
        epochs.export(path := put(tmp_path / "other", "eeg/01.set", b""), overwrite=True)
    if form == "eeglab":  # each epoch also holds a button, and the next trial's marker
        codes, length = [int(code) for code in epochs.events[:, 2]], len(epochs.times)
        events = [
            (kind, number * length + sample + 1, number + 1)
            for number, code in enumerate(codes)
            for kind, sample in (("R 1", 10), (f"S {code}", 40), (f"S {10 - code}", 340))
        ]
        stored = {name: value for name, value in loadmat(path).items() if name[0] != "_"}
        savemat(path, stored | {"event": np.rec.fromrecords(events, names="type,latency,epoch")})
    assert_same(tmp_path / "other", stages.windows(tmp_path / "one", **CODES))


def test_a_fault_of_any_kind_fails_one_person_by_name(tmp_path, raw, monkeypatch):
    record(tmp_path, "eeg/01.fif", raw)
    record(tmp_path, "eeg/02.fif", raw.copy().drop_channels("O2"))
    monkeypatch.setattr(channels, "on_sites", lambda names: set(names) if names[7] else None)
    assert list(failures := stages.checked(tmp_path, **CODES).findings.failures) == ["02"]
    assert failures["02"][0].startswith("eeg/02.fif: ")
    assert stages.decode(tmp_path, **CODES)["participants"]["status"].tolist() == [
        "included",
        "failed",
    ]


@pytest.mark.parametrize(
    ("runs", "logs", "expected"),
    [
        ({"ses-post": 9, "ses-pre": 9}, {"a_pre": 9, "b_post": 9}, ["b_post", "a_pre"]),
        ({"run-1": 9, "run-2": 9}, {"a_run02": 9, "b_run01": 9}, ["b_run01", "a_run02"]),
        ({"ses-post": 9, "ses-pre": 8}, {"a": 8, "b": 9, "false start": 2}, ["b", "a"]),
        (
            {"run-1": 9, "run-2": 9},
            {"2026-01-31": 9, "2026-02-01": 9},
            ["2026-01-31", "2026-02-01"],
        ),
        ({"run-1": 9, "run-2": 9}, {"01-02-2026": 9, "31-01-2026": 9}, None),
        ({"ses-post": 9, "ses-pre": 9}, {"2026-01-31": 9, "2026-02-01": 9}, None),
        ({"ses-post": 9, "ses-pre": 9}, {"both": 18}, None),
    ],
)
def test_logs_meet_their_runs_by_evidence(runs, logs, expected):
    if expected:
        assert [p.logs[0] for p in pair_logs(runs, logs, dict.fromkeys(runs))] == expected
    else:
        with pytest.raises(InputError, match="nothing shows which rows go with which"):
            pair_logs(runs, logs, dict.fromkeys(runs))


def log(**columns):
    return pd.DataFrame(
        {"item_a": "x", "item_b": "y", "better": "x", "agreed": 1} | columns, range(12)
    )


def test_the_cure_for_logs_that_fit_either_run(tmp_path):
    for seed, (session, date) in enumerate((("pre", "2026-01-01"), ("post", "2026-02-01"))):
        record(tmp_path, f"eeg/01_ses-{session}.fif", lab.oddball(seed, trials=12))
        put(tmp_path, f"logs/01_{date}.csv", log(block=session))
    put(tmp_path, "logs/01_2025-12-31.csv", "welcome.started\n0.1\n")
    assert "such as ses-pre" in stages.problems(tmp_path, trials=LOGGED)
    (tmp_path / "logs/01_2026-01-01.csv").rename(tmp_path / "logs/01_ses-pre.csv")
    (tmp_path / "logs/01_2026-02-01.csv").rename(tmp_path / "logs/01_ses-post.csv")
    text = said(tmp_path, trials=LOGGED)
    assert "logs/01_ses-pre.csv goes with eeg/01_ses-pre.fif, by their names" in text
    assert "logs/01_2025-12-31.csv holds no comparison" in text


def test_keys_and_items_as_logs_write_them(tmp_path, raw):
    record(tmp_path, "eeg/01.fif", raw)
    keys = ["space.", "ｓｐａｃｅ", "[None, 'space']", "['x', 'space']", "[]", "','"] * 2  # noqa: RUF001
    put(
        tmp_path,
        "logs/01_a.csv",
        log(item_a="B.mp4", item_b="A.mp4", better=[1, 2] * 6, agreed=keys),
    )
    trials = LOGGED | {"agree_values": ["space"], "no_response": "missing"}
    table = stages.windows(tmp_path, trials=trials).comparisons
    assert table["better"].tolist() == ["B", "A"] * 6
    assert table["agreed"].fillna(-1).tolist() == [1, 1, 1, 0, -1, 0] * 2
    assert ",, x all count as disagreement" in said(tmp_path, trials=trials)

    put(tmp_path, "logs/01_a.csv", log(item_a=2, item_b=1, better=1))
    assert "may be an item's name or its place" in stages.problems(tmp_path, trials=LOGGED)
    for cured, better in (("1.mp4", "1"), ("a", "2")):
        put(tmp_path, "logs/01_a.csv", log(item_a=2, item_b=1, better=cured))
        assert set(stages.windows(tmp_path, trials=LOGGED).comparisons["better"]) == {better}


def test_a_slip_in_trial_type_loses_no_trial(tmp_path, raw):
    kinds = ["Statement.", "ｓｔａｔｅｍｅｎｔ", "statement", "fixation"] * 3  # noqa: RUF001
    events = pd.DataFrame({"onset": raw.annotations.onset, "trial_type": kinds, "agreed": 1})
    lab.put_session(tmp_path, "01", raw, events)
    assert len(stages.windows(tmp_path).comparisons) == 9
    assert "'fixation' (3) not used" in said(tmp_path)
    put(tmp_path, "eeg/01_events.tsv", events.replace("statement", "statment"))
    assert "line 4: the trial_type 'statment' is unknown" in stages.problems(tmp_path)


@pytest.mark.parametrize("source", ["table", "log", "epochs"])
def test_conditions_reach_the_comparisons(tmp_path, raw, source):
    levels, settings = ["safe", "fast", "n/a"] * 4, {"compare": {"within": ["criterion"]}}
    rows = log(Criterion=levels, worse="y", onset=raw.annotations.onset, trial_type="statement")
    if source == "table":
        lab.put_session(tmp_path, "01", raw, rows)
    elif source == "log":
        record(tmp_path, "eeg/01.fif", raw)
        put(tmp_path, "logs/01_a.csv", rows)
        settings["trials"] = LOGGED
    else:
        events = mne.events_from_annotations(raw)[0]
        record(tmp_path, "eeg/01-epo.fif", mne.Epochs(raw, events, tmax=1, metadata=rows))
    carried = stages.windows(tmp_path, **settings).comparisons[condition_column("criterion")]
    assert carried.tolist() == ["safe", "fast", ""] * 4
    misspelt = settings | {"compare": {"within": ["criterium"]}}
    assert "no answers or events have a column 'criterium'" in stages.problems(tmp_path, **misspelt)
    assert "Criterion" not in said(tmp_path, **settings)
    assert "Criterion" in said(tmp_path, **settings | {"compare": {"within": []}})
