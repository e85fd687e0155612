"""Markers, events tables and trial logs."""

import mne
import numpy as np
import pandas as pd
import pytest

import lab
import stages
from lab import CODES, put, record
from robopref.study.recordings.markers import button_bits, code, pulses

TRIALS = {
    "log": "logs/{participant}_*.csv",
    "markers": {"observation": ["S 10"], "observation_end": ["S 11"], "statement": ["S 20"]},
    "columns": {
        "block": "task",
        "item_a": "video1",
        "item_b": "video2",
        "better": "claimed",
        "agreed": "key_resp.keys",
    },
    "agree_values": ["space"],
    "no_response": "disagree",
}


@pytest.fixture(scope="module")
def session():
    return lab.preference_session(each=4)


@pytest.fixture(scope="module")
def clean(session, tmp_path_factory):
    lab.put_session(folder := tmp_path_factory.mktemp("clean"), "01", *session)
    return stages.windows(folder)


def marker_table(raw):
    return pd.DataFrame(
        {"onset": raw.annotations.onset, "duration": 0, "trial_type": "n/a"}
    ).assign(value=[text[-1] for text in raw.annotations.description])


def put_logged(folder, raw, events):
    """The session as PsychoPy leaves it: codes in the recording, and a row for each comparison."""
    seen, stated = (events[events["trial_type"] == kind] for kind in ("observation", "statement"))
    ends = mne.Annotations(seen["onset"] + seen["duration"], 0, "Stimulus/S 11")
    record(folder, "eeg/01.vhdr", raw.copy().set_annotations(raw.annotations + ends))
    log = pd.DataFrame(
        {
            "task": stated["block"].to_numpy(),
            "video1": [f"C:\\clips\\{item}.mp4" for item in seen["item"][::2]],
            "video2": [f"clips/{item}.MP4" for item in seen["item"][1::2]],
            "claimed": stated["better"].to_numpy(),
            "key_resp.keys": np.where(stated["agreed"], "['space']", "None"),
        }
    )
    put(folder, "logs/01_2026.csv", log := pd.concat([pd.DataFrame({"intro.rt": [2.5]}), log]))
    return log


def test_codes_have_one_spelling():
    assert {code(text) for text in ("S  4", "S4", "s 04", "Stimulus/S  4", "4", "4.0")} == {"4"}
    assert len({code(text) for text in ("S 4", "Response/R  4", "S 40", "Response/4")}) == 4


@pytest.mark.parametrize(
    ("levels", "expected"),
    [
        ([0, 4, 0, 0, 6, 0], [(1, 4), (4, 6)]),
        ([0, 4, 4, 6, 6, 0], [(1, 4), (3, 6)]),  # no return to zero between two codes
        ([0, 4, 6, 6, 6, 2, 0], [(2, 6)]),  # the port's bits do not move together
        ([0, 4, 4, 132, 132, 4, 4, 0], [(1, 4), (3, 128)]),  # a button during a stimulus
        ([0, 128, 128, 132, 132, 128, 128, 0], [(1, 128), (3, 4)]),  # a stimulus during a button
        ([255, 255, 0, 4, 0], [(3, 4)]),
    ],
)
def test_trigger_pulses(levels, expected):
    assert list(pulses(np.array(levels))) == expected


def test_sums_that_a_design_uses_are_not_taken_for_a_button():
    def line(*codes):
        return np.column_stack([np.zeros(len(codes), int), codes]).ravel()

    assert button_bits(line(4, 4, 4, 128, 132), ["4"]) == 128
    assert button_bits(line(4, 4, 4, 128, 132), ["4", "132"]) == 0
    assert button_bits(line(4, 4, 4, 128, 132, 132), ["4"]) == 0
    assert button_bits(line(1, 1, 1, 4, 5), ["1"]) == 0


def test_one_sample_pulses_at_1_khz_are_all_found(tmp_path):
    record(tmp_path, "eeg/01.bdf", raw := lab.oddball(trials=12, rate=1000))
    agreed = stages.windows(tmp_path, **CODES).comparisons["agreed"]
    assert agreed.tolist() == [text.endswith("4") for text in raw.annotations.description]


