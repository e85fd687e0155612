"""Whether a participant's data is used. Every stage about one participant passes a status on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import pandas as pd

from robopref.core.errors import InputError
from robopref.core.methods import UsersCodeError

INCLUDED, EXCLUDED, FAILED = "included", "excluded", "failed"

Value = TypeVar("Value")
Next = TypeVar("Next")


@dataclass(frozen=True)
class Status:
    """`excluded` is the artifact rule's verdict; `failed` is input that has to be mended."""

    status: str = INCLUDED
    reason: str = ""


@dataclass(frozen=True)
class Outcome(Generic[Value]):
    """What a stage made of one participant's data or, if there is no value, the reason why."""

    participant: str
    status: Status
    value: Value | None = None

    def then(self, stage: Callable[[Value], Next]) -> "Outcome[Next]":
        """The outcome of the next stage. Bad input fails this participant, and nobody else."""
        if self.value is None:
            return Outcome(self.participant, self.status)
        try:
            return Outcome(self.participant, self.status, stage(self.value))
        except UsersCodeError:
            raise
        except InputError as error:
            return Outcome(self.participant, Status(FAILED, str(error)))


def included(participants: pd.DataFrame) -> set[str]:
    """From participants.tsv, those whose data is used."""
    return set(participants.loc[participants["status"] == INCLUDED, "participant"])
