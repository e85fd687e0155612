"""The list of decoders: ours, the EEG paper's, and any scikit-learn classifier of a user's."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from robopref.core.methods import (
    EEG_PAPER,
    HEADLINE_DECODER,
    OURS,
    PAPER_DECODER,
    Method,
    refuse_taken,
)

DECODERS = (
    Method(HEADLINE_DECODER, "Ensemble", OURS),
    Method(PAPER_DECODER, "xDAWN", EEG_PAPER),
)


@dataclass(frozen=True)
class OwnDecoder(Method):
    """`make()` returns an unfitted classifier of windows (trials, channels, times) in µV."""

    make: Callable[[], Any]


def own_decoders(makers: Mapping[str, Callable[[], Any]]) -> list[OwnDecoder]:
    """A user's entries, from each one's name and the function that makes its classifier."""
    refuse_taken("decoders", makers, DECODERS)
    return [OwnDecoder(name, name, "", make) for name, make in makers.items()]
