"""What is wrong with a user's input, said so that they can mend it."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain
from typing import Self

STOPPED = "robopref stopped:"


class InputError(ValueError):
    """Bad input: where it is, what is wrong and how to cure it. Never one of our own bugs."""

    def __init__(self, location: str, message: str, hint: str) -> None:
        super().__init__(f"{location}: {message}. {hint}")

    @classmethod
    def of(cls, messages: Iterable[str]) -> Self:
        """One error from the whole messages of others."""
        return cls.__new__(cls, truncated_list(messages, 10, "\n"))

    def __reduce__(self) -> tuple[object, ...]:
        return self.of, (self.args,)  # it may come back from another process


@dataclass
class Findings:
    """Everything that the readers have to say, gathered so that it can be shown at once."""

    blockers: list[str] = field(default_factory=list)  # these stop the run
    failures: dict[str, list[str]] = field(default_factory=dict)  # these stop one participant
    notes: list[str] = field(default_factory=list)  # these stop nothing
    doubts: list[str] = field(default_factory=list)  # nor do these, but they should be mended
    understood: list[str] = field(default_factory=list)  # how each file was read

    def add(self, problem: InputError, participant: str = "") -> None:
        """Record a problem against its participant or, when it has none, against the study."""
        messages = self.failures.setdefault(participant, []) if participant else self.blockers
        messages.append(str(problem))

    def add_row(self, problem: InputError, participant: str = "") -> None:
        """Record a bad row. It fails its participant or, if it is nobody's, is left out alone."""
        if participant:
            self.add(problem, participant)
        else:
            self.doubts.append(f"Left out {problem}")

    def raise_any(self) -> None:
        """Raise all that would stop the run or a participant, as a library call must."""
        if messages := [*self.blockers, *chain.from_iterable(self.failures.values())]:
            raise InputError.of(dict.fromkeys(messages))

    @contextmanager
    def collecting(self, participant: str = "") -> Iterator[None]:
        """Record a problem raised in the block, and carry on after it."""
        try:
            yield
        except InputError as problem:
            self.add(problem, participant)


@contextmanager
def unreadable_as(place: str, cure: str) -> Iterator[None]:
    """Blame the file for whatever another library's parser raises on it.

    Parsers raise every kind of exception on a damaged file, so keep the block to that one call.
    """
    try:
        yield
    except (InputError, MemoryError, ImportError, NameError):
        raise
    except Exception as error:
        detail = error.strerror if isinstance(error, OSError) else None
        detail = " ".join((detail or str(error) or type(error).__name__).split())
        raise InputError(place, f"cannot be read ({detail[:200].rstrip('.')})", cure) from error


def suggest(word: str, choices: Iterable[str]) -> str:
    """The question "Did you mean 'x'? " about the nearest choice, or "" if none is near."""
    spelling = {choice.casefold(): choice for choice in choices}
    nearest = difflib.get_close_matches(word.casefold(), spelling, n=1, cutoff=0.5)
    return f"Did you mean '{spelling[nearest[0]]}'? " if nearest else ""


def truncated_list(things: Iterable[object], most: int = 8, separator: str = ", ") -> str:
    """The first few of `things`, and how many more there are."""
    words = [str(thing) for thing in things]
    rest = f" and {len(words) - most} more" if len(words) > most else ""
    return separator.join(words[:most]) + rest


def count(number: int, noun: str) -> str:
    """The number and its noun: "1 run", "2 runs"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
