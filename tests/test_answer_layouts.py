"""Every layout of answers gives the same preferences, and every cure that is offered works."""

import io
import subprocess
import sys
from itertools import combinations

import numpy as np
import openpyxl
import pandas as pd
import pytest

import lab
import robopref
import stages
from lab import put
from robopref.cohort.preferences import collect_preferences
from robopref.core.errors import InputError
from robopref.core.preferences import ranking_weight
from robopref.group.trust import trust_scores
from robopref.study.check.text import check_text, stop_if_unusable

PLAIN = "participant,item_a,item_b,choice\n1,x,y,x\n1,y,z,z\n2,x,z,z\n"
WINS = {("1", "x", "y"), ("1", "z", "y"), ("2", "z", "x")}
OWN = {"participant": "who", "item_a": "one", "item_b": "two", "choice": "pick"}
LAYOUTS = {
    "sides": ("Subject,Left,Right,Chosen\n1,x,y,x\n1,y,z,z\n2,x,z,z", {}),
    "winners": ("workerId,winner,loser\n1,x,y\n1,z,y\n2,z,x", {}),
    "a side": ("PROLIFIC_PID,item_a,item_b,choice\n1,x,y,Left\n1,y,z,right\n2,x,z,B", {}),
    "rankings": (
        "participant,trial,item,rank\n1,1,x,1\n1,1,y,2\n1,2,y,2\n1,2,z,1\n2,1,z,1\n2,1,x,2",
        {},
    ),
    "codes": (
        "who,one,two,pick\n1,x,y,1.0\n1,y,z,0\n2,x,z,0",
        {"columns": OWN, "choice_values": {1: "a", 0: "b"}},
    ),
    "graded": ("participant,left,right,choice\n1,x,y,-3\n1,y,z,3\n2,x,z,3", {"scale": [-3, 3]}),
    "psychopy": (
        "participant,comparison,item_a,item_b,better,go.keys,key.keys,trials.key.keys,participant,\n"
        "1,,,,,space,,,1,\n1,1,x,y,x,,left,left,1,\n1,2,y,z,y,,['right'],['right'],1,\n"
        "1,3,x,z,x,,None,None,1,\n2,1,x,z,z,,right,right,2,",
        {},
    ),
    "jspsych": (
        "trial_type,response,participant,item_a,item_b\nhtml-button-response,2,,,\n"
        "video-keyboard-response,null,1,x,y\nhtml-button-response,0,1,x,y\n"
        "html-button-response,1,1,y,z\nhtml-button-response,1,2,x,z",
        {},
    ),
    "a loop in qualtrics": (
        "Status,ResponseId,participant,1_Q3,2_Q3,item_a_1,item_b_1,item_a_2,item_b_2\n"
        "Type,Response ID,participant,Which?,Which?,item_a_1,item_b_1,item_a_2,item_b_2\n"
        "0,R_1,1,1,2,x,y,y,z\n0,R_2,2,2,,x,z,,\n1,R_3,3,2,,x,z,,",
        {},
    ),
}
SURVEY = {"pairs": {"Q1": {1: "x", 2: "y"}, "Q2": {1: "y", 2: "z"}}}


def wins(answers):
    rows = answers[["participant", "item_a", "item_b", "p_a"]].to_numpy().tolist()
    assert {row[3] for row in rows} <= {0, 1}
    return sorted((who, a, b) if p else (who, b, a) for who, a, b, p in rows)


def sound(folder, **settings):
    checked = stages.checked(folder, **settings)
    assert check_text(checked).endswith("No problems found.\n"), check_text(checked)
    return checked


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.filterwarnings("ignore:answers")
def test_each_layout_in_a_folder_and_from_python(tmp_path, layout):
    text, responses = LAYOUTS[layout]
    put(tmp_path, "responses/a.csv", text)
    answers = sound(tmp_path, responses=responses).answers
    assert wins(answers) == sorted(WINS)
    assert ("sided" in answers) == (layout in ("winners", "rankings"))
    ranked = robopref.rank(pd.read_csv(io.StringIO(text)), responses=responses).population
    assert ranked.sort_values("score")["item"].tolist() == ["y", "x", "z"]