def test_a_button_on_the_sample_of_a_stimulus(tmp_path):
    raw = lab.oddball(trials=12)
    expected = [text.endswith("4") for text in raw.annotations.description]
    buttons = mne.Annotations(raw.annotations.onset, 0, "Response/R  4")
    record(
        tmp_path / "markers", "eeg/01.vhdr", raw.copy().set_annotations(raw.annotations + buttons)
    )
    assert stages.windows(tmp_path / "markers", **CODES).comparisons["agreed"].tolist() == expected

    line = lab.trigger_line(raw)
    line[np.flatnonzero(line)[::3]] += 128
    line[np.flatnonzero(line)[1::3] + 50] = 128
    raw.add_channels([mne.io.RawArray([line], mne.create_info(["STI 014"], 200, "stim"))])
    record(tmp_path / "line", "eeg/01.fif", raw.set_annotations(None))
    assert stages.windows(tmp_path / "line", **CODES).comparisons["agreed"].tolist() == expected


def test_codes_in_the_value_column(tmp_path):
    raw = lab.oddball(trials=12)
    record(tmp_path, "eeg/01.fif", raw)
    expected = stages.windows(tmp_path, **CODES)
    put(tmp_path, "eeg/01_events.tsv", marker_table(raw))
    record(tmp_path, "eeg/01.fif", raw.set_annotations(None))
    np.testing.assert_array_equal(stages.windows(tmp_path, **CODES).statement, expected.statement)


def test_unknown_codes_are_listed(tmp_path):
    record(tmp_path, "eeg/01.fif", lab.oddball(trials=12))
    assert "'Stimulus/S 4' (6)" in stages.problems(tmp_path, events={"agree": ["S 1"]})


def test_lost_events_are_counted(tmp_path):
    raw = lab.oddball()
    events = marker_table(raw).astype({"onset": object})
    events.loc[[3, 4, 39], "onset"] = ["", "nan", 500]
    put(tmp_path, "eeg/01_events.tsv", events)
    record(tmp_path, "eeg/01.fif", raw.set_annotations(mne.Annotations([19.5], 0, "BAD boundary")))
    assert stages.windows(tmp_path, **CODES).comparisons["has_statement"].sum() == 36
    assert sorted(stages.checked(tmp_path, **CODES).findings.notes) == [
        "eeg/01.fif: left out 1 statement across a break in the recording.",
        "eeg/01.fif: left out 1 statement past an end of the recording.",
        "eeg/01.fif: left out 2 statements without an onset.",
    ]


def test_the_filter_does_not_reach_across_a_break(tmp_path):
    raw = lab.oddball()
    raw.annotations.append(20.25, 0, "New Segment/")
    record(tmp_path / "level", "eeg/01.fif", raw)
    record(
        tmp_path / "jump",
        "eeg/01.fif",
        lab.with_data(raw, raw.get_data() + 1e-3 * (raw.times >= 20.25)),
    )
    level, jump = (stages.windows(tmp_path / name, **CODES).statement for name in ("level", "jump"))
    np.testing.assert_allclose(jump, level, atol=0.01)


@pytest.mark.parametrize(
    ("column", "factor"), [("onset", 1000), ("onset", 200), ("duration", 1000), ("duration", 200)]
)
def test_times_in_ms_or_samples(tmp_path, session, column, factor):
    lab.put_session(
        tmp_path, "01", session[0], session[1].assign(**{column: session[1][column] * factor})
    )
    message = stages.problems(tmp_path)
    assert message.startswith("eeg/01_events.tsv, line ")
    assert f"{column.capitalize()}s must be in seconds, not ms or samples" in message


def test_observations_are_centred_and_the_claimed_item_comes_first(session, clean):
    raw, events = session
    plain = raw.copy().filter(0.5, 40).pick(clean.channels).get_data() * 1e6
    for row in (0, 1):
        own = events[events["comparison"] == row + 1].set_index("item")["onset"]
        for side, item in enumerate(clean.comparisons.loc[row, ["better", "worse"]]):
            for windows, shift in (
                (clean.observation, 0.25),
                (clean.realigned["start"], 0),
                (clean.realigned["end"], 0.5),
            ):
                start = round((own[item] + shift) * 200)
                np.testing.assert_allclose(
                    windows[row, side], plain[:, start : start + 400 : 2], atol=0.01
                )


def test_comparisons_are_numbered_in_time_order_whatever_the_rows(tmp_path, session, clean):
    lab.put_session(
        tmp_path,
        "01",
        session[0],
        session[1].drop(columns="comparison").sample(frac=1, random_state=0),
    )
    pd.testing.assert_frame_equal(stages.windows(tmp_path).comparisons, clean.comparisons)


