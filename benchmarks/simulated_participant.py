"""A simulated participant for `robopref collect`, whose EEG responds to what the page shows.

The EEG is the demo's, whose strength is set so that the paper's decoder has the paper's accuracy.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import mne
import numpy as np
import pandas as pd
import yaml

from ranking_common import path_of, reach
from robopref.cohort.recordings import screened_windows
from robopref.collect.app import Site
from robopref.collect.buffer import Buffer
from robopref.collect.eeg import Eeg
from robopref.collect.experiment import Experiment, prepare
from robopref.collect.loop import Loop
from robopref.collect.visit import Visit
from robopref.core.arrays import Floats
from robopref.core.items import path_distance
from robopref.eeg.pipeline import decode_cohort
from robopref.eeg.saved import Decoder
from robopref.runner.locate import locate
from robopref.simulate.arm.session import MISJUDGEMENT
from robopref.simulate.brain.background import RATE, background
from robopref.simulate.brain.head import CHANNELS
from robopref.simulate.brain.person import draw_person
from robopref.simulate.brain.responses import engagement, source_courses
from robopref.study.inventory import take_inventory

WHO, ITEMS = "p01", 9
HISS_UV, STRETCH_S = 0.75, 240
Distances = dict[str, dict[str, float]]  # by block and item, to the block's target


def put_paths(
    folder: Path, blocks: int, rng: np.random.Generator, speed: float = 1, **settings: Any
) -> Distances:
    """A study of arm paths. Each block has its own candidates, and a target besides."""
    (paths := folder / "stimuli" / "trajectories").mkdir(parents=True)
    listed, distances = [], {}
    for block in (f"b{number}" for number in range(blocks)):
        motions = {f"{block}-{number}": reach(rng) for number in range(ITEMS + 1)}
        for item, motion in motions.items():
            table = pd.DataFrame(motion.position.values, columns=[*"xyz"])
            table.assign(t=motion.position.times / speed).to_csv(paths / f"{item}.csv", index=False)
        target, *items = motions
        listed += [(block, target, "target"), *((block, item, "candidate") for item in items)]
        shown = np.array([path_of(motions[item]) for item in items])
        gaps = path_distance(shown, path_of(motions[target]))
        distances[block] = dict(zip(items, gaps, strict=True))
    table = pd.DataFrame(listed, columns=["block", "item", "role"])
    table.to_csv(folder / "stimuli" / "blocks.csv", index=False)
    settings = {"simulated": True, "design": {"participants": 1}} | settings
    (folder / "study.yaml").write_text(yaml.safe_dump(settings))
    return distances


class Head:
    """EEG from time 0 on. What the person sees adds to it, if that is told before it is read."""

    def __init__(self, seed: int, session: int = 0) -> None:
        self.person = draw_person(seed, WHO, restless=False)
        self.rng = np.random.default_rng([seed, session])
        self._eeg, self._rhythm = np.empty((len(CHANNELS), 0), np.float32), np.empty(0)

    def feel(self, distances: dict[str, float], item: str) -> float:
        """How far from the target an item seems this time, in deviations of its block."""
        others = list(distances.values())
        return self.rng.normal((distances[item] - np.median(others)) / np.std(others), MISJUDGEMENT)

    def watch(self, onset: float, seconds: float, felt: float) -> None:
        """See a clip."""
        gain = np.exp(self.person.strength * engagement(felt, seconds))
        span = self._span(round(onset * RATE), len(gain))
        self._rhythm[span] *= gain
        self._evoke(onset, trial_type="clip")

    def judge(self, onset: float, margin: float) -> None:
        """Read a statement that seems right by this margin, or wrong if it is negative."""
        self._evoke(onset, trial_type="statement", margin=margin)

    def microvolts(self, start: int, stop: int) -> Floats:
        """Samples (channels, stop - start)."""
        span = self._span(start, stop - start)
        return self._eeg[:, span] + np.outer(self.person.patterns["watching"], self._rhythm[span])

    def _evoke(self, onset: float, **event: Any) -> None:
        courses = source_courses(
            self.rng, self.person, pd.DataFrame([{"onset": 0} | event]), 2 * RATE
        )
        span = self._span(round(onset * RATE), 2 * RATE)
        for source in ("visual", "attention", "error"):
            self._eeg[:, span] += np.outer(self.person.patterns[source], courses[source])

    def _span(self, start: int, length: int) -> slice:
        """These samples, of which the background is first made as far as it is needed."""
        while start + length > len(self._rhythm):
            samples = max(STRETCH_S * RATE, len(self._rhythm))
            idle = source_courses(self.rng, self.person, pd.DataFrame(), samples)
            eeg = background(self.rng, self.person, samples)
            eeg += np.outer(self.person.patterns["eyes"], idle["eyes"])
            eeg += HISS_UV * self.rng.standard_normal(eeg.shape, np.float32)
            eeg += self._eeg[:, -1:] - eeg[:, :1] if self._eeg.size else 0  # no step at the seam
            self._eeg = np.hstack([self._eeg, eeg], dtype=np.float32)
            self._rhythm = np.r_[self._rhythm, idle["watching"]]
        return slice(start, start + length)


@dataclass
class Sitting:
    """A session in simulated time, which makes the requests that the page makes.

    With a decoder, the loop is closed. `fault` may change or withhold samples on their way.
    """

    folder: Path
    distances: Distances
    head: Head
    decoder: Decoder | None = None
    fault: Callable[[Floats], Floats | None] = np.asarray
    now: float = 0
    markers: list[tuple[float, str]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.experiment = prepare(locate({"study": str(self.folder)}), self.folder)
        self.buffer = Buffer(list(CHANNELS), RATE)
        loop = self.decoder and Loop(self.decoder, self.buffer, lambda: self.now)
        self.eeg = Eeg(lambda: self.now, self._record, lambda: True, loop)
        self.visit = Visit(self.experiment, WHO, "loop" if loop else "eeg")
        self.site = Site(self.experiment, [self.visit], "http://localhost", self.eeg)
        self.client = self.site.app.test_client()
        self.names = names_of(self.site.steps.clip, self.experiment)
        self.elapse(6)
        self.step = self.client.get(self.site.links[self.visit] + "step").json
        while self.step["stage"] in ("consent", "practice"):
            self.step = self.post("step")

    def finish(self) -> "Sitting":
        """Go through all comparisons that are left."""
        while self.step["stage"] == "comparison":
            self.compare()
        self.elapse(5)
        return self

    def compare(self, answer: bool = True) -> None:
        """Watch two clips, read the statement, and press a button unless the loop is closed."""
        felt, showing = [], int(self.head.rng.integers(2**32))
        for clip, (block, item) in enumerate(map(self.names.get, self.step["clips"]), 1):
            seconds = self.experiment.shown[block, item]["seconds"]
            felt.append(self.head.feel(self.distances[block], item))
            self.elapse(self.head.rng.uniform(0.8, 1))
            self.head.watch(self.now, seconds, felt[-1])
            self.post("marker", kind="observation", clip=clip, showing=showing, at=self.now)
            self.elapse(seconds)
            self.post("marker", kind="observation_end", clip=clip, showing=showing, at=self.now)
        self.elapse(self.head.rng.uniform(0.8, 1))
        margin, onset = margin_of(felt, self.step["claimed"]), self.now
        self.head.judge(onset, margin)
        self.post("marker", kind="statement", showing=showing, at=onset)
        self.elapse(self.eeg.loop.needed_s + 0.01 if self.eeg.loop else 2.6)
        if answer:
            button = {"choice": "agree" if margin > 0 else "disagree", "seconds": 2.6}
            self.step = self.post("step", showing=showing, statement_at=onset, **button)

    def elapse(self, seconds: float) -> None:
        """Let time pass, and stream its EEG."""
        start, stop = int(self.now * RATE), int((self.now + seconds) * RATE)
        self.now += seconds
        if self.decoder and (sent := self.fault(self.head.microvolts(start, stop))) is not None:
            self.buffer.add(sent * 1e-6, np.arange(start, stop) / RATE)

    def post(self, address: str, **message: Any) -> Any:
        """The server's answer to a message about the present step."""
        link = self.site.links[self.visit]
        return self.client.post(link + address, json={"id": self.step["id"]} | message).json

    def recording(self) -> Any:
        """The EEG so far with its markers, as an MNE recording."""
        return as_raw(self.head.microvolts(0, int(self.now * RATE)), self.markers)

    def _record(self, text: str, at: float) -> None:
        self.markers.append((at, text))


