"""The EEG side of a session: its clock, its markers and, in the closed loop, its decoding."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from robopref.design.schedule import Comparison
from robopref.study.own_markers import marker_text

if TYPE_CHECKING:  # it imports MNE, which only the closed loop needs
    from robopref.collect.loop import Loop


@dataclass(frozen=True)
class Eeg:
    """`send` takes a marker and its time on `clock`. `is_recorded` says if anyone receives it."""

    clock: Callable[[], float]
    send: Callable[[str, float], None]
    is_recorded: Callable[[], bool]
    loop: "Loop | None" = None

    def mark(
        self, kind: str, shown: Comparison, showing: int, at: float, **details: object
    ) -> None:
        """Send a marker that holds all that the analysis needs to know of the event."""
        worse = shown.item_b if shown.better == shown.item_a else shown.item_a
        claim = {"better": shown.better, "worse": worse} if kind == "statement" else {}
        about = {
            "protocol": "loop" if self.loop else "eeg",
            "participant": shown.participant,
            "block": shown.block,
        }
        numbers = {"comparison": shown.comparison, "showing": showing}
        self.send(marker_text(kind, **about, **numbers, **claim, **details), at)

    def obstacle(self) -> str:
        """Why no comparison should begin now, or ""."""
        if self.loop:
            return self.loop.obstacle()
        return "" if self.is_recorded() else "No program is recording the markers."