def test_a_letter_is_a_side_only_if_no_item_has_that_name(tmp_path):
    put(tmp_path, "responses/a.csv", "participant,item_a,item_b,choice\n1,b,a,a\n2,b,c,a\n")
    checked = stages.checked(tmp_path)
    assert (wins(checked.answers), list(checked.findings.failures)) == ([("1", "a", "b")], ["2"])


@pytest.mark.parametrize(
    ("text", "words", "cure"),
    [
        (
            PLAIN.replace("x\n", "1\n").replace("z\n", "2\n"),
            "choice_values",
            {"choice_values": {1: "a", 2: "b"}},
        ),
        (PLAIN.replace("x\n", "1\n").replace("z\n", "5\n"), "responses.scale", {"scale": [1, 5]}),
        (
            PLAIN.replace("participant", "id"),
            "columns.participant",
            {"columns": {"participant": "id"}},
        ),
        (
            "participant,item_a,item_b,a.keys,b.keys\n1,x,y,left,1\n1,y,z,right,2\n2,x,z,right,1",
            "columns.choice",
            {"columns": {"choice": "a.keys"}},
        ),
        ("who,one,two,pick" + PLAIN[32:], "under `responses`", {"columns": OWN}),
    ],
)
def test_cures_for_a_table_of_pairs(tmp_path, text, words, cure):
    put(tmp_path, "responses/a.csv", text)
    assert words in stages.problems(tmp_path)
    assert wins(sound(tmp_path, responses=cure).answers) == sorted(WINS)


def test_a_mistyped_column_is_not_replaced_in_silence(tmp_path):
    put(tmp_path, "responses/a.csv", PLAIN)
    for mistyped in (
        {"responses": {"columns": {"block": "scene"}}},
        {"screening": {"attention": {"scene": 3}}},
        {"compare": {"within": ["scene"]}},
    ):
        assert "column 'scene'" in stages.problems(tmp_path, **mistyped)


def test_a_real_file_of_another_tool(tmp_path):
    source = lab.shared("files", "survey", "pwcmp_tone_mapping.csv")
    put(tmp_path, "responses/a.csv", source.read_bytes())
    headings = ["observer", "scene", "condition_A", "condition_B", "is_A_selected"]
    columns = dict(
        zip(["participant", "block", "item_a", "item_b", "choice"], headings, strict=True)
    )
    checked = sound(tmp_path, responses={"columns": columns, "choice_values": {1: "a", 0: "b"}})
    assert checked.answers.to_numpy().tolist() == pd.read_csv(source)[headings].to_numpy().tolist()


def test_rankings_are_broken_into_marked_pairs(tmp_path):
    rng = np.random.default_rng(0)
    ranks = rng.integers(1, 9, (6, 2, 5))
    rows = [(p, lab.ITEMS[i], ranks[p, t, i]) for p, t, i in np.ndindex(ranks.shape)]
    put(tmp_path, "responses/a.csv", pd.DataFrame(rows, columns=["participant", "item", "rank"]))
    put(tmp_path, "responses/b.csv", "item,rank\na,1\nb,2\nc,\na,2\nb,1\nc,3\n")
    table = collect_preferences(sound(tmp_path))[0].table
    expected = [
        (1 + np.sign(own[j] - own[i])) / 2
        for own in ranks.reshape(-1, 5)
        for i, j in combinations(range(5), 2)
    ]
    assert table["p_a"].tolist() == [*expected, 1, 0, 1, 1]
    sizes = table.groupby("ranking").agg(n=("weight", "size"), weight=("weight", "mean"))
    assert sorted(sizes.to_numpy().tolist()) == [[1, 1], [3, 0.75], *[[10, 0.5]] * 12]
    assert not table["sided"].any()


def test_no_pair_of_a_ranking_is_predicted_from_the_others():
    ranks = np.random.default_rng(0).random((8, 5)).argsort()
    rows = [(who, lab.ITEMS[item], ranks[who, item]) for who, item in np.ndindex(ranks.shape)]
    group = robopref.analyse_group(pd.DataFrame(rows, columns=["participant", "item", "rank"]))
    assert (group.population["verdict"].item(), len(group.validation)) == ("untested", 0)


def test_the_weight_of_a_ranked_pair_is_its_share_of_the_variance():
    wins_in_rankings = np.random.default_rng(0).random((40_000, 7)).argsort()[:, 0]
    assert ranking_weight(7) == pytest.approx(6 / 4 / wins_in_rankings.var(), rel=0.02)


