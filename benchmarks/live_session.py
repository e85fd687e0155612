"""An EEG session in real time: the command, Chromium, and Lab Streaming Layer.

A simulated participant watches the page. Their EEG responds when the browser reports that it has
drawn a statement, and goes out as an LSL stream. A recorder takes that stream and the markers.
LSL looks for streams by broadcast, so it all runs in a network namespace with only loopback.

By default this measures the time from each statement's frame to its marker.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from robopref.collect.storage import Links
from robopref.simulate.brain.background import RATE
from robopref.simulate.brain.head import CHANNELS
from simulated_participant import WHO, Distances, Head, as_raw, margin_of, put_paths

ISOLATED = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
COLLECT = [sys.executable, "-c", "from robopref.runner.cli import main; main()", "collect"]
LAG_S = 0.4  # of the amplifier, which leaves time to add a response before its samples are sent
WATCH = """new PerformanceObserver((drawn) => drawn.getEntries().forEach((entry) =>
    statementDrawn(entry.element.textContent, performance.timeOrigin + entry.renderTime)
)).observe({type: "element"})"""


class Amplifier(threading.Thread):
    """Streams a head's EEG in real time, from `start_at` on the LSL clock."""

    def __init__(self, lsl: Any, head: Head) -> None:
        super().__init__(daemon=True)
        info = lsl.StreamInfo("Simulated", "EEG", len(CHANNELS), RATE, "float32", "simulated")
        info.set_channel_labels(list(CHANNELS))
        head.microvolts(0, 1)
        self.head, self.outlet, self.clock = head, lsl.StreamOutlet(info), lsl.local_clock
        self.start_at, self.sent = self.clock(), 0

    def run(self) -> None:
        """Send what has become due, twenty times a second."""
        while True:
            time.sleep(0.05)
            if (due := int((self.clock() - LAG_S - self.start_at) * RATE)) > self.sent:
                samples = self.head.microvolts(self.sent, due).T.tolist()
                self.outlet.push_chunk(samples, self.start_at + (due - 1) / RATE)
                self.sent = due


def session(folder: Path, distances: Distances, seed: int, decoder: str | None) -> None:
    """Run it, and leave `recording_raw.fif` and `statements.json` beside the study."""
    up = [name for name, state in psutil.net_if_stats().items() if state.isup]
    if up != ["lo"]:
        sys.exit(f"LSL is not started where {up} are up.")
    import pylsl

    (amplifier := Amplifier(pylsl, Head(seed, 1))).start()
    wall_clock = time.time() - pylsl.local_clock()
    token, statements = Links(folder).token, []
    names = {token("clip", b, item): (b, item) for b, own in distances.items() for item in own}

    def statement_drawn(text: str, milliseconds: float) -> None:
        onset = milliseconds / 1000 - wall_clock - amplifier.start_at
        step = json.load(build_opener(ProxyHandler({})).open(link + "step"))
        felt = [
            amplifier.head.feel(distances[b], item) for b, item in map(names.get, step["clips"])
        ]
        margin = margin_of(felt, int(re.findall(r"\d", text)[0]))
        amplifier.head.judge(onset, margin)
        statements.append({"stage": step["stage"], "onset": onset, "margin": margin})

    flags = ["--port", "0", "--eeg", WHO, *(["--decoder", decoder] if decoder else [])]
    server = subprocess.Popen([*COLLECT, folder, *flags], stdout=subprocess.PIPE, text=True)
    try:
        link = server.stdout.readline().split()[-1]
        inlets = [
            pylsl.StreamInlet(pylsl.resolve_byprop("type", kind, timeout=20)[0], 900)
            for kind in ("EEG", "Markers")
        ]
        for inlet in inlets:
            inlet.open_stream()
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.expose_function("statementDrawn", statement_drawn)
            page.add_init_script(WATCH)
            page.goto(link)
            _take_part(page, statements)
        time.sleep(LAG_S + 0.2 if decoder else 4)
        (eeg, stamps), (texts, times) = (inlet.pull_chunk(0.2, 900 * RATE) for inlet in inlets)
    finally:
        server.terminate()
    markers = [(at - stamps[0], text) for at, (text,) in zip(times, texts, strict=True)]
    raw = as_raw(np.array(eeg).T, markers)
    raw.save(folder.parent / "recording_raw.fif", overwrite=True, verbose="error")
    stated = [at for at, text in markers if json.loads(text)["trial_type"] == "statement"]
    counted = [statement for statement in statements if statement["stage"] == "comparison"]
    for statement, at in zip(counted, stated, strict=True):
        statement["delay"] = at + stamps[0] - amplifier.start_at - statement["onset"]
    (folder.parent / "statements.json").write_text(json.dumps(counted))


def _take_part(page: Any, statements: list[dict[str, Any]]) -> None:
    """Press whatever the page offers, until it says thank you."""
    while True:
        offered = page.wait_for_selector("button:enabled, h1:text('Thank you')", timeout=600_000)
        if offered.text_content() == "Thank you":
            return
        if offered.get_attribute("value") == "agree" and statements:
            page.keyboard.press("ArrowLeft" if statements[-1]["margin"] > 0 else "ArrowRight")
        else:
            offered.click()


def isolated(folder: Path, distances: Distances, seed: int, decoder: Path | None = None) -> Any:
    """Run `session` in a namespace of its own. Each statement's margin, and its marker's delay."""
    arguments = json.dumps([str(folder), distances, seed, decoder and str(decoder)])
    command = [*ISOLATED, sys.executable, __file__, "--inside", arguments]
    subprocess.run(command, check=True, timeout=3600)
    return json.loads((folder.parent / "statements.json").read_text())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--statements", type=int, default=60)
    parser.add_argument("--inside", type=json.loads, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.inside:
        session(Path(given.inside[0]), *given.inside[1:])
        os._exit(0)  # without waiting for LSL's threads
    with tempfile.TemporaryDirectory() as scratch:
        study, design = Path(scratch, "study"), {"participants": 1, "comparisons": given.statements}
        quick = {"design": design, "collect": {"pause_s": 0.2, "statement_s": 1}}
        paths = put_paths(study, 1, np.random.default_rng(0), speed=15, **quick)
        ms = 1000 * np.array([statement["delay"] for statement in isolated(study, paths, 0)])
    print(f"From a statement's frame to its marker, over {len(ms)} statements:")
    print(f"mean {ms.mean():.1f} ms, SD {ms.std(ddof=1):.1f}, from {min(ms):.1f} to {max(ms):.1f}")
