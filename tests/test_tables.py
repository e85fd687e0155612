"""Tables as people save them give the clean file's result, or a named problem."""

import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import lab
import stages
from lab import put
from robopref.core.errors import InputError
from robopref.core.tables.ranking import RANKS
from robopref.group.trust import trust_scores
from robopref.io import tsv
from robopref.study import limits

CLEAN = "participant,block,item_a,item_b,p_a\n007,Ü,Café,b,0.25\nZoë,Ü,b,Café,1\nNA,Ü,Café,c,0.5\n"
ROWS = [
    ["007", "Ü", "Café", "b", 0.25],
    ["Zoë", "Ü", "b", "Café", 1],
    ["NA", "Ü", "Café", "c", 0.5],
]
SCALE = {"questionnaire": {"scale": [1, 11], "reverse": ["Q2"]}}


def answers(folder, **settings):
    checked = stages.checked(folder, **settings)
    assert not checked.findings.blockers
    assert not checked.findings.failures
    return checked.answers.to_numpy().tolist()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "My study, 2026; week 3\n\n" + CLEAN.replace("\n", ",\n,,,,\n"),
        CLEAN.replace("item_a", "Item A")
        .replace("participant", "PARTICIPANT")
        .replace("p_a", "P(A)"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("0.25", '"0,25"').replace("0.5", '"0,5"').replace("007", "sub-007"),
        CLEAN.replace("NA,", CLEAN.splitlines()[0] + "\nNA,"),
    ],
)
def test_ways_of_saving(tmp_path, saved, encoding):
    put(tmp_path, "Responses/a.CSV", saved, encoding)
    assert answers(tmp_path) == ROWS


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("data")
    for row in [["My study"], [], CLEAN.split()[0].split(","), [7, *ROWS[0][1:]], *ROWS[1:]]:
        sheet.append(row)
    sheet["A4"].number_format = "000"
    book.save(put(tmp_path, "responses/a.xlsx", ""))
    assert answers(tmp_path) == ROWS


def test_ids_are_kept_as_typed_in_the_results(tmp_path):
    ids = [
        "007",
        "p_1",
        "NA",
        "Zoë",
        "a.b",
        "1e3",
        "<script>",
        "=1+1",
        "'=2",
        "-3",
        "a; b",
        'q"t',
        "@x",
    ]
    put(tmp_path, "responses/a.csv", lab.answers(ids))
    # The apostrophe that keeps a formula text is taken off, as a spreadsheet does.
    assert set(stages.checked(tmp_path).found) == set(ids) - {"'=2"} | {"=2"}
    tsv.write(tmp_path / "t.tsv", pd.DataFrame({"participant": ids, "score": -1.5}))
    assert tsv.read(tmp_path / "t.tsv", RANKS)["participant"].tolist() == ids
    cells = [line.split("\t")[0] for line in (tmp_path / "t.tsv").read_text().splitlines()]
    assert [cell for cell in cells if cell[0] in "=+-@"] == ["-3"]


def test_choices_ties_and_blanks(tmp_path):
    put(
        tmp_path,
        "responses/a.csv",
        "item_a,item_b,choice\na,b,A\na,b,b\na,b,Tie\na,b,\na,b,n/a\nNA,b,NA\n",
    )
    assert [row[-1] for row in answers(tmp_path)] == [1, 0, 0.5, 1]
    assert {tuple(row[:2]) for row in answers(tmp_path)} == {("", "all")}


def test_every_problem_is_named_at_once_and_fails_only_its_owner(tmp_path):
    put(
        tmp_path,
        "responses/a.csv",
        "participant,item_a,item_b,choice\n"
        "1,London,Paris,Lodnon\n"
        "2,London,Paris,Paris\n3,,Paris,Paris\n",
    )
    put(
        tmp_path,
        "responses/b.csv",
        "participant,item_a,item_b,p_a\n4,London,Paris,80\n5,London,Paris,high\n",
    )
    findings = stages.checked(tmp_path).findings
    assert (sorted(findings.failures), findings.blockers) == (["1", "3", "4", "5"], [])
    assert findings.failures["1"][0].startswith(
        "responses/a.csv, line 2: the choice 'Lodnon' is neither 'London' nor 'Paris'. "
        "Did you mean 'London'?"
    )


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "is empty"),
        (bytes(range(256)) * 9, "responses/a.csv"),
        ("participant,item_1,item_b,choice\n1,a,b,a\n", "(it has item_1, item_b)"),
        ("participant,item_a,item_b,choise\n1,a,b,a\n", "Did you mean 'choise'?"),
        ("subj_nr,item_a,item_b,choice\n1,a,b,a\n", "name it in responses.columns.participant"),
        ("participant,item_a,item_b,p_a\n1,a,b,0,75\n", "line 2: has more cells"),
        ("participant,item_a,item_b,choice,Choice\n1,a,b,a,b\n", "two columns 'choice'"),
        ('participant,item_a,item_b,choice,note\n1,a,b,a,"oops\n2,a,b,b,\n', "unclosed quote"),
    ],
)
def test_an_unusable_file_stops_the_run(tmp_path, content, words):
    put(tmp_path, "responses/a.csv", content)
    assert words in stages.checked(tmp_path).findings.blockers[0]


