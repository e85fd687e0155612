"""The opening, the terminal's summary and the methods text."""

import html
import re

import pandas as pd
import pytest

from group_cohorts import simulate
from lab import put
from reports import put_answers, report
from robopref.group import verdicts
from robopref.report import exhibits, opening
from robopref.report.group.opening import on_the_map
from robopref.report.opening import Finding, as_text
from robopref.report.provenance.references import REFERENCES
from robopref.report.results import Results
from robopref.report.wording import Caution, Detail


@pytest.fixture
def page(tmp_path, monkeypatch):
    """Two blocks, of twelve and of five people, less one whom the lab leaves out."""
    monkeypatch.setattr(exhibits, "draw", lambda tasks, *_: [[] for _ in tasks])
    blocks = {"wide": simulate(0, 12).table(), "narrow": simulate(1, 5).table()}
    put_answers(tmp_path / "study", pd.concat(t.assign(block=b) for b, t in blocks.items()))
    put(tmp_path / "study", "participants.csv", "participant,exclude\np000011,fell asleep\n")
    return report(tmp_path / "study", tmp_path / "out").read_text()


def between(page, start, end):
    text = re.sub("<[^>]*>", " ", page.split(start)[1].split(end)[0])
    return " ".join(html.unescape(text).split())


def test_the_page_is_plain_and_the_methods_are_whole(page):
    said = between(page, 'id="findings">', "</dl>")
    assert "In 2 blocks, 11 people compared 5 items two at a time (160 comparisons)." in said
    assert not re.search(r"α|p [=<]|polytope|\(answers\)", said)
    assert "the paper" not in between(page, "<main>", 'id="provenance"')
    assert all(f'id="{key}"' in page for key in re.findall(r'href="#(\w+)"', page)[1:])

    methods = between(page, '<div class="prose">', '<ul class="references">')
    assert "11 of the 12 participants" in methods
    assert "excluded (fell asleep): p000011." in methods
    listed = between(page, '<ul class="references">', "</ul>")
    years = re.findall(r"\b(?:19|20)\d\d\b(?=\))", methods)
    assert sorted(set(years)) == sorted(set(re.findall(r"\((\d{4})\)", listed)))
    assert REFERENCES["Bradley and Terry, 1952"] in listed
    assert "Rivet" not in listed


def test_the_terminal_keeps_every_answer_and_cautions_before_other_notes():
    notes = [*["A note. " * 30] * 4, Caution("Beware.")]
    found = [Finding(f"Q{n}?", "", [f"Answer\x1b[2J {n}.", *notes], []) for n in range(9)]
    lines = as_text(found).splitlines()
    assert len(lines) <= opening.MOST_LINES
    assert max(map(len, lines)) <= opening.COLUMNS
    assert sum("Answer" in line for line in lines) == lines.count("  Beware.") == 9
    assert all(line.isprintable() for line in lines)


@pytest.mark.parametrize(
    ("verdict", "rho", "said"),
    [
        ("personal", (-0.7, -0.5, -0.2), "report less trust"),
        ("personal", (0.2, 0.5, 0.7), "report more trust"),
        ("personal", (-0.7, -0.4, 0.1), "no clear link"),
        ("weak", (-0.7, -0.5, -0.2), "cannot be said"),
    ],
)
def test_trust_goes_with_taste_only_on_a_confirmed_map(verdict, rho, said):
    keys = {"block": ["all"], "feedback": "answer"}
    group = dict(zip(["trust_rho_low", "trust_rho", "trust_rho_high"], rho, strict=True))
    group |= {"alpha": 1, "alpha_low": 0, "alpha_high": 2, "p_differ_adjusted": 0.01}
    tables = {
        "ranking/population": pd.DataFrame(keys | {"n": 1}),
        "group/population": pd.DataFrame(
            keys | group | {"verdict": getattr(verdicts, verdict.upper())}
        ),
    }
    (answer,) = [s for s in on_the_map(Results(tables)) if not isinstance(s, Detail)]
    assert said in answer
