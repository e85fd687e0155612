"""Survey tools' exports."""

import pytest

import lab
import stages
from lab import put
from robopref.group.trust import trust_scores
from robopref.study.check.text import check_text

PAIR = {"1": "herding", "2": "line", "3": "tie"}
SCALE = {"scale": [0, 100], "reverse": []}
PRIVATE = "Ann Lee,ann@example.org,192.0.2.7"
ANSWERS = [f"R_a,0,2026,{PRIVATE},1,80", f"R_b,0,2026,{PRIVATE},3,20%", f"R_c,0,2026,{PRIVATE},,"]
PREVIEWS = [f"R_d,1,2026,{PRIVATE},2,0", f"R_e,Survey Preview,2026,{PRIVATE},2,0"]
HEADINGS = "ResponseId,Status,StartDate,RecipientLastName,RecipientEmail,IPAddress"
QUESTIONS = "Which do you trust?,How reliable?"
IMPORT_IDS = ",".join(['"{""ImportId"":""x""}"'] * 8)

LAYOUTS = {
    "qualtrics": (
        [f"{HEADINGS},Q1,Q7_1", f"ID,Type,Start,Name,Mail,IP,{QUESTIONS}", IMPORT_IDS, *PREVIEWS],
        "Q1",
        "Q7_1",
    ),
    "qualtrics without import IDs": (
        [f"{HEADINGS},Q1,Q7_1", f"ID,Type,Start,Name,Mail,IP,{QUESTIONS}", *PREVIEWS],
        "Q1",
        "Q7_1",
    ),
    "qualtrics legacy": (
        ["V1,V2,V3,V4,V5,V6,Q1,Q7_1,", f"{HEADINGS},{QUESTIONS},", *PREVIEWS],
        "Q1",
        "Q7_1",
    ),
    "limesurvey": (
        ["ResponseId. ID,page,date,name,email,ipaddr,A1. Which? Say.,C1[SQ001]. How? [safe]"],
        "A1",
        "C1[SQ001]",
    ),
    "google forms": (
        [f"ResponseId,Score,Timestamp,Name,Email,Place,{QUESTIONS}"],
        *QUESTIONS.split(","),
    ),
}


def described(layout, **more):
    _, pair, question = LAYOUTS[layout]
    return {
        "survey": {"pairs": {pair: PAIR}, "questionnaire": [question], **more},
        "questionnaire": SCALE,
    }


def export(folder, layout, rows=ANSWERS, name="export"):
    put(folder, f"responses/{name}.csv", "\n".join([*LAYOUTS[layout][0], *rows]), "utf-8-sig")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(tmp_path, layout):
    export(tmp_path, layout)
    checked = stages.checked(tmp_path, **described(layout, participant="ResponseId"))
    assert checked.answers.to_numpy().tolist() == [
        ["R_a", "all", "herding", "line", 1],
        ["R_b", "all", "herding", "line", 0.5],
    ]
    assert trust_scores(checked.ratings)["trust"].tolist() == [80, 20]
    assert ("left out 2 rows marked as preview" in check_text(checked)) == ("qualtrics" in layout)
    assert "left out 1 empty response" in check_text(checked)
    assert not any(
        secret in repr(vars(checked)) + check_text(checked) for secret in PRIVATE.split(",")
    )


def test_an_older_export_beside_a_newer_without_ids(tmp_path):
    export(tmp_path, "google forms", ANSWERS[:1], "january")
    export(tmp_path, "google forms", ANSWERS, "march")
    assert list(stages.checked(tmp_path, **described("google forms")).found) == [
        "respondent-1",
        "respondent-2",
    ]


@pytest.mark.parametrize(
    ("survey", "words"),
    [
        ({"participant": "RecipientEmail"}, "holds personal details"),
        ({"participant": "RecipientLastName"}, "holds personal details"),
        (
            {"pairs": {"Q1": {"yes": "a", "no": "b"}}},
            "the answer in column 'Q1' is none of yes, no",
        ),
        ({"pairs": {"Q1": {"1": "a", "2": "b", "3": "c"}}}, "names 3 items"),
        ({"pairs": {"Q1": PAIR, "Q2": PAIR}}, "has no column 'Q2'"),
        ({"pairs": {"Z": PAIR}, "questionnaire": []}, "has no header"),
    ],
)
def test_problems_quote_no_personal_details(tmp_path, survey, words):
    export(tmp_path, "qualtrics")
    message = stages.problems(tmp_path, **described("qualtrics", **survey))
    assert words in message
    assert not any(secret in message for secret in PRIVATE.split(","))


@pytest.mark.parametrize(
    ("name", "column", "person", "first"),
    [
        ("qualtrics_sample.csv", "Q1", "ResponseId", "R_2YPOQ602ER1jkf1"),
        ("qualtrics_sample_legacy.csv", "Q1", "ResponseId", "R_2YPOQ602ER1jkf1"),
        ("limesurvey_codeonly.csv", "C1[SQ001]", "id", "23"),
        ("limesurvey_codeandtext.csv", "C1[SQ001]", "id", "23"),
    ],
)
def test_real_exports(tmp_path, name, column, person, first):
    put(tmp_path, f"responses/{name}", lab.shared("files", "survey", name).read_bytes())
    meaning = dict.fromkeys(["1", "Satisfied", "Very satisfied"], "a") | {"Neither/nor": "tie"}
    meaning |= dict.fromkeys(["2", "Dissatisfied", "Very dissatisfied"], "b")
    checked = stages.checked(tmp_path, survey={"participant": person, "pairs": {column: meaning}})
    assert checked.answers.iloc[0].tolist() == [first, "all", "a", "b", 0]