def names_of(clip: Callable[[str, str], str], experiment: Experiment) -> dict[str, tuple[str, str]]:
    """The block and the item behind each name by which the page fetches a clip."""
    return {clip(*key): key for key in experiment.shown}


def margin_of(felt: list[float], claimed: int) -> float:
    """By how much the statement that clip 1 or 2 was better seems right."""
    return felt[2 - claimed] - felt[claimed - 1]


def as_raw(microvolts: Floats, markers: list[tuple[float, str]]) -> Any:
    """An MNE recording, with markers at so many seconds from its start."""
    info = mne.create_info(list(CHANNELS), RATE, "eeg")
    raw = mne.io.RawArray(microvolts * 1e-6, info, verbose="error")
    onsets, texts = zip(*markers, strict=True)
    return raw.set_annotations(mne.Annotations(onsets, 0, texts))


def calibrated(folder: Path, seed: int, blocks: int) -> Decoder:
    """The person's decoder, as the workflow trains it on a session with buttons."""
    distances = put_paths(folder, blocks, np.random.default_rng([seed, 0]))
    sitting = Sitting(folder, distances, Head(seed)).finish()
    (folder / "eeg").mkdir()
    sitting.recording().save(folder / "eeg" / f"{WHO}_raw.fif", verbose="error")
    study = locate({"study": str(folder)})
    files = take_inventory(study.local, study.settings).eeg[WHO]
    windows = screened_windows(WHO, files, study.settings).windows
    return Decoder(decode_cohort([windows], sitting.experiment.items, False).models[WHO])
