"""The page as a reader meets it. `browser.opened` also fails on any error or request."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import browser
import lab
from group_cohorts import simulate
from reports import put_answers, report
from stages import table

ITEMS = ["</script><script>alert(1)</script>", "=1+1", "$x^$ {{7*7}}", "<!--", "'\"><b id=x>"]
PEOPLE = ["<img src=x onerror=alert(1)>", "../../up", "__proto__", "張 & 李"]
BLOCKS = ["</select><i id=x>", "a/b"]


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """Two blocks of twelve people, with hostile names throughout, and a clip for each item."""
    study, out = tmp_path_factory.mktemp("study"), tmp_path_factory.mktemp("out")
    cohort = simulate(0, 12, flipped=0.05)
    names = dict(zip(cohort.items, ITEMS, strict=True))
    names |= {f"p{number:06}": name for number, name in enumerate(PEOPLE)}
    put_answers(study, pd.concat(cohort.table().assign(block=b) for b in BLOCKS).replace(names))
    lab.put(study, "stimuli/features.csv", pd.DataFrame(cohort.space).assign(item=ITEMS))
    lab.put_video(out, "clip.mp4")
    movies = dict.fromkeys(ITEMS, (out / "clip.mp4").read_bytes())
    return report(study, out, movies, processes=2, simulated=True)


def pick(shown, who):
    shown.fill("#viewer-find", who)
    assert shown.locator("#viewer .who").text_content().startswith(f"{who} ·")


@pytest.mark.xdist_group("page")
def test_pickers_step_wrap_and_show_all(page):
    with browser.opened(page) as shown:
        gallery = shown.locator("#preferences [data-of=block]")
        visible = gallery.locator("figure:visible img")
        assert gallery.locator("option").all_text_contents() == BLOCKS
        for button, block in (("Next", 1), ("Next", 0), ("Previous", 1)):
            gallery.get_by_label(f"{button} block").click()
            assert visible.get_attribute("alt").startswith(BLOCKS[block])
        gallery.get_by_label("show all").check()
        assert visible.count() == 2
        gallery.locator("select").select_option(index=0)
        assert visible.get_attribute("alt").startswith(BLOCKS[0])
        shown.click("#select-methods")
        assert "Bradley-Terry" in shown.evaluate("getSelection().toString()")

        shown.emulate_media(media="print")
        assert visible.count() == 2
        assert not shown.locator(".controls:visible").count()


@pytest.mark.xdist_group("page")
def test_the_viewer_draws_each_persons_own_polytope(page):
    people = table(page.parent, "tables/group/people.tsv").query("block == @BLOCKS[1]")
    assert {"inconsistent", "bounded"} <= set(people["region"])
    with browser.opened(page) as shown:
        shown.select_option("#viewer-block", index=1)
        for row in people.itertuples():
            pick(shown, row.participant)
            assert f"distinctiveness: {row.distinctiveness:.2f}" in shown.text_content(
                "#viewer svg"
            )
            inside, area = shown.evaluate("""() => {
                const [region, cross] = [".region", ".centre"].map(s => document.querySelector(s));
                const [at, box] = [cross.getBBox(), region.getBBox()];
                const centre = new DOMPoint(at.x + at.width / 2, at.y + at.height / 2);
                return [region.isPointInFill(centre), box.width * box.height];
            }""")
            assert area < 0.1 if row.region == "inconsistent" else inside
        with shown.expect_download() as download:
            shown.click("#viewer-save")
        saved = "".join(ElementTree.parse(download.value.path()).getroot().itertext())
        assert all(words in saved for words in (row.participant, "SIMULATED DATA"))
        shown.fill("#viewer-find", "nobody")
        shown.get_by_label("Next person").click()
        assert shown.inner_text("#viewer-count") == "0 of 12 listed"


@pytest.mark.xdist_group("page")
def test_names_stay_text_and_the_winner_plays(page):
    ranks = table(page.parent, "tables/ranking/ranks.tsv").query("ranker == 'bayes' and rank == 1")
    with browser.opened(page) as shown:
        assert set(PEOPLE) <= set(shown.locator("#viewer-person option").all_text_contents())
        assert set(shown.locator("#viewer svg title").all_text_contents()) == set(ITEMS)
        assert not shown.locator("#x, img[onerror]").count()
        assert shown.locator("script").count() == 2

        winner = shown.locator("video").first
        assert winner.get_attribute("aria-label") == ranks["item"].mode()[0].replace("'=", "=")
        played = (
            "v => new Promise(done => { v.ontimeupdate = () => done(v.videoWidth); v.play(); })"
        )
        assert winner.evaluate(played) == 64
    assert all(path.parent.name == "figures" for path in page.parent.rglob("*.svg"))


@pytest.mark.xdist_group("page")
def test_without_scripts_every_figure_shows_and_no_control(page):
    with browser.opened(page, java_script_enabled=False) as shown:
        assert shown.locator("img:visible").count() == len(list(page.parent.glob("figures/*.svg")))
        assert not shown.locator("select:visible, button:visible, #viewer:visible").count()


def test_ten_thousand_respondents(tmp_path):
    put_answers(tmp_path / "study", (cohort := simulate(0, 10_000, flipped=0.05)).table())
    features = pd.DataFrame(np.round(cohort.space, 4)).assign(item=cohort.items)
    lab.put(tmp_path / "study", "stimuli/features.csv", features)
    page = report(tmp_path / "study", tmp_path / "out")
    assert page.stat().st_size < 5e6
    with browser.opened(page) as shown:
        assert shown.inner_text("#viewer-count") == "500 of 10,000 listed"
        assert shown.locator("*").count() < 5000
        pick(shown, "p009999")
