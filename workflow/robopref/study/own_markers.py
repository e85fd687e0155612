"""The markers that `robopref collect` sends: JSON objects that each describe their event.

Every later release must still read them.
"""

import json
from typing import Any

from robopref.core.errors import InputError, unreadable_as

FORMAT = 1
OPENING = '{"robopref":'


def marker_text(kind: str, **details: object) -> str:
    """The marker of an `observation`, `observation_end`, `statement` or `response`."""
    return json.dumps({"robopref": FORMAT, "trial_type": kind, **details})


def read_marker(place: str, text: str) -> dict[str, Any] | None:
    """What `marker_text` was given, or None for any other program's marker."""
    if not text.startswith(OPENING):
        return None
    with unreadable_as(place, "Copy the recording in again."):
        event = dict(json.loads(text))
        newer = event["robopref"] > FORMAT
    if newer:
        what = f"has markers of the newer format {event['robopref']}"
        raise InputError(place, what, "Update robopref.")
    return event
