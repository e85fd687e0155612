"""What the participant's page is told to show, and what is done with its replies.

Each step has an `id` that a reply must name. A reply to any step but the present one changes
nothing, which is what makes a double click, a second tab and a repeated request harmless.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from werkzeug.exceptions import BadRequest

from robopref.collect.eeg import Eeg
from robopref.collect.storage import Links
from robopref.collect.visit import Progress, Visit
from robopref.core.ids import normalise_id
from robopref.design.schedule import Comparison
from robopref.io.digest import digest

Message = Mapping[str, Any]
LONGEST_S = 10**8


@dataclass(frozen=True)
class Step:
    """Where a visit stands, with the comparison that is due, if one is."""

    progress: Progress
    shown: Comparison | None

    @classmethod
    def of(cls, visit: Visit) -> "Step":
        """The present step."""
        progress = visit.progress()
        compares = progress.stage in ("practice", "comparison")
        return cls(progress, visit.comparison(progress) if compares else None)


@dataclass(frozen=True)
class Steps:
    """The page never learns an item's name, which could tell the person what is expected."""

    links: Links
    eeg: Eeg | None

    def view(self, visit: Visit) -> dict[str, Any]:
        """The present step, for the page."""
        with visit.lock:
            step = Step.of(visit)
        progress, shown = step.progress, step.shown
        view: dict[str, Any] = {"id": self._id(step), "stage": progress.stage}
        if shown is None:
            return view
        blocks = list(dict.fromkeys(row.block for row in progress.plan))
        reference = visit.experiment.reference(visit.participant, shown.block)
        return view | {
            "number": shown.comparison,
            "total": len(progress.plan),
            "block": {"number": blocks.index(shown.block) + 1, "total": len(blocks)},
            "reference": reference and self.clip(shown.block, reference),
            "clips": [self.clip(shown.block, item) for item in (shown.item_a, shown.item_b)],
            "claimed": 1 if shown.better == shown.item_a else 2,
            "wait": bool(self.eeg and self.eeg.obstacle()),
        }

    def upcoming(self, visit: Visit) -> list[str]:
        """The next step's clips after either answer, for the page to load while this one plays.

        Both pairs are thereby chosen ahead of time, too.
        """
        with visit.lock:
            step = Step.of(visit)
        if step.shown is None:
            return []
        progress = step.progress
        futures = [replace(progress, stage="comparison")]
        if progress.stage == "comparison":
            row = {column: str(cell) for column, cell in asdict(step.shown).items()}
            answered = ([*progress.answers, row | {"p_a": p_a}] for p_a in "01")
            futures = [replace(progress, answers=own, done=progress.done + 1) for own in answered]
        due = [visit.comparison(future) for future in futures if future.done < len(future.plan)]
        return [self.clip(pair.block, item) for pair in due for item in (pair.item_a, pair.item_b)]

    def reply(self, visit: Visit, message: Message) -> None:
        """Take the person's reply to a step. When this returns, it is on the disk."""
        with visit.lock:
            step = Step.of(visit)
            if message.get("id") != self._id(step):
                return
            if step.progress.stage == "consent":
                visit.begin(step.progress)
            elif step.progress.stage == "practice":
                visit.end_practice()
            elif step.progress.stage == "questionnaire":
                visit.rate(_ratings(message, visit.experiment.settings))
            elif step.shown:
                self._answer(visit, step.shown, step.progress.adaptive, message)

    def mark(self, visit: Visit, message: Message) -> None:
        """Send the marker of something that the page has just shown. Practice gets none."""
        with visit.lock:
            step = Step.of(visit)
        current = message.get("id") == self._id(step) and step.progress.stage == "comparison"
        if self.eeg and step.shown and current:
            kind = _one_of(message, "kind", ("observation", "observation_end", "statement"))
            details = {}
            if kind != "statement":
                second = _one_of(message, "clip", (1, 2)) == 2
                details["item"] = step.shown.item_b if second else step.shown.item_a
            showing, at = self._when(self.eeg, message, "at")
            self.eeg.mark(kind, step.shown, showing, at, **details)

    def clip(self, block: str, item: str) -> str:
        """The name under which the page fetches an item."""
        return self.links.token("clip", block, normalise_id(item))

    def _answer(self, visit: Visit, shown: Comparison, adaptive: bool, message: Message) -> None:
        if self.eeg is None:
            ties = {"tie": 0.5} if visit.experiment.settings["collect"]["ties"] else {}
            meanings = {"left": 1.0, "right": 0.0} | ties
            p_a = meanings[_one_of(message, "choice", tuple(meanings))]
            visit.answer(shown, adaptive, p_a, _number(message, "seconds", 0, LONGEST_S))
            return
        showing, onset = self._when(self.eeg, message, "statement_at")
        seconds = None
        if self.eeg.loop is None:
            p_agree = float(_one_of(message, "choice", ("agree", "disagree")) == "agree")
            seconds = _number(message, "seconds", 0, LONGEST_S)
        elif (decoded := self.eeg.loop.decode(onset)) is None:
            return  # the same comparison is shown again
        else:
            p_agree = decoded
        p_a = p_agree if shown.better == shown.item_a else 1 - p_agree
        visit.answer(shown, adaptive, p_a, seconds)
        details = {"p_agree": p_agree} if seconds is None else {"agreed": int(p_agree)}
        at = self.eeg.clock() if seconds is None else onset + seconds
        self.eeg.mark("response", shown, showing, at, **details)

    def _when(self, eeg: Eeg, message: Message, key: str) -> tuple[int, float]:
        """Which showing of the comparison a message is about, and its time on the EEG's clock."""
        at = _number(message, key, eeg.clock() - LONGEST_S, eeg.clock() + 1)
        return int(_number(message, "showing", 0, 2**32)), at

    def _id(self, step: Step) -> str:
        return self.links.token("step", digest(step.progress.stage, repr(step.shown)))


def _ratings(message: Message, settings: Message) -> dict[str, int | None]:
    questions, (low, high) = settings["collect"]["questions"], settings["questionnaire"]["scale"]
    given = message.get("ratings")
    if not isinstance(given, list) or len(given) != len(questions):
        raise BadRequest("There must be one rating for each question.")
    if not all(value is None or (type(value) is int and low <= value <= high) for value in given):
        raise BadRequest(f"Ratings are whole numbers from {low} to {high}.")
    return dict(zip(questions, given, strict=True))


def _one_of(message: Message, key: str, choices: tuple[Any, ...]) -> Any:
    if message.get(key) not in choices:
        raise BadRequest(f"'{key}' must be one of {choices}.")
    return message[key]


def _number(message: Message, key: str, low: float, high: float) -> float:
    if not isinstance(value := message.get(key), int | float) or not low <= value <= high:
        raise BadRequest(f"'{key}' must be a number from {low} to {high}.")
    return float(value)
