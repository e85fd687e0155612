"""What the report says and draws, and how it treats the users' folder of figures."""

import hashlib
import json
import re

import numpy as np
import pandas as pd
import pytest

import lab
import stages
from group_cohorts import simulate
from lab import put
from reports import put_answers, report
from robopref.core.tables import cohort, decoding
from robopref.eeg import signal_quality
from robopref.io import store
from robopref.report import folder, style
from robopref.report.group import viewer
from robopref.report.people.sheet import sheet_figures
from robopref.report.provenance.rule_graph import rule_figures
from robopref.report.ranking import clips
from robopref.report.results import Results
from robopref.study.check import checksums
from robopref.study.files import File
from stages import table


def words(page, start="<main>", end="</main>"):
    """The text between two pieces of markup."""
    part = page.read_text().split(start)[1].split(end)[0]
    return " ".join(re.sub("<[^>]*>", " ", part).split())


def figures(page):
    return {path.stem for path in page.parent.glob("figures/*.svg")}


SMALL = simulate(0, 6).table()


@pytest.mark.parametrize(
    ("answers", "drawn", "said"),
    [
        (
            SMALL.drop(columns="participant"),
            {"preferences-all", "slabs-all"},
            "names no participants",
        ),
        (SMALL.head(1), {"preferences-all"}, "Too few took part"),
        (SMALL.assign(p_a=0.5), {"preferences-all"}, "There is no favourite"),
        (SMALL.head(2).assign(participant=["01", "1"]), set(), "01 is left out until"),
    ],
    ids=["anonymous", "one answer", "only ties", "nobody included"],
)
def test_thin_studies_show_what_they_can(tmp_path, answers, drawn, said):
    put_answers(tmp_path / "study", answers)
    page = report(tmp_path / "study", tmp_path / "out")
    assert figures(page) == drawn | {"rules"}
    assert said in words(page)
    assert "Decoding Not run. Add recordings in eeg/." in words(page)
    assert not re.search(r"\b(nan|inf|None)\b", words(page))
    assert not any("SIMULATED" in p.read_text() for p in page.parent.glob("figures/*.svg"))


def test_the_opening_stays_short_and_the_methods_follow_the_settings(tmp_path, monkeypatch):
    monkeypatch.setattr(style, "MOST_BLOCKS", 1)
    cohort = simulate(0, 4, 4)
    put_answers(tmp_path / "study", pd.concat(cohort.table().assign(block=n) for n in range(17)))
    features = pd.DataFrame(cohort.space).assign(item=cohort.items)
    put(tmp_path / "study", "stimuli/features.csv", features)
    page = report(tmp_path / "study", tmp_path / "out", seed=7, ranking={"borrow": False})
    opening = words(page, 'id="findings">', "</dl>")
    assert len(opening.split()) < 300
    assert "no clear preference in any of the 16 other blocks" in opening
    assert "largest 1 of 17 blocks" in words(page)
    methods = words(page, '<section id="methods">', "</section>")
    assert all(said in methods for said in ("seed 7", "17 blocks", "did not draw", "2203.14437"))
    assert not re.search("EEG|VGG|Trust was|Haufe|regret", methods)


def test_paths_take_their_ranks_and_the_mean_lies_in_every_slab(tmp_path):
    study, bulges = tmp_path / "study", dict(zip("abcd", (0.0, 0.1, 0.25, 0.3), strict=True))
    for item, bulge in bulges.items():
        put(study, f"stimuli/trajectories/{item}.csv", lab.straight_path(bulge))
    pairs = [(who, b, a, b) for who in "pqr" for a in bulges for b in bulges if a < b]
    put(study, "responses/a.csv", pd.DataFrame(pairs, columns=lab.answers().columns))
    out = report(study, tmp_path / "out").parent
    paths = table(out, "figures/paths-all.tsv").groupby("rank")
    assert paths["item"].first().tolist() == list("dcba")
    assert paths["y"].max().tolist() == pytest.approx([0.3, 0.25, 0.1, 0], abs=0.005)

    put_answers(tmp_path / "survey", simulate(0, 60).table())
    out = report(tmp_path / "survey", tmp_path / "out2").parent
    slabs = table(out, "figures/slabs-all.tsv").query("panel == 'slabs'")
    room = np.fmin(slabs["mean"] - slabs["low"], slabs["high"] - slabs["mean"])
    assert room.min() == pytest.approx(0, abs=1e-4)  # α is the least that holds it