def test_numbers_remarks_and_row_numbers_in_features(tmp_path):
    rows = "Unnamed: 0,item,mass,speed,Remarks\n"
    rows += '0,Café,"1,234.5",\N{MINUS SIGN}0.25,checked\n1,b,"2.000,5",1e-1,\n'
    put(tmp_path, "stimuli/features.csv", rows)
    features = stages.stimuli(tmp_path)[0].features
    assert features == {
        "café": {"mass": 1234.5, "speed": -0.25},
        "b": {"mass": 2000.5, "speed": 0.1},
    }


def test_an_ambiguous_number_is_not_guessed(tmp_path):
    put(tmp_path, "stimuli/features.csv", 'item,mass\na,"1,234"\nb,7\n')
    assert "line 2: '1,234' in column 'mass'" in stages.problems(tmp_path)


@pytest.mark.parametrize(
    ("rows", "length"),
    [
        ("a;0,25;1.250\nb;1,5;980", None),
        ("a;1;1.250\nb;2;980", None),
        ("a;0.25;1,250\nb;1.5;980", None),
        ("a;0.25;1.250\nb;1.5;980", 1.25),
        ("a;0,25;1,250\nb;1,5;980", 1.25),
        ("a;0,25;1.250,0\nb;1,5;980", 1250),
        ("a;0,25;1.250\nb;1,5;0.5", 1.25),
        ("a;0,25;12,5 %\nb;1,5;50%", 0.125),
    ],
)
def test_a_mark_that_may_separate_thousands(tmp_path, rows, length):
    put(tmp_path, "stimuli/features.csv", f"item;speed;length\n{rows}")
    if length is None:
        assert "column 'length' may be 1250 or 1.25" in stages.problems(tmp_path)
    else:
        assert stages.stimuli(tmp_path)[0].features["a"]["length"] == length


def test_a_long_cell_and_a_row_that_looks_like_a_header(tmp_path):
    rows = f"item_a\titem_b\tchoice\tlog\na\tb\ta\tx, item_a, item_b, choice, {'x' * 200_000}\n"
    put(tmp_path, "responses/a.tsv", rows)
    assert answers(tmp_path) == [["", "all", "a", "b", 1]]


@pytest.mark.parametrize("link", ["eeg", "responses/b.csv", "stimuli/videos"])
@pytest.mark.parametrize("mount_point", [False, True])
def test_a_link_to_a_missing_drive_stops_the_run(tmp_path, link, mount_point):
    put(study := tmp_path / "study", "responses/a.csv", CLEAN)
    (study / link).parent.mkdir(exist_ok=True)
    (study / link).symlink_to(tmp_path / "drive")
    if mount_point:
        (tmp_path / "drive").mkdir()
    with pytest.raises(InputError, match=f"{link}: is a link to .*drive"):
        stages.found(study)
    (study / link).unlink()
    assert answers(study) == ROWS


def test_lookalike_ids_are_neither_joined_nor_split(tmp_path):
    put(tmp_path, "responses/a.csv", lab.answers(["01", "ann", "10"]))
    put(tmp_path, "questionnaires/q.csv", "participant,trust\n1,50\nAnn,60\n10,70\n")
    failures = stages.checked(tmp_path).findings.failures
    assert sorted(failures) == ["01", "1", "Ann", "ann"]
    assert "'01' (responses/a.csv) and '1' (questionnaires/)" in failures["1"][0]


