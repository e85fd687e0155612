"""When a control decoder casts doubt on the real one."""

import math
from collections.abc import Iterator

from robopref.core import notes
from robopref.core.methods import HEADLINE_DECODER
from robopref.eeg.decoded import Decoded

MATCHED = 0.05  # a control matches the decoder if its AUC is at most this much lower
LEVEL = 0.01  # and if it beats chance at this level
CHANCE_LEVEL = 0.05  # for the decoder itself


def flags(auc: float, decoded: Decoded) -> Iterator[str]:
    """The reasons to doubt that a decoder of this AUC reads the response to the statement."""
    judged = decoded.controls
    if decoded.same_eeg:
        yield notes.same_eeg(decoded.same_eeg)
    for name, note in notes.MATCHED_BY.items():
        if name in judged and judged[name].p_value < LEVEL and judged[name].value >= auc - MATCHED:
            yield note
    if "others" in judged and judged["others"].p_value > 1 - LEVEL and judged["others"].value < 0.4:
        yield notes.MARKERS_SWAPPED


def verdict(decoded: Decoded, auc: float, p_value: float) -> str:
    """In words, whether the decoder of statements can be taken to read the brain."""
    judged = decoded.controls
    cases = {
        "undecoded": HEADLINE_DECODER not in decoded.p_agree,
        "unscored": math.isnan(auc),
        "doubt": any(flags(auc, decoded)),
        "chance": p_value >= CHANCE_LEVEL,
        "no eyes": "eyes" not in judged,
        "clear": True,
    }
    return notes.VERDICTS[next(case for case, holds in cases.items() if holds)]