def test_a_full_page_keeps_the_most_distinctive_and_says_which_clip_is_missing(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(viewer, "MOST_BYTES", 2000)
    monkeypatch.setattr(clips, "MOST_BYTES", 5)
    put_answers(tmp_path / "study", (cohort := simulate(0, 20)).table())
    page = report(tmp_path / "study", tmp_path / "out", dict.fromkeys(cohort.items, b"too long"))
    (block,) = json.loads(words(page, 'id="data">', "</script>"))["viewer"]
    people = table(page.parent, "tables/group/people.tsv").set_index("participant")
    assert 5 < len(block["participant"]) < 20
    left_out = people.drop(block["participant"])["distinctiveness"]
    assert left_out.max() <= people.loc[block["participant"], "distinctiveness"].min()
    assert "<video" not in page.read_text()
    assert "no room for it" in words(page)


def test_an_excluded_participant_has_a_spectrum_and_their_worst_channel_is_named(tmp_path):
    data = (raw := lab.oddball()).get_data()
    data[lab.CHANNELS.index("O1")] += 80e-6 * np.sin(2 * np.pi * 12 * raw.times)
    data[lab.CHANNELS.index("C3")] = 0
    lab.record(tmp_path, "eeg/01.fif", lab.with_data(raw, data))
    chosen = lab.CODES | {"artifacts": {"max_bad_fraction": 0.3}}
    settings, tables = stages.found(tmp_path, **chosen)[1], stages.decode(tmp_path, **chosen)
    spectrum = tables["spectra"].set_index("hz")["highest"]
    assert spectrum.idxmax() == 12
    assert spectrum.loc[10:14].sum() == pytest.approx(80**2 / 2, rel=0.05)  # bins are 1 Hz wide
    assert spectrum.index.max() < signal_quality.HIGHEST_HZ

    read = {schema.name: tables[schema.key] for schema in cohort.TABLES + decoding.TABLES}
    (sheet,) = sheet_figures(Results(read), "01", settings["artifacts"])
    assert sheet.choice == "01"
    assert all(said in sheet.svg(False).decode() for said in (">O1<", "C3 (flat)", "40 statements"))


def test_only_new_and_changed_files_are_hashed(tmp_path, monkeypatch):
    def hashed(*names):
        read.clear()
        with store.disk_cache(tmp_path / "memory") as cached:
            found = checksums.checksums([File(n, str(tmp_path / n)) for n in names], cached)
        return dict(zip(found["file"], found["sha256"], strict=True))

    read, real = [], checksums._read
    monkeypatch.setattr(checksums, "_read", lambda file: read.append(file.name) or real(file))
    for name in "abc":
        put(tmp_path, name, name)
    hashed("a", "b")
    put(tmp_path, "b", "changed")
    assert hashed("a", "b", "c", "gone")["b"] == hashlib.sha256(b"changed").hexdigest()
    assert read == ["b", "c", "gone"]


def test_the_rule_graph_leaves_out_only_what_is_implied():
    after = {"d": ["a", "b", "c"], "b": ["a"], "c": [], "a": []}
    (picture,) = rule_figures([{"rule": r, "after": own, "jobs": 1} for r, own in after.items()])
    (axes,) = picture.figure.axes
    depth = {text.get_text(): text.get_position()[1] for text in axes.texts}
    assert depth["a"] == depth["c"] < depth["b"] < depth["d"]
    assert len(axes.patches) == 3  # no arrow from a to d


class Folder:
    def __init__(self, root):
        self.root, self.path = root, root / "figures"

    def publish(self, **contents):
        drawn = {
            name: dict.fromkeys([".svg", ".tsv"], text.encode()) for name, text in contents.items()
        }
        return folder.publish(drawn, self.path / ".record")

    def files(self):
        return {path.name: path.read_text() for path in self.path.glob("[!.]*") if path.is_file()}


def test_stale_figures_go_and_users_files_stay(tmp_path):
    figures = Folder(tmp_path)
    figures.publish(kept="1", withdrawn="1", edited="1", edited_and_stale="1")
    mine = dict.fromkeys(["edited.svg", "edited_and_stale.tsv", "New.tsv", "poster.svg"], "mine")
    for name, content in mine.items():
        put(figures.path, name, content)
    put(figures.path, "kept/notes.txt", "mine")
    for content in "23":
        names = figures.publish(kept=content, edited=content, new=content)
        assert names == {"kept": "kept", "edited": "edited.2", "new": "new.2"}
        ours = {f"{name}{end}": content for name in names.values() for end in (".svg", ".tsv")}
        assert figures.files() == mine | ours | {"edited.tsv": "1", "edited_and_stale.svg": "1"}
    assert "withdrawn" not in (figures.path / ".record").read_text()
    assert (figures.path / "kept/notes.txt").exists()

    (figures.path / "edited.svg").unlink()  # its table then has no reason to stay
    assert figures.publish(edited="4") == {"edited": "edited"}
    assert figures.files()["edited.tsv"] == "4"


def test_a_run_that_is_killed_while_copying_leaves_nothing_behind(tmp_path, monkeypatch):
    def dying(path):
        if path.name == "withdrawn.tsv":
            put(path.parent, "withdrawn.tsv.partial", "2")
            raise KeyboardInterrupt
        return real(path)

    figures, real = Folder(tmp_path), folder.writing
    figures.publish(first="1", last="1")
    with monkeypatch.context() as patch:
        patch.setattr(folder, "writing", dying)
        with pytest.raises(KeyboardInterrupt):
            figures.publish(first="2", withdrawn="2", last="2")
    assert figures.publish(first="3", last="3") == {"first": "first", "last": "last"}
    assert figures.files() == dict.fromkeys(["first.svg", "first.tsv", "last.svg", "last.tsv"], "3")
