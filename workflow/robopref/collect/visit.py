"""One participant's way through the experiment. Where they are is always read from the disk."""

import random
import threading
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from typing import Literal

from robopref.collect import storage
from robopref.collect.choosing import Told
from robopref.collect.experiment import Experiment
from robopref.core.errors import InputError, unreadable_as
from robopref.design.schedule import Comparison

Protocol = Literal["choice", "eeg", "loop"]  # choose a clip; judge a statement; only think so
Stage = Literal["consent", "practice", "comparison", "questionnaire", "finished"]
COLUMNS = (
    *("participant", "block", "comparison", "item_a", "item_b", "choice", "p_a"),
    *("chosen_side", "response_time_s", "better", "adaptive"),
)


@dataclass(frozen=True)
class Progress:
    """A visit's files, as they are at one moment."""

    stage: Stage
    plan: list[Comparison]
    adaptive: bool
    answers: list[dict[str, str]]
    done: int

    def told(self, block: str) -> Told:
        """The answers in one block."""
        own = (row for row in self.answers if row["block"] == block and row["p_a"])
        return tuple((row["item_a"], row["item_b"], float(row["p_a"])) for row in own)


class Visit:
    """One participant under one protocol. Hold `lock` from reading the progress to changing it."""

    def __init__(self, experiment: Experiment, participant: str, protocol: Protocol) -> None:
        self.experiment, self.participant, self.protocol = experiment, participant, protocol
        self.name = participant if protocol == "choice" else f"{participant}_{protocol}"
        self.lock = threading.Lock()
        self.last_seen: float | None = None
        folder = experiment.folder
        self._record = folder / storage.PRIVATE / f"{self.name}.json"
        self._answers = folder / "responses" / "collected" / f"{self.name}.csv"
        self._ratings = folder / "questionnaires" / "collected" / f"{participant}.csv"

    def progress(self) -> Progress:
        """Where the person is. From their consent on, a change of the design leaves them alone."""
        record = storage.read_record(self._record)
        answers = storage.read_rows(self._answers, COLUMNS)
        if record is None:
            if answers:
                what = f"has lost its {storage.PRIVATE}/{self._record.name}"
                raise InputError(str(self._answers), what, "Copy that hidden folder in too.")
            live = self.experiment.settings["collect"]["pairs"] == "live" or self.protocol == "loop"
            return Progress("consent", self.experiment.schedule[self.participant], live, [], 0)
        with unreadable_as(str(self._answers), storage.RESTORE):
            done = max((int(row["comparison"]) for row in answers), default=0)
        plan = [Comparison(**row) for row in record["plan"]]
        stage: Stage = "finished"
        if done < len(plan):
            stage = "comparison" if record["practised"] else "practice"
        elif self.experiment.settings["collect"]["questions"] and not self._ratings.exists():
            stage = "questionnaire"
        return Progress(stage, plan, record["adaptive"], answers, done)

    def check(self) -> None:
        """Refuse to go on with a person whose items have left the study."""
        progress = self.progress()
        named = [*map(asdict, progress.plan), *progress.answers]
        for row in named if progress.done < len(progress.plan) else []:
            for item in (row["item_a"], row["item_b"]):
                if item not in self.experiment.blocks.get(row["block"], ()):
                    what = f"has begun, and '{item}' is no longer in block '{row['block']}'"
                    cure = f"Put it back, or move the files named {self.name} out of the study."
                    raise InputError(self.participant, what, cure)

    def comparison(self, progress: Progress) -> Comparison:
        """The comparison that is due. The practice pair is drawn from the first block."""
        planned = progress.plan[progress.done]
        rng = random.Random(f"{self.experiment.settings['seed']} {self.name} {progress.done}")
        earlier = {int(row["comparison"]): row for row in progress.answers}.get(planned.repeat_of)
        if progress.stage != "comparison":
            a, b = rng.sample(self.experiment.blocks[planned.block], 2)
        elif not progress.adaptive:
            return planned
        elif earlier:
            a, b = earlier["item_b"], earlier["item_a"]
        else:
            pair, _ = self.ranked(progress, planned.block)
            a, b = rng.sample(pair, 2)
        return replace(
            planned, item_a=a, item_b=b, better=a if planned.better == planned.item_a else b
        )

    def ranked(self, progress: Progress, block: str) -> tuple[tuple[str, str], str]:
        """The pair to ask next in a block, and the best item so far."""
        return self.experiment.chooser.after(self.participant, block, progress.told(block))

    def begin(self, progress: Progress) -> None:
        """Record the consent: its text and its day."""
        record = {
            "consent": self.experiment.settings["collect"]["consent"],
            "day": datetime.now(UTC).date().isoformat(),
            "adaptive": progress.adaptive,
            "practised": False,
            "plan": [*map(asdict, progress.plan)],
        }
        storage.write_record(self._record, record)

    def end_practice(self) -> None:
        """Record that the practice pair is over. Its answer is not kept."""
        record = storage.read_record(self._record) or {}
        storage.write_record(self._record, record | {"practised": True})

    def answer(self, shown: Comparison, adaptive: bool, p_a: float, seconds: float | None) -> None:
        """Record a button with its response time or, without one, a decoded probability."""
        pressed = seconds is not None
        choice, side = {1.0: (shown.item_a, "left"), 0.0: (shown.item_b, "right")}.get(
            p_a, ("tie", "")
        )
        cells = asdict(shown) | {
            "choice": choice if pressed else "",
            "p_a": f"{p_a:.6f}".rstrip("0").rstrip("."),
            "chosen_side": side if self.protocol == "choice" else "",
            "response_time_s": f"{seconds:.3f}" if pressed else "",
            "better": "" if self.protocol == "choice" else shown.better,
            "adaptive": int(adaptive),
        }
        storage.add_row(self._answers, {column: cells[column] for column in COLUMNS})

    def rate(self, ratings: Mapping[str, int | None]) -> None:
        """Record the questionnaire. None is a question that was left out."""
        cells = {name: "" if value is None else value for name, value in ratings.items()}
        storage.add_row(self._ratings, {"participant": self.participant, **cells})
