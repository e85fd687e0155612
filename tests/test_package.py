"""The wheel and the git URL, installed outside the checkout, and the tutorials that use them."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
import yaml

import collecting
import lab
import stages
from lab import ROOT
from robopref import __version__
from robopref.runner import cli
from robopref.runner.locate import locate
from robopref.study.settings import checked

pytestmark = [pytest.mark.workflow, pytest.mark.xdist_group("package")]


def shell(folder, script, venv="lab"):
    """Run as a user would: with that environment, and none of the tests' own tools."""
    ours = str(stages.environments().parent)
    path = [str(folder / venv / "bin"), *(p for p in os.get_exec_path() if not p.startswith(ours))]
    env = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    done = subprocess.run(
        ["bash", "-ec", script],
        cwd=folder,
        env=env | {"PATH": os.pathsep.join(path)},
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    assert done.returncode == 0, done.stdout[-5000:]
    return done.stdout


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A folder with a clone of the working tree, and the wheel installed in `lab`."""
    folder = tmp_path_factory.mktemp("home")
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).splitlines():
        if (ROOT / name).exists():
            (folder / "robopref" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / "robopref" / name)
    shell(
        folder,
        """git -C robopref init -q && git -C robopref add .
        git -C robopref -c user.name=test -c user.email=test@example.org commit -qm Tree
        python3 -m venv lab
        lab/bin/pip wheel -q --no-deps --wheel-dir dist ./robopref
        lab/bin/pip install -q --no-compile dist/robopref-*.whl""",
    )
    return folder


def follow(home, tutorial):
    blocks = re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "docs" / tutorial).read_text())
    return shell(home, "".join(blocks))


def test_the_live_ranker_needs_no_extra(home):
    script = """from robopref.ranking.live import LiveRanker
ranker = LiveRanker('abc')
ranker.tell('c', 'a', 1), ranker.tell('c', 'b', 1)
print(ranker.best())"""
    assert shell(home, f'python -c "{script}"') == "c\n"


def test_the_wheel_carries_the_manual(home):
    assert f"{home}/lab/" in shell(home, "robopref help")
    assert shell(home, "robopref help settings") == (ROOT / "docs/settings.md").read_text()


def test_the_survey_tutorial(home):
    before = set(stages.environments().iterdir())
    output = follow(home, "tutorial-survey.md")
    results = home / "results" / "swarm-survey"
    assert output.splitlines()[-1] == f"Report (simulated data): {results}/report.html"
    assert f"{home}/lab/" in output  # the installed workflow ran, not the clone's
    assert set(stages.environments().iterdir()) == before
    people = stages.table(results, "group/people.tsv")
    assert people["trust"].count() == 30


def test_the_eeg_tutorial_and_its_saved_decoder(home):
    follow(home, "tutorial-eeg.md")
    worth = stages.table(home / "results/arm-study", "ranking/population.tsv")
    decoded = worth[worth["feedback"] == "statement"].sort_values("score")
    assert decoded["item"].tolist() == ["wild", "hasty", "brisk", "steady", "gentle"]

    script = """import mne
from robopref.eeg.saved import Decoder
raw = mne.io.read_raw('arm-study/eeg/p01.vhdr', verbose='error')
print(*Decoder.load('results/arm-study/decoders/p01.npz').predict(raw, range(8, 600, 10)) > 0.5)"""
    shell(home, 'pip install -q --no-compile "$(ls dist/*.whl)[decoder]"')
    said = shell(home, f'python -c "{script}"').split()[-60:]
    cells = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/library.md").read_text())
    lab.put(home, "notebook.py", "".join(cells))
    assert "ensemble" in shell(home, "python notebook.py")  # with this extra, and no other
    log = (home / "arm-study/logs/p01_trials.csv").read_text().splitlines()[1:]
    right = [str(row.endswith("space")) == word for row, word in zip(log, said, strict=True)]
    assert sum(right) >= 54


def test_the_tutorial_from_clips_up_to_the_check(home):
    """Its last step would download the video network's weights."""
    blocks = re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "docs/tutorial-collect.md").read_text())
    shell(home, "export PIP_COMPILE=0\n" + "".join(blocks[:3]))
    command = [home / "lab/bin/robopref", "collect"]
    with (
        collecting.serving(home / "swarm-study", command=command) as server,
        collecting.chromium() as browser,
    ):
        (page := browser.new_page()).goto(server.links["p01"])
        page.evaluate("addEventListener('play', ({target}) => target.playbackRate = 16, true)")
        for name in ("I agree", "Continue", "clip 1", "Continue", "clip 2"):
            page.get_by_role("button", name=name).click()
        page.get_by_text("2 of 12").wait_for()
    assert re.search(r"p01.*\b1 answer", shell(home, "robopref check swarm-study"))


def test_a_git_url_gives_the_same_files_and_the_demo_ignores_data(home):
    shell(home, f"python3 -m venv url; url/bin/pip install -q --no-deps git+file://{home}/robopref")
    shell(home, "diff -r -x __pycache__ {lab,url}/lib/*/site-packages/robopref")
    lab.put(home, "data/responses/a.csv", lab.answers())
    output = shell(home, "robopref --version; robopref run -n --config seed=1 --cores 2", "url")
    assert output.startswith(f"robopref {__version__}\n")
    assert "simulate_demo" in stages.jobs(output)


@pytest.mark.parametrize("name", ["007", "a: b #c", 'Zoë\'s "lab"', "+demo"])
def test_a_study_may_have_any_name(home, name):
    lab.put(home, f"{name}/responses/a.csv", lab.answers())
    output = shell(home, f"robopref run --cores 1 {shlex.quote(name)} --dry-run")
    assert f"results/{name}/report.html" in output
    assert "simulate_demo" not in output


def test_init_keeps_what_is_there_and_no_run_starts_inside_a_study(tmp_path, monkeypatch):
    lab.put(tmp_path, "Study.yml", "seed: 3")
    lab.put(tmp_path, "responses/a.csv", lab.answers())
    cli.init(tmp_path)
    assert locate({"study": str(tmp_path)}).settings["seed"] == 3
    monkeypatch.chdir(tmp_path / "eeg")
    monkeypatch.setattr(sys, "argv", ["robopref", "run", ".."])
    with pytest.raises(SystemExit, match="outside the study"):
        cli.main()


def test_every_line_of_the_template_is_a_valid_setting():
    lines = (ROOT / "workflow/template/study.yaml").read_text().splitlines()[2:]
    given = yaml.safe_load("\n".join(line[2:] for line in lines if "---" not in line))
    assert {"trials", "survey", "video"} < checked(given, "the template").keys()


def test_the_citation_and_the_changelog_name_this_version():
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text())["version"] == __version__
    assert re.search(r"(?m)^## (.*)", (ROOT / "CHANGELOG.md").read_text())[1] == __version__
