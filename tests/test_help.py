"""`robopref help`, and the messages that point to the manual."""

import re
import sys
from pathlib import Path

import pytest

from lab import ROOT, put
from robopref import InputError
from robopref.runner import cli
from robopref.runner.locate import locate

PAGES = {path.stem for path in (ROOT / "docs").glob("*.md")}


@pytest.fixture
def ask(monkeypatch, capsys):
    def printed(*words):
        monkeypatch.setattr(sys, "argv", ["robopref", "help", *words])
        cli.main()
        return capsys.readouterr().out

    return printed


def test_the_list_has_every_page_with_its_title(ask):
    titles = dict(line.split(maxsplit=1) for line in ask().split("\n\n")[0].splitlines())
    assert titles.keys() == PAGES
    assert titles["study-folder"] == "The study folder"


@pytest.mark.parametrize("name", ["ranking", "ranking.md", "docs/ranking.md#bayes"])
def test_a_page_is_printed_whole(ask, name):
    assert ask(name) == (ROOT / "docs/ranking.md").read_text()


def test_a_misspelt_page_gets_the_nearest(ask):
    with pytest.raises(SystemExit, match="Did you mean 'settings'"):
        ask("setings")


def test_a_message_gives_the_real_path_of_its_page(tmp_path):
    put(tmp_path, "notes.txt", "Nothing yet.")
    with pytest.raises(InputError) as refusal:
        locate({"study": str(tmp_path)})
    assert Path(re.search(r"see (/.*\.md)", str(refusal.value))[1]).is_file()


def test_every_page_that_the_workflow_names_exists():
    kinds = (".py", ".smk", ".yaml", ".md")
    text = "".join(p.read_text() for p in (ROOT / "workflow").rglob("*") if p.suffix in kinds)
    named = set(re.findall(r"(?:robopref help |manual_page\([\"'])([a-z-]+)", text))
    assert "settings" in named
    assert named <= PAGES
