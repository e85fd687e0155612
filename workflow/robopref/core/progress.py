"""A line now and then from a step that takes long."""

import logging
import time
from collections.abc import Collection, Iterator
from typing import TypeVar

EVERY_S = 10
Thing = TypeVar("Thing")

log = logging.getLogger("robopref")


def progress(things: Collection[Thing], noun: str) -> Iterator[Thing]:
    """The things, one by one. A loop that ends within `EVERY_S` says nothing."""
    start = said = time.monotonic()
    for done, thing in enumerate(things):
        if done and (now := time.monotonic()) - said >= EVERY_S:
            said, left = now, (now - start) / done * (len(things) - done)
            estimate = f"{left / 60:.0f} min" if left >= 90 else f"{left:.0f} s"
            log.info(f"{done:,} of {len(things):,} {noun}, about {estimate} to go")
        yield thing