@pytest.mark.parametrize(
    ("rows", "words"),
    [("a,1 b,2 c,1 d,2", "ties or several rankings"), ("a,1 b,2 a,1 d,2", "'a' more than once")],
)
def test_rankings_that_run_together(tmp_path, rows, words):
    rows = [f"1,{row},{n // 2}" for n, row in enumerate(rows.split())]
    put(tmp_path, "responses/a.csv", "\n".join(["participant,item,rank,x", *rows]))
    assert words in stages.problems(tmp_path)
    put(tmp_path, "responses/a.csv", "\n".join(["participant,item,rank,trial", *rows]))
    assert len(sound(tmp_path).answers) == 2


def test_adaptive_pairs_are_marked(tmp_path):
    frame = pd.read_csv(io.StringIO(PLAIN)).assign(adaptive=[0, 1, 0], response_time_s=1.5)
    put(tmp_path, "responses/a.csv", frame)
    assert collect_preferences(sound(tmp_path))[0].table["adaptive"].tolist() == [
        False,
        True,
        False,
    ]


@pytest.mark.parametrize("missing", ["", "-99", "n/a", "{{%PROLIFIC_PID%}}", "${e://Field/ID}"])
def test_rows_without_an_id_are_named_and_are_nobody(tmp_path, missing):
    put(tmp_path, "responses/a.csv", f"{PLAIN}{missing},x,y,y\n")
    put(tmp_path, "responses/b.csv", f"ID,Q1,Q2\n{missing},1,1\n3,1,\n{missing},2,2\n")
    checked = stages.checked(tmp_path, survey={"participant": "ID", **SURVEY})
    assert list(checked.found) == ["1", "2", "3"]
    assert all(place in check_text(checked) for place in ("a.csv, line 5", "b.csv, lines 2, 4"))
    assert "No problems" not in check_text(checked)
    stop_if_unusable(checked)


@pytest.mark.parametrize("ids", [["Ann Lee", "Zoë van der Berg"], ["p1", "Ann <ann@example.org>"]])
@pytest.mark.parametrize(
    ("name", "headings", "cells"),
    [
        ("responses/b.csv", "winner,loser", "x,y"),
        ("questionnaires/b.csv", "trust", "50"),
        ("participants.csv", "exclude", "ill"),
        ("stimuli/blocks.csv", "item,role", "x,target"),
    ],
)
def test_no_table_may_have_names_for_ids(tmp_path, name, headings, cells, ids):
    put(tmp_path, "responses/a.csv", PLAIN)
    put(tmp_path, name, "\n".join([f"participant,{headings}", *(f"{who},{cells}" for who in ids)]))
    checked = stages.checked(tmp_path)
    assert "holds personal details" in checked.findings.blockers[0]
    assert "Ann" not in check_text(checked)


@pytest.mark.parametrize(
    ("question", "refused"), [("Your first name?", True), ("Your code, not your name?", False)]
)
def test_an_id_whose_question_asks_for_a_name(tmp_path, question, refused):
    put(tmp_path, "responses/a.csv", f'ResponseId,Q1,Q2,Q3\nID,A,B,"{question}"\nR_1,1,1,ann\n')
    assert bool(stages.problems(tmp_path, survey={"participant": "Q3", **SURVEY})) == refused
    assert list(sound(tmp_path, survey=SURVEY).found) == ["respondent-1"]


def test_which_rows_of_qualtrics_are_real(tmp_path):
    real = ["0", "IP Address", "4", "Imported", "16", "Offline", "32", "48"]
    unreal = ["1", "2", "8", "12", "17", "40", "256", "Survey Test", "EX Spam", "Synthetic"]
    rows = [f"{status},P{n},1,NA,{n}" for n, status in enumerate(real + unreal)]
    put(tmp_path, "responses/a.csv", "\n".join(["Status,ResponseId,Q1,Q2,Status", *rows]))
    checked = sound(tmp_path, survey={"participant": "ResponseId", **SURVEY})
    assert list(checked.found) == [f"P{n}" for n in range(len(real))]


