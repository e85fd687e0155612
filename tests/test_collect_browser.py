"""The participant's and the experimenter's pages in Chromium, against the real command."""

import pytest
from playwright.sync_api import expect

import collecting
import lab
from collecting import answers, put_study, serving

pytestmark = pytest.mark.xdist_group("collect")
expect.set_options(timeout=30_000)
MARKUP = "</script><img src=x onerror=alert(1)> {{7*7}}"


@pytest.fixture(scope="module")
def chromium():
    with collecting.chromium() as browser:
        yield browser


@pytest.fixture
def open_page(chromium):
    """Opens a link. A script's error, a dialog or a request to anywhere else fails the test."""
    pages, troubles = [], []

    def opened(link, **options):
        pages.append(page := chromium.new_page(**options))
        for event in ("pageerror", "dialog"):
            page.on(event, lambda what: troubles.append(str(what)))
        page.on("request", lambda r: "//127.0.0.1:" in r.url or troubles.append(r.url))
        page.goto(link)
        return page

    yield opened
    for page in pages:
        page.close()
    assert not troubles


def button(page, name):
    return page.get_by_role("button", name=name)


def asked(page, count):
    """Wait until both clips of that comparison have been watched."""
    expect(page.locator("#count")).to_have_text(count)
    expect(page.locator(".card button").first).to_be_enabled()


def begin(page):
    for name in ("I agree to take part", "Continue", "I prefer clip 1", "Continue"):
        button(page, name).click()


def test_by_keyboard_and_with_the_labs_own_words(tmp_path, open_page):
    wording = {"question": "Was gefällt Ihnen besser?", "title": MARKUP}
    study = put_study(tmp_path, frames=6, consent=f"# Consent\n\n{MARKUP}", wording=wording)
    with serving(study) as server:
        page = open_page(server.links["p01"])
        expect(page.locator("main p")).to_have_text(MARKUP)
        assert page.title() == MARKUP
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(button(page, "Continue")).to_be_visible()
        page.keyboard.press("Enter")
        asked(page, "Practice")
        page.keyboard.press("ArrowLeft")
        expect(button(page, "Continue")).to_be_visible()
        # The page itself presses a key while the second clip plays, which must not count.
        page.evaluate("""addEventListener("playing", ({target}) => {
            if (target === document.querySelectorAll("video")[1]) {
                window.early = true;
                dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowLeft"}));
            }
        }, true)""")
        page.keyboard.press("Enter")
        for number, key in enumerate(("ArrowRight", "ArrowLeft", "ArrowRight"), 1):
            asked(page, f"{number} of 3")
            expect(page.locator("h1")).to_have_text(wording["question"])
            assert page.evaluate("[...document.querySelectorAll('video')].every(v => v.ended)")
            page.wait_for_timeout(200)
            page.keyboard.press(key)
        expect(page.locator("legend").first).to_be_visible()
        for key in ("Tab", "ArrowRight", "ArrowRight", "Tab", "Tab", "Enter"):
            page.keyboard.press(key)
        expect(page.locator("h1")).to_have_text("Thank you")
        assert page.evaluate("early")

        declining = open_page(server.links["p02"])
        button(declining, "I do not agree").click()
        expect(declining.locator("main")).to_contain_text("Nothing has been recorded")
        rows = open_page(server.links["Experimenter"]).locator("tbody tr")
        expect(rows).to_contain_text(["p01finished3 of 3", "p02not begun0 of 3"])
    assert answers(study)["chosen_side"].tolist() == ["right", "left", "right"]
    assert answers(study)["response_time_s"].between(0.2, 30).all()
    assert (study / "questionnaires/collected/p01.csv").read_text().endswith("p01,3,\n")
    assert not list(study.rglob("p02*"))


def test_nothing_is_lost_or_doubled_whatever_the_person_or_the_server_does(tmp_path, open_page):
    study = put_study(tmp_path, comparisons=5)
    with serving(study) as server:
        page = open_page(link := server.links["p01"])
        begin(page)
        asked(page, "1 of 5")
        button(page, "I prefer clip 1").dblclick()
        asked(page, "2 of 5")
        page.reload()
        button(page, "Continue").click()
        button(other := open_page(link), "Continue").click()
        asked(other, "2 of 5")
        button(page, "I prefer clip 2").click()
        asked(page, "3 of 5")
        button(other, "I prefer clip 1").click()
        asked(other, "3 of 5")
        other.close()
        page.goto(server.links["Experimenter"])
        page.go_back()
        button(page, "Continue").click()
        asked(page, "3 of 5")
        server.kill()
    button(page, "I prefer clip 2").click()
    expect(page.locator("#offline")).to_be_visible()
    assert len(answers(study)) == 2
    with serving(study, port=server.port):
        asked(page, "4 of 5")
        expect(page.locator("#offline")).to_be_hidden()
    assert answers(study)["chosen_side"].tolist() == ["left", "right", "right"]


def test_by_touch_on_a_phone_with_drawn_paths_a_reference_and_live_pairs(tmp_path, open_page):
    for number, name in enumerate(("goal", "a", "b", "c")):
        path = lab.straight_path(0.1 * number)
        lab.put(tmp_path, f"stimuli/trajectories/{name}.csv", path.assign(t=path["t"] / 10))
    lab.put(tmp_path, "stimuli/blocks.csv", "block,item,role,scene\nreach,goal,target,desk\n")
    lab.put(tmp_path, "stimuli/scenes/desk.yaml", {"objects": {"vase": {"position": [0.2, 0, 0]}}})
    collect = {"pairs": "live", "ties": True, "questions": {"q1": "Safe?"}}
    settings = {"collect": collect, "questionnaire": {"scale": [0, 100], "reverse": []}}
    lab.put(tmp_path, "study.yaml", settings | {"design": {"comparisons": 2}})
    size = {"width": 360, "height": 660}
    with serving(tmp_path) as server:
        page = open_page(server.links["p01"], viewport=size, has_touch=True, is_mobile=True)
        for name in ("Continue", "Continue", "I prefer clip 1"):
            page.wait_for_timeout(700)  # any sooner, and it is a double tap
            button(page, name).tap()
        expect(page.locator("main")).to_contain_text("the one more like it")
        button(page, "Continue").tap()
        asked(page, "1 of 2")
        for part in page.locator("canvas, button").all():
            expect(part).to_be_in_viewport(ratio=0.99)
        drawn = page.locator("canvas").evaluate_all("all => all.map(c => c.toDataURL())")
        assert drawn[0] != drawn[1]
        button(page, "No preference").tap()
        asked(page, "2 of 2")
        button(page, "I prefer clip 2").tap()
        page.locator("input").tap()
        button(page, "Send my answers").tap()
        expect(page.locator("h1")).to_have_text("Thank you")
    assert answers(tmp_path)[["p_a", "adaptive"]].to_numpy().tolist() == [[0.5, 1], [0, 1]]
    assert (tmp_path / "questionnaires/collected/p01.csv").read_text().endswith("p01,50\n")
