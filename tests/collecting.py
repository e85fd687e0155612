"""Studies to collect for, and their server: in this process, or as the real command."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import lab
from browser import FLAGS
from robopref.collect.app import Site
from robopref.collect.experiment import prepare
from robopref.collect.visit import Visit
from robopref.runner.locate import locate

ITEMS = ["arc", "direct", "hasty", "wide"]
QUESTIONS = {"q1": "The robot is reliable.", "q2": "The robot makes errors."}
ENV = os.environ | {"PYTHONPATH": str(lab.ROOT / "workflow")}
COMMAND = [sys.executable, "-c", "from robopref.runner.cli import main; main()", "collect"]


def put_study(folder, items=ITEMS, people=2, comparisons=3, frames=3, **collect):
    for number, item in enumerate(items):
        lab.put_video(folder, f"stimuli/videos/{item}.mp4", frames, seed=number)
    settings = {
        "design": {"participants": people, "comparisons": comparisons},
        "collect": {"consent": "You may stop at any time.", "questions": QUESTIONS} | collect,
        "questionnaire": {"scale": [1, 7], "reverse": ["q2"]},
    }
    lab.put(folder, "study.yaml", settings)
    return folder


def site(folder, eeg=None, who="p01"):
    """A server that has just started, with no socket."""
    experiment = prepare(locate({"study": str(folder)}), folder.parent)
    if eeg:
        visits = [Visit(experiment, who, "loop" if eeg.loop else "eeg")]
    else:
        visits = [Visit(experiment, who, "choice") for who in experiment.schedule]
    return Site(experiment, visits, "http://localhost", eeg)


class Person:
    """Someone whose page talks to a `site`."""

    def __init__(self, site, number=0):
        self.site, self.client = site, site.app.test_client()
        self.link = list(site.links.values())[number]
        self.names = {site.steps.clip(*key): key[1] for key in site.experiment.shown}

    @property
    def step(self):
        return self.client.get(self.link + "step").json

    def post(self, message, address="step"):
        response = self.client.post(self.link + address, json=message)
        assert response.status_code == 200, response.text
        return response.json

    def reply(self, **message):
        return self.post({"id": self.step["id"], **message})

    def begin(self):
        self.reply()
        return self.reply()

    def sees(self, step):
        return [self.names[clip] for clip in step["clips"]]

    def choose(self, better=min):
        """Prefer the item that `better` picks from the two."""
        seen = self.sees(self.step)
        return self.reply(choice="left" if better(seen) == seen[0] else "right", seconds=1.5)

    def overview(self):
        return self.client.get(self.site.experimenter_link + "overview").json


@contextmanager
def serving(folder, port=0, command=COMMAND):
    """The command's process, with the `links` that it has printed and its `port`."""
    env = ENV | ({} if command is COMMAND else {"PYTHONPATH": ""})
    command = [*command, folder, "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as process:
        try:
            printed = ""
            while "Ctrl-C" not in printed:
                printed += (line := process.stdout.readline())
                assert line, printed
            process.links = dict(re.findall(r"(?m)^(\w+): (http\S+)$", printed))
            process.port = int(re.search(r":(\d+)/", printed)[1])
            yield process
        finally:
            process.terminate()


def answers(folder, name="p01"):
    return pd.read_csv(folder / f"responses/collected/{name}.csv")


@contextmanager
def chromium():
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)
