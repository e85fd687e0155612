"""The schedule as other programs' conditions file: what they save is read with no settings."""

import json

import pandas as pd
import pytest

import lab
import stages
from robopref.design.schedule import make_schedule
from robopref.io import tsv

ITEMS = ["-5 deg", "arc", "direct", "wide"]  # the earlier are preferred


@pytest.fixture
def schedule(tmp_path):
    """As a program reads it from the file, with whether its first item is `preferred`."""
    design = {"participants": 3, "comparisons": 4, "repeats": 1}
    rows = pd.DataFrame(make_schedule({"reach": ITEMS}, design, 0))
    tsv.write(tmp_path / "schedule.csv", rows, ",")
    for item in ITEMS:
        lab.put_video(tmp_path / "study", f"stimuli/videos/{item}.mp4", 2)
    return pd.read_csv(tmp_path / "schedule.csv").assign(preferred=rows.item_a < rows.item_b)


def psychopy(study, schedule):
    for who, own in schedule.groupby("participant"):
        trials = own.drop(columns="preferred").assign(
            **{"trials.thisN": range(len(own)), "key_resp.rt": 0.8, "expName": "pairs"},
            **{"key_resp.keys": own["preferred"].map({True: "left", False: "right"})},
        )
        welcome = pd.DataFrame([{"welcome_key.keys": "space", "participant": who}])
        text = pd.concat([welcome, trials]).assign(again=who).to_csv(index=False)
        # The dialog box has a participant too, and every line ends with a comma.
        text = text.replace("again", "participant").replace("\n", ",\n")
        lab.put(study, f"responses/{who}_pairs.csv", text, "utf-8-sig")


def jspsych(study, schedule):
    for who, own in schedule.groupby("participant"):
        trials = own.drop(columns="preferred").assign(
            rt=812, response=(~own["preferred"]).astype(int), trial_type="html-button-response"
        )
        preload = pd.DataFrame([{"trial_type": "preload", "success": "true"}])
        rows = pd.concat([preload, trials.astype(object)]).assign(trial_index=range(len(own) + 1))
        lab.put(study, f"responses/{who}.csv", rows.to_csv(index=False, quoting=1))


def qualtrics(study, schedule):
    rows = [
        {"StartDate": "2026-03-01 10:00:00", "Status": 0, "ResponseId": f"R_{who}x"}
        | {"participant": who}
        | {
            f"{turn + 1}_{question}": value if row.participant == who else ""
            for turn, row in enumerate(schedule.itertuples())
            for question, value in (("Q1", 1 if row.preferred else 2), ("Q2_Page Submit", 3.5))
        }
        for who in schedule["participant"].unique()
    ]
    above = [dict.fromkeys(rows[0], "Which?"), {c: json.dumps({"ImportId": c}) for c in rows[0]}]
    lab.put(study, "responses/export.csv", pd.DataFrame(above + rows))
    lab.put(study, "responses/schedule.csv", (study.parent / "schedule.csv").read_bytes())


@pytest.mark.parametrize("program", [psychopy, jspsych, qualtrics])
def test_what_comes_back_is_read_without_settings(tmp_path, schedule, program):
    program(study := tmp_path / "study", schedule)
    assert stages.problems(study) == ""
    read = stages.checked(study).answers
    assert read["participant"].tolist() == schedule["participant"].tolist()
    assert set(read["block"]) == {"reach"}
    assert read["item_a"].tolist() == schedule["item_a"].str.lstrip("'").tolist()
    assert read["p_a"].tolist() == schedule["preferred"].tolist()


def test_a_loop_is_never_matched_with_another_schedule_or_none(tmp_path, schedule):
    qualtrics(study := tmp_path / "study", schedule)
    lab.put(study, "responses/schedule.csv", schedule.drop(columns="preferred")[:-1])
    assert "has 15 loops, and responses/schedule.csv has 14 rows" in stages.problems(study)
    (study / "responses/schedule.csv").unlink()
    assert "Put the schedule.csv" in stages.problems(study)
