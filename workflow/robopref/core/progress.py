"""A line now and then from a step that takes long."""

import logging
import time
from collections.abc import Collection, Iterator
from typing import TypeVar

EVERY_S = 10
Thing = TypeVar("Thing")

log = logging.getLogger("robopref")


class Meter:
    """Counts work toward a `total`, as a progress bar does. Within `EVERY_S` it says nothing."""

    def __init__(self, noun: str, total: int = 0, unit: int = 1) -> None:
        self.noun, self.total, self.unit = noun, total, unit
        self.reset()

    def reset(self) -> None:
        """Start from nothing."""
        self.done, self.start = 0, time.monotonic()
        self.said = self.start

    def update(self, amount: int) -> None:
        """Count some more work as done."""
        self.done += amount
        if self.done < self.total and (now := time.monotonic()) - self.said >= EVERY_S:
            self.said, left = now, (now - self.start) / self.done * (self.total - self.done)
            estimate = f"{left / 60:.0f} min" if left >= 90 else f"{left:.0f} s"
            share = f"{self.done // self.unit:,} of {self.total // self.unit:,}"
            log.info(f"{share} {self.noun}, about {estimate} to go")

    def close(self) -> None:
        """There is no bar to take away."""


def progress(things: Collection[Thing], noun: str) -> Iterator[Thing]:
    """The things, one by one, under a `Meter`."""
    meter = Meter(noun, len(things))
    for thing in things:
        yield thing
        meter.update(1)