@pytest.mark.parametrize("key", ["ResponseId", "Timestamp"])
def test_exports_that_overlap_or_split_a_survey(tmp_path, key):
    put(tmp_path, "responses/a.csv", f"{key},Q1\n1:00,1\n2:00,2\n")
    put(tmp_path, "responses/b.csv", f"{key},Q1,Q2,More\n3:00,1,1,u\n2:00,2,2,v\n1:00,1,,w\n")
    put(tmp_path, "questionnaires/c.csv", f"{key},trust\n2:00,20\n1:00,10\n")
    checked = sound(tmp_path, survey={"questionnaire": ["trust"], **SURVEY})
    assert checked.answers["participant"].value_counts().sort_index().tolist() == [1, 2, 2]
    assert trust_scores(checked.ratings)["participant"].tolist() == ["respondent-2", "respondent-1"]


def test_parts_of_a_survey_that_nothing_links(tmp_path):
    put(tmp_path, "responses/a.csv", "code,Q1,Q2\n7,1,1\n")
    put(tmp_path, "questionnaires/b.csv", "code,trust\n7,20\n")
    survey = {"questionnaire": ["trust"], **SURVEY}
    assert "survey.participant" in stages.problems(tmp_path, survey=survey)
    assert list(sound(tmp_path, survey={"participant": "code", **survey}).found) == ["7"]


def test_one_bad_row_of_a_survey_stops_nobody_else(tmp_path):
    rows = ["a,1,1", "a,2,2", "b,1,1", "b,1,1", "c,9,1", "d,9,1", "e,1,1,x", "f,1,1", "g,2,1"]
    put(tmp_path, "responses/a.csv", "\n".join(["ID,Q1,Q2", *rows]))
    checked = stages.checked(tmp_path, survey={"participant": "ID", **SURVEY})
    assert sorted(checked.findings.failures) == ["a", "c", "d"]
    assert all(place in check_text(checked) for place in ("lines 2, 3", "line 8: has more cells"))
    people = collect_preferences(checked)[0].table["participant"]
    assert people.tolist() == list("bbffgg")


def test_headings_that_are_nearly_or_wholly_alike(tmp_path):
    put(tmp_path, "responses/a.csv", "Q1_1,Which?,Which?\n1,1,2\n")
    pair = SURVEY["pairs"]["Q1"]
    assert "'Which? (2)'" in stages.problems(tmp_path, survey={"pairs": {"Which?": pair}})
    pairs = {"Which? (1)": pair, "Which? (2)": pair}
    assert sound(tmp_path, survey={"pairs": pairs}).answers["p_a"].tolist() == [1, 0]
    assert "no column 'Q11'" in stages.problems(tmp_path, survey={"pairs": {"Q11": pair, **pairs}})


def test_a_rank_order_question(tmp_path):
    put(tmp_path, "responses/a.csv", "Q5_1,Q5_2,Q5_3\n3,1,2\n")
    checked = sound(tmp_path, survey={"ranking": {"Q5_1": "x", "Q5_2": "y", "Q5_3": "z"}})
    assert [row[1:] for row in wins(checked.answers)] == [("y", "x"), ("y", "z"), ("z", "x")]


def test_a_file_joined_to_itself(tmp_path):
    put(tmp_path, "responses/a.csv", PLAIN * 2)
    assert wins(sound(tmp_path).answers) == sorted(WINS)
    put(tmp_path, "responses/a.csv", PLAIN + PLAIN.partition("\n")[2])
    assert "line 5: from here on it repeats" in check_text(stages.checked(tmp_path))


def test_a_misspelt_item(tmp_path):
    rows = [f"{who},herding,line" for who in range(4)] + ["4,hearding,line", "5,square,line"]
    put(tmp_path, "responses/a.csv", "\n".join(["participant,winner,loser", *rows]))
    (doubt,) = stages.checked(tmp_path).findings.doubts
    assert "line 6: the item 'hearding' hardly occurs. Did you mean 'herding'?" in doubt
    put(tmp_path, "stimuli/blocks.csv", "item,role\nhearding,candidate\n")
    sound(tmp_path)


SEVEN = {"scale": [1, 7], "reverse": []}


