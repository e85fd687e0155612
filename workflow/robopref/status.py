"""Whether a participant's data is used. Every job about one participant passes a status on."""

from dataclasses import dataclass

INCLUDED, EXCLUDED, FAILED = "included", "excluded", "failed"


@dataclass(frozen=True)
class Status:
    """`excluded` is the artifact rule's verdict; `failed` is input that has to be mended."""

    status: str = INCLUDED
    reason: str = ""