def test_runs_go_in_natural_order_and_may_each_count_from_one(tmp_path):
    sessions = {run: lab.preference_session(run, blocks=1) for run in (10, 2)}
    for run, (raw, events) in sessions.items():
        lab.put_session(tmp_path, f"sub-01_run-{run}", raw, events)
    table = stages.windows(tmp_path).comparisons
    assert table["better"].tolist() == [
        i for run in (2, 10) for i in sessions[run][1]["better"].dropna()
    ]
    assert table["comparison"].is_unique


def test_a_statement_about_items_that_were_not_shown(tmp_path, session):
    events = session[1].copy()
    events.loc[3, "item"] = "z"
    lab.put_session(tmp_path, "01", session[0], events)
    assert "eeg/01_events.tsv, line 5: shows z, " in stages.problems(tmp_path)


def test_a_class_missing_from_one_run_is_judged_after_pooling(tmp_path):
    lopsided = lab.oddball(trials=8)
    lopsided.annotations.rename({"Stimulus/S  6": "Stimulus/S  4"})
    record(tmp_path, "eeg/01_run-1.fif", lopsided)
    assert (
        "has 8 agree and 0 disagree trials" in stages.checked(tmp_path, **CODES).findings.notes[-1]
    )
    record(tmp_path, "eeg/01_run-2.fif", lab.oddball(1))
    assert stages.decode(tmp_path, **CODES)["scores"]["n"].tolist() == [48, 48]


def test_fewer_trials_than_folds(tmp_path):
    record(tmp_path, "eeg/01.fif", lab.oddball(trials=4))
    assert (
        "has 2 agree and 2 disagree trials" in stages.checked(tmp_path, **CODES).findings.notes[-1]
    )
    assert stages.decode(tmp_path, **CODES)["participants"]["status"].tolist() == ["included"]


def test_a_trial_log_gives_what_the_events_table_gives(tmp_path, session, clean):
    put_logged(tmp_path, *session)
    windows = stages.windows(tmp_path, trials=TRIALS)
    pd.testing.assert_frame_equal(windows.comparisons, clean.comparisons)
    np.testing.assert_allclose(windows.observation, clean.observation, atol=1e-3)
    skipped = stages.windows(tmp_path, trials=TRIALS | {"skip": 5})
    np.testing.assert_allclose(skipped.statement, clean.statement[5:], atol=1e-3)


def test_durations_come_from_the_videos(tmp_path, session, clean):
    put_logged(tmp_path, *session)
    for item in lab.ITEMS:
        lab.put_video(tmp_path, f"stimuli/videos/{item}.mp4", frames=25, rate=10)
    trials = TRIALS | {"markers": {"observation": ["10"], "statement": ["20"]}}
    np.testing.assert_allclose(
        stages.windows(tmp_path, trials=trials).observation, clean.observation, atol=1e-3
    )


@pytest.mark.parametrize("rows", [19, 21])
def test_a_log_and_its_markers_are_never_paired_off(tmp_path, session, rows):
    log = put_logged(tmp_path, *session)
    put(tmp_path, "logs/01_2026.csv", pd.concat([log, log[1:]])[: rows + 1])
    expected = (
        f"logs/01_2026.csv: the log has {rows} comparisons, but the markers of eeg/01.vhdr make 20"
    )
    assert expected in stages.problems(tmp_path, trials=TRIALS)


def test_wrong_codes_for_a_log_list_the_right_ones(tmp_path, session):
    put_logged(tmp_path, *session)
    trials = TRIALS | {"markers": {"statement": ["99"]}}
    assert "'Stimulus/S 20' (20)" in stages.problems(tmp_path, trials=trials)


def test_a_lost_marker_is_located(tmp_path, session):
    raw = session[0].copy()
    raw.annotations.delete(4)
    put_logged(tmp_path, raw, session[1])
    assert "statement marker at 16.5 s follows 1 observation" in stages.problems(
        tmp_path, trials=TRIALS
    )


def test_blank_buttons_need_a_stated_meaning(tmp_path, session):
    put_logged(tmp_path, *session)
    assert "trials.no_response" in stages.problems(tmp_path, trials=TRIALS | {"no_response": None})
    agreed = stages.windows(tmp_path, trials=TRIALS | {"no_response": "missing"}).comparisons[
        "agreed"
    ]
    assert (agreed.isna().sum(), agreed.sum()) == (10, 10)
    assert "trials.agree_values" in stages.problems(
        tmp_path, trials=TRIALS | {"agree_values": ["y"]}
    )