def test_nobody_is_counted_twice(tmp_path):
    newer = lab.answers()
    older = newer[:25].assign(choice=newer["choice"].mask(newer.index >= 20))
    for name, export in (("a-old", older), ("b-new", newer), ("b-new copy", newer)):
        put(tmp_path, f"responses/{name}.csv", export)
    assert len(answers(tmp_path)) == len(newer)
    assert len(stages.checked(tmp_path).findings.notes) == 2
    put(tmp_path, "responses/second-session.csv", lab.answers(["01"], seed=1))
    assert len(answers(tmp_path)) == len(newer) + 15
    assert "both count (participants: 01)" in stages.checked(tmp_path).findings.notes[-1]


def test_an_anonymous_export_dropped_in_twice(tmp_path):
    anonymous = lab.answers().drop(columns="participant")
    put(tmp_path, "responses/old.csv", anonymous[:30])
    put(tmp_path, "responses/new.csv", anonymous)
    assert len(answers(tmp_path)) == 45


def test_an_items_letter_case_follows_its_file(tmp_path):
    for item in ("Herding", "line"):
        lab.put_video(tmp_path, f"stimuli/videos/{item}.mp4")
    put(tmp_path, "responses/a.csv", "participant,item_a,item_b,choice\n1,herding,LINE,Line\n")
    assert not stages.problems(tmp_path)
    assert stages.checked(tmp_path).items == {"herding": "Herding", "line": "line"}


def test_an_item_without_a_video(tmp_path):
    for item in ("herding", "line"):
        lab.put_video(tmp_path, f"stimuli/videos/{item}.mp4")
    rows = "participant,item_a,item_b,choice\n1,herding,line,line\n2,hearding,line,line\n"
    put(tmp_path, "responses/a.csv", rows)
    (message,) = stages.checked(tmp_path).findings.failures["2"]
    assert "line 3: 'hearding' has no video" in message
    assert "Did you mean 'herding'?" in message
    put(tmp_path, "responses/a.csv", rows + "3,hearding,line,line\n")
    assert stages.checked(tmp_path).findings.blockers == [message]


def test_trust_is_scaled_reversed_and_counted(tmp_path):
    put(tmp_path, "questionnaires/a.csv", "participant,q1,q2,q3\n1,11,1,6\n2,,9,2\n3,,,\n")
    put(tmp_path, "questionnaires/b.csv", "participant,trust,comment\n4,37.5,fine\n")
    scores = trust_scores(stages.checked(tmp_path, **SCALE).ratings)
    np.testing.assert_allclose(
        scores.iloc[:, 1:], [[250 / 3, 3, 0], [15, 2, 1], [np.nan, 0, 3], [37.5, 1, 0]]
    )


@pytest.mark.parametrize(
    ("rows", "settings", "words"),
    [
        ("1,5,5,5", {"scale": [1, 11]}, "both questionnaire.scale and questionnaire.reverse"),
        ("1,5,5,5", {"scale": [1, 11], "reverse": ["q22"]}, "no column 'q22'. Did you mean 'q2'?"),
        (
            "1,5,5,35\n2,5,5,41",
            SCALE["questionnaire"],
            "list the rated columns in questionnaire.items",
        ),
        (
            "1,5,5,5\n2,5,55,5\n3,5,5,5",
            SCALE["questionnaire"],
            "line 3: 55 in 'q2' is not from 1 to 11",
        ),
        ("1,5,5,5\n1,5,6,5", SCALE["questionnaire"], "line 3: gives a second, different answer"),
    ],
)
def test_questionnaire_problems(tmp_path, rows, settings, words):
    put(tmp_path, "questionnaires/a.csv", f"participant,q1,q2,q9\n{rows}\n")
    assert words in stages.problems(tmp_path, questionnaire=settings)


def test_limits_are_enforced(tmp_path, monkeypatch):
    items = [f"item{number}" for number in range(limits.ITEMS + 1)]
    put(tmp_path, "responses/a.csv", pd.DataFrame({"item_a": items, "item_b": "x", "choice": "x"}))
    assert "limit of 20,000 items" in stages.problems(tmp_path)
    monkeypatch.setattr(limits, "TABLE_ROWS", 100)
    assert "limit of 100 rows" in stages.problems(tmp_path)
    with (tmp_path / "responses/a.csv").open("ab") as stream:
        stream.truncate(limits.TABLE_BYTES + 1)
    assert "limit of 300,000,000 bytes" in stages.problems(tmp_path)


def test_a_workbook_that_unpacks_too_large_is_refused(tmp_path, monkeypatch):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", " " * 1_000_000)
    put(tmp_path, "responses/a.xlsx", packed.getvalue())
    monkeypatch.setattr(limits, "TABLE_BYTES", 100_000)
    assert "bytes unpacked" in stages.problems(tmp_path)
