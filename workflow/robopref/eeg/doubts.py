"""When a control decoder casts doubt on the real one."""

from collections.abc import Iterator, Mapping

from robopref.core import notes
from robopref.eeg.auc import Auc

MATCHED = 0.05  # a control matches the decoder if its AUC is at most this much lower
LEVEL = 0.01  # and if it beats chance at this level


def flags(auc: float, judged: Mapping[str, Auc]) -> Iterator[str]:
    """The reasons to doubt that a decoder of this AUC reads the response to the statement."""
    for name, note in notes.MATCHED_BY.items():
        if name in judged and judged[name].p_value < LEVEL and judged[name].value >= auc - MATCHED:
            yield note
    if "others" in judged and judged["others"].p_value > 1 - LEVEL and judged["others"].value < 0.4:
        yield notes.MARKERS_SWAPPED