@pytest.mark.parametrize(
    ("table", "settings", "words", "cure"),
    [
        (
            "Age (years),gender,q1,q2\n1,22,1,7,7\n2,61,2,4,4\nMean,41,,5,5\nSD,9,,1,1",
            SEVEN,
            "",
            {},
        ),
        ("safe,Trust\n1,7,7\n2,3,5", SEVEN, "", {}),
        (
            "Trust,errs\n1,7,1\n2,4,4",
            SEVEN | {"items": ["Trust", "errs"], "reverse": ["errs"]},
            "",
            {},
        ),
        ("q1,q2,trust\n1,1,1,100\n2,1,1,50", SEVEN, "", {}),
        ("q1,q2\n1,Strongly agree,7 - Fully\n2,Somewhat agree,somewhat disagree", SEVEN, "", {}),
        ("q1,q2,robots\n1,7,7,1\n2,4,4,2", SEVEN, "questionnaire.items", {"items": ["q1", "q2"]}),
        ("q\n1,Ja\n2,Teils", SEVEN, "questionnaire.values", {"values": {"Ja": 7, "Teils": 4}}),
    ],
)
def test_which_columns_are_trust(tmp_path, table, settings, words, cure):
    put(tmp_path, "questionnaires/a.csv", f"participant,{table}")
    assert words in stages.problems(tmp_path, questionnaire=settings)
    ratings = sound(tmp_path, questionnaire=settings | cure).ratings
    assert trust_scores(ratings)["trust"].tolist() == pytest.approx([100, 50])


def test_percentages_in_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (["participant", "trust"], [1, 0.9], [2, 1]):
        book.active.append(row)
    book.active["B2"].number_format, book.active["B3"].number_format = "0.0%", "0%"
    book.save(put(tmp_path, "questionnaires/a.xlsx", ""))
    assert trust_scores(sound(tmp_path).ratings)["trust"].tolist() == [90, 100]


def test_the_lab_excludes_people_in_participants_csv(tmp_path):
    put(tmp_path, "responses/a.csv", PLAIN + "007,x,w,oops\n")
    put(tmp_path, "participants.tsv", "participant_id\tage\nsub-1\t30\n")
    listed = "participant,exclude,name\n1,no,Ann Lee\n2,withdrew,Bo Li\n{},x,Cy Young\n"
    put(tmp_path, "participants.csv", listed.format("7"))
    assert "'7' has no data, but '007' has" in stages.problems(tmp_path)
    put(tmp_path, "participants.csv", listed.format("007"))
    preferences, tables = collect_preferences(checked := sound(tmp_path))
    assert tables["participants"]["status"].tolist() == ["included", "excluded", "excluded"]
    assert tables["participants"]["reason"][1] == "participants.csv: withdrew"
    assert {*preferences.table["participant"], *tables["respondents"]["participant"]} == {"1"}
    assert "Ann" not in repr(vars(checked))


def test_the_run_stops_if_everyone_fails_but_not_if_there_is_nobody(tmp_path):
    put(tmp_path, "stimuli/features.csv", "item,u\nx,1\ny,2\n")
    stop_if_unusable(stages.checked(tmp_path))
    put(tmp_path, "responses/a.csv", "participant,item_a,item_b,choice\n1,x,y,q\n")
    with pytest.raises(InputError, match="no participant whose data can be used"):
        stop_if_unusable(stages.checked(tmp_path))


def test_the_check_stays_short_and_names_an_unused_condition(tmp_path):
    for who in range(30):
        frame = lab.answers([f"p{who}"], seed=who).assign(criterion=["safe", "fast", "fast"] * 5)
        put(tmp_path, f"responses/{who}.csv", frame)
    text = check_text(sound(tmp_path))
    assert len(text.splitlines()) < 30
    assert all(
        words in text for words in ("6 items: a, b", "Not used: criterion", "compare.within")
    )


def test_the_check_of_a_survey_loads_no_library_for_eeg_or_video(tmp_path):
    put(tmp_path, "responses/a.csv", PLAIN)
    program = f"""
import sys
from robopref.runner.locate import locate
from robopref.study.check.study import check_study
from robopref.study.inventory import take_inventory
study = locate({{"study": {str(tmp_path)!r}}})
assert check_study(take_inventory(study.local, study.settings), study.settings, None).found
assert not {{"mne", "av", "sklearn"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", program], cwd=lab.ROOT / "workflow", check=True)
