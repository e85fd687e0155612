"""The server of `robopref collect`: what it stores, what it survives, and whom it lets in."""

import json
import os
import shutil
import subprocess
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException

import av
import numpy as np
import pandas as pd
import pytest

import collecting
import lab
import stages
from collecting import ITEMS, Person, answers, put_study, serving, site
from robopref.cohort.preferences import collect_preferences
from robopref.core.errors import InputError
from robopref.design.schedule import make_schedule

FORMAT_1 = lab.ROOT / "tests" / "data" / "collected-format-1"


@pytest.fixture
def study(tmp_path):
    return put_study(tmp_path / "study")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def finish(person, better=min):
    step = person.begin()
    while step["stage"] == "comparison":
        step = person.choose(better)
    return person.reply(ratings=[7, None])


def test_a_visit_follows_the_schedule_and_leaves_a_study_that_needs_nothing_else(study):
    before = contents(study)
    assert finish(Person(site(study)))["stage"] == "finished"
    assert before.items() <= contents(study).items()
    design = {"participants": 2, "comparisons": 3, "repeats": 0}
    planned = pd.DataFrame(make_schedule({"all": ITEMS}, design, 0))[:3]
    written, shown = answers(study), ["participant", "block", "comparison", "item_a", "item_b"]
    assert written[shown].equals(planned[shown])
    assert written["choice"].tolist() == planned[["item_a", "item_b"]].min(axis=1).tolist()
    assert ((written["choice"] == written["item_a"]) == (written["chosen_side"] == "left")).all()
    assert (written["response_time_s"] == 1.5).all()

    checked = stages.checked(study)
    assert (stages.problems(study), checked.findings.notes) == ("", [])
    assert checked.answers["p_a"].tolist() == (planned["item_a"] < planned["item_b"]).tolist()
    assert checked.ratings["value"].dropna().tolist() == [7]
    assert not collect_preferences(checked)[0].table["adaptive"].any()


def test_a_reply_counts_once_and_only_for_the_step_that_was_shown(study):
    person = Person(site(study))
    reply = {"id": person.begin()["id"], "choice": "left", "seconds": 1}
    tabs = [Person(person.site) for _ in range(8)]
    steps = ThreadPoolExecutor(8).map(lambda tab: tab.post(reply), tabs)
    assert {step["number"] for step in steps} == {2}
    assert Person(site(study)).post(reply | {"choice": "right"})["number"] == 2
    assert answers(study)["chosen_side"].tolist() == ["left"]


