"""The page as a reader meets it. `browser.opened` also fails on any error or request."""

import time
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
    shown.fill("#choose-person", who)
    shown.press("#choose-person", "Enter")


def until(shown, expression, expected):
    """The page answers a change of its address a moment later."""
    deadline = time.monotonic() + 10
    while (found := shown.evaluate(expression)) != expected and time.monotonic() < deadline:
        time.sleep(0.02)
    assert found == expected, shown.evaluate("location.hash")


VISIBLE = "[...document.querySelectorAll('{}')].filter(part => part.checkVisibility())"
DRAWN = "document.querySelector('#viewer .who')?.textContent.split(' · ')[0] ?? null"
GALLERY_BLOCKS = (
    f"[...new Set({VISIBLE.format('[data-of=block]:not(.clips) figure')}"
    ".map(figure => JSON.parse(figure.dataset.names)[0]))]"
)
TABLE_BLOCKS = (
    f"[...new Set({VISIBLE.format('[data-by-block] tbody tr')}.map(row => row.dataset.block))]"
)


@pytest.mark.xdist_group("page")
@pytest.mark.parametrize("opened", [browser.opened, browser.in_firefox])
def test_one_choice_drives_the_page_and_survives_leaving_it(page, opened, tmp_path):
    elsewhere = lab.put(tmp_path, "elsewhere.html", "<p>Elsewhere</p>")
    with opened(page, elsewhere=elsewhere, viewport={"width": 390, "height": 800}) as shown:
        until(shown, GALLERY_BLOCKS, BLOCKS[:1])
        shown.click("[aria-label='Next block']")
        shown.click("[aria-label='Next block']")
        until(shown, GALLERY_BLOCKS, BLOCKS[1:])
        until(shown, TABLE_BLOCKS, BLOCKS[1:])
        for who in (PEOPLE[0], PEOPLE[3]):
            pick(shown, who)
            until(shown, DRAWN, who)
        shown.click("nav a[data-at=methods]")
        until(shown, "document.querySelector('nav').getBoundingClientRect().top", 0)
        assert 0 < shown.evaluate("methods.getBoundingClientRect().top") < 200

        shown.goto(elsewhere.as_uri())
        shown.go_back()
        until(shown, DRAWN, PEOPLE[3])
        until(shown, "document.getElementById('choose-person').value", PEOPLE[3])
        until(shown, GALLERY_BLOCKS, BLOCKS[1:])
        name, saved = browser.saved(shown, "#viewer-save")
        assert name == "person-張_李-a_b.svg"
        words = "".join(ElementTree.fromstring(saved).itertext())
        assert all(said in words for said in (PEOPLE[3], BLOCKS[1], "SIMULATED DATA"))
        shown.go_back()
        shown.go_back()
        until(shown, DRAWN, PEOPLE[0])

        pick(shown, "nobody")
        until(shown, DRAWN, None)
        assert shown.evaluate("document.getElementById('viewer-save').disabled")
        assert "no participant called “nobody”" in shown.evaluate("viewer.innerText")

        # On a phone, only a figure's own frame scrolls sideways, and its text keeps its size.
        assert shown.evaluate("document.documentElement.scrollWidth") <= 390
        assert min(shown.evaluate(f"{VISIBLE.format('img')}.map(image => image.width)")) >= 960


@pytest.mark.xdist_group("page")
def test_print_has_the_chosen_figures_and_no_bare_heading(page):
    with browser.opened(page) as shown:
        shown.click("#select-methods")
        assert "Bradley-Terry" in shown.evaluate("getSelection().toString()")
        shown.select_option("#choose-block", BLOCKS[1])
        shown.emulate_media(media="print")
        until(shown, GALLERY_BLOCKS, BLOCKS[1:])
        assert shown.locator("summary:visible").count() == shown.locator("table:visible").count()
        assert not shown.locator("nav:visible, button:visible, input:visible").count()
        shown.emulate_media(media="screen")
        shown.get_by_label("Show all").first.check()
        until(shown, GALLERY_BLOCKS, BLOCKS)


@pytest.mark.xdist_group("page")
def test_the_viewer_draws_each_persons_own_polytope(page):
    people = table(page.parent, "tables/group/people.tsv").query("block == @BLOCKS[1]")
    assert {"inconsistent", "bounded"} <= set(people["region"])
    with browser.opened(page) as shown:
        shown.select_option("#choose-block", BLOCKS[1])
        for row in people.itertuples():
            pick(shown, row.participant)
            until(shown, DRAWN, row.participant)
            facts = shown.text_content("#viewer svg")
            assert f"distinctiveness: {row.distinctiveness:.2f}" in facts
            inside, area = shown.evaluate("""() => {
                const [region, cross] = [".region", ".centre"].map(s => document.querySelector(s));
                const [at, box] = [cross.getBBox(), region.getBBox()];
                const centre = new DOMPoint(at.x + at.width / 2, at.y + at.height / 2);
                return [region.isPointInFill(centre), box.width * box.height];
            }""")
            assert area < 0.1 if row.region == "inconsistent" else inside


@pytest.mark.xdist_group("page")
def test_names_stay_text_and_the_winner_plays(page):
    ranks = table(page.parent, "tables/ranking/ranks.tsv").query("ranker == 'bayes' and rank == 1")
    with browser.opened(page) as shown:
        assert set(PEOPLE) <= set(shown.locator("#choose-people option").all_text_contents())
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
        assert shown.locator("*").count() < 5000
        pick(shown, "9999")
        until(shown, DRAWN, "p009999")