def test_a_failed_write_keeps_the_page_where_it_is(study, monkeypatch):
    person = Person(site(study))
    person.begin()
    step = person.choose()

    def full(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr(os, "fsync", full)
        reply = {"id": step["id"], "choice": "left", "seconds": 1}
        assert person.client.post(person.link + "step", json=reply).status_code == 500
    assert (len(answers(study)), stages.problems(study)) == (1, "")
    assert person.post(reply)["number"] == 3


def test_fifty_people_at_once_lose_nothing_when_the_server_is_killed(tmp_path):
    study = put_study(tmp_path / "study", people=50, comparisons=6)
    given = {}

    def call(link, reply=None):
        body, headers = reply and json.dumps(reply).encode(), {"Content-Type": "application/json"}
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for _ in range(300):
            try:
                return json.load(direct.open(urllib.request.Request(link + "step", body, headers)))
            except (OSError, HTTPException):
                time.sleep(0.3)
        raise TimeoutError(link)

    def take_part(who, link):
        step, rng = call(link), np.random.default_rng(int(who[1:]))
        while step["stage"] != "questionnaire":
            side = ["left", "right"][rng.integers(2)]
            if step["stage"] == "comparison":
                assert given.setdefault((who, step["number"]), side) is side
            step = call(link, {"id": step["id"], "choice": side, "seconds": 1})

    with ThreadPoolExecutor(50) as crowd:
        with serving(study) as first:
            assert first.links["p01"].startswith("http://127.0.0.1:")
            visits = [crowd.submit(take_part, *named) for named in [*first.links.items()][:50]]
            while len(given) < 100 and not all(visit.done() for visit in visits):
                time.sleep(0.005)
            first.kill()
        assert not all(visit.done() for visit in visits)
        with serving(study, port=first.port) as second:
            assert second.links == first.links
            [visit.result() for visit in visits]
            other = [*collecting.COMMAND, study, "--port", "0"]
            refused = subprocess.run(other, capture_output=True, text=True, env=collecting.ENV)
            assert "is being served by another" in refused.stderr
    written = pd.concat(answers(study, f"p{n:02}") for n in range(1, 51))
    assert len(written) == 300
    assert written.set_index(["participant", "comparison"])["chosen_side"].to_dict() == given


def test_live_pairs_follow_the_answers_survive_a_restart_and_are_marked(tmp_path):
    study = put_study(tmp_path / "study", list("abcdefg"), comparisons=10, pairs="live")
    lab.put(study, "stimuli/features.csv", pd.DataFrame({"item": [*"abcdefg"], "x": range(7)}))
    for number, better in enumerate((min, max)):
        person = Person(site(study), number)
        person.begin()
        step = [person.choose(better) for _ in range(5)][-1]
        assert Person(site(study), number).step == step
        for _ in range(4):
            loaded = person.client.get(person.link + "upcoming").json
            assert set(person.choose(better)["clips"]) <= set(loaded)
        person.choose(better)
    table = collect_preferences(stages.checked(study))[0].table
    shown = table.set_index("participant")[["item_a", "item_b"]].map("abcdefg".index).mean(axis=1)
    assert shown["p01"].mean() < 2.5 < 3.5 < shown["p02"].mean()  # each near their own favourite
    assert (len(table), table["adaptive"].all()) == (20, True)


def test_live_pairs_of_undescribed_items_begin_differently_for_each_person(tmp_path):
    server = site(put_study(tmp_path / "study", people=12, pairs="live"))
    people = [Person(server, number) for number in range(12)]
    assert len({frozenset(person.sees(person.begin())) for person in people}) > 3


def test_whoever_has_begun_keeps_their_schedule(study):
    step = Person(site(study)).begin()
    put_study(study, people=3, comparisons=5)
    assert Person(site(study)).step == step
    assert Person(site(study), 2).begin()["total"] == 5
    (study / "stimuli/videos/arc.mp4").unlink()
    with pytest.raises(InputError, match="p01: has begun, and 'arc' is no longer"):
        next(iter(site(study).links)).check()


def test_format_1_goes_on_where_it_was(study):
    shutil.copytree(FORMAT_1, study, dirs_exist_ok=True)
    person = Person(site(study))
    assert person.link.endswith("/p/2f5ef16ef5543f3a2a440666caece137/")
    assert (person.step["number"], person.sees(person.step)) == (3, ["wide", "arc"])
    person.choose()
    assert len(stages.checked(study).answers) == 6
    assert [row["stage"] for row in person.overview()["people"]] == ["questionnaire", "finished"]
    lab.put(study, ".collect/p01.json", '{"format": 2}')
    assert "newer format 2" in person.overview()["warnings"][0]


def test_a_link_opens_nothing_but_its_own_page_and_the_clips(study, tmp_path):
    person = Person(site(study))
    step, get = person.begin(), person.client.get
    person.choose()
    clip = get(f"{person.link}clips/{step['clips'][0]}")
    assert clip.data == (study / f"stimuli/videos/{person.sees(step)[0]}.mp4").read_bytes()
    everything = f"{step} {clip.headers} {get(person.link).text}"
    assert not [word for word in [*ITEMS, "p02", str(study)] if word in everything]
    assert "Set-Cookie" not in get(person.link).headers

    token, elsewhere = person.link.split("/")[-2], Person(site(put_study(tmp_path / "other")))
    for address in (
        *("/", "/p/p01/", "/experimenter/", "/study.yaml", "/responses/collected/p01.csv"),
        *(f"/experimenter/{token}/overview", f"/p/{step['clips'][0]}/step", elsewhere.link),
        *(f"/p/{token}/clips/arc.mp4", f"/p/{token}/clips/..%2F..%2Fstudy.yaml"),
        *("/static/../storage.py", f"/p/0/clips/{step['clips'][0]}"),
    ):
        assert get(address).status_code == 404, address
    assert (study / ".collect/secret.json").stat().st_mode & 0o077 == 0


def test_bad_requests_change_nothing(study):
    person = Person(site(study))
    good = {"id": person.begin()["id"], "choice": "left", "seconds": 1}
    before = contents(study)
    for status, request in [
        (403, {"json": good, "headers": {"Origin": "http://localhost:9"}}),
        (403, {"json": good, "headers": {"Origin": "null"}}),
        (415, {"data": json.dumps(good), "content_type": "text/plain"}),
        (413, {"json": good | {"more": "x" * 20_000}}),
        (400, {"data": "[" * 15_000, "content_type": "application/json"}),
        (400, {"json": [good]}),
        *((400, {"json": good | {"choice": bad}}) for bad in ("tie", "arc", ["left"], None)),
        *((400, {"json": good | {"seconds": bad}}) for bad in (-1, "=1+1", float("nan"), 10**400)),
    ]:
        assert person.client.post(person.link + "step", **request).status_code == status, request
    assert contents(study) == before
    step = [person.choose() for _ in range(3)][-1]
    for ratings in ([1], [1, 8], [1, "me@example.org"], [1, 2.5], None):
        reply = {"id": step["id"], "ratings": ratings}
        assert person.client.post(person.link + "step", json=reply).status_code == 400


def test_awkward_names_come_back_as_they_were(tmp_path):
    names = ["-5 deg", "=1+1", "007", 'a,"b"', "Zoë", "left", "tie", "NA"]
    study = put_study(tmp_path / "study", names, comparisons=28)
    finish(Person(site(study)))
    assert "'=1+1" in set(answers(study)["item_a"])
    read = stages.checked(study).answers
    assert (stages.problems(study), {*read["item_a"], *read["item_b"]}) == ("", set(names))
    first = read["item_a"].str.casefold() < read["item_b"].str.casefold()
    assert read["p_a"].tolist() == first.tolist()


def test_a_name_that_other_answers_use_gets_no_link(study):
    lab.put(study, "responses/pilot.csv", "participant,item_a,item_b,choice\np01,arc,wide,arc\n")
    with serving(study) as server:
        assert set(server.links) == {"p02", "Experimenter"}


def test_clips_that_are_cut_or_that_no_browser_plays_are_converted(study):
    (study / "stimuli/videos/arc.mp4").unlink()
    lab.put_video(study, "stimuli/videos/arc.avi", 21, codec="mpeg4")
    lab.put(study, "study.yaml", {"video": {"clips": {"wide": {"crop": [0, 0, 32, 64]}}}})
    found = {}
    for (_, item), path in site(study).experiment.shown.items():
        with av.open(path) as container:
            video = container.streams.video[0]
            found[item] = video.name, video.width, round(container.duration / 1e6)
    assert (found["arc"], found["wide"]) == (("h264", 64, 2), ("h264", 32, 0))


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"collect": {"wording": {"thank": "Danke"}}}, "Did you mean 'thanks'"),
        ({"collect": {"wording": {"clip": "Film {nummer}"}}}, "It can hold {number}"),
        ({"collect": {"wording": {"statement": "1 war besser."}}}, "It can hold {better}"),
        ({"collect": {"questions": {"q1": "Safe?"}}}, "need questionnaire.scale"),
        (
            {
                "collect": {"questions": {"q1": "Safe?"}},
                "questionnaire": {"scale": [1, 5], "reverse": ["q2"]},
            },
            "'q2' is no question",
        ),
    ],
)
def test_faults_are_found_before_anyone_begins(study, settings, said):
    lab.put(study, "study.yaml", settings)
    with pytest.raises(InputError, match=said):
        site(study)
