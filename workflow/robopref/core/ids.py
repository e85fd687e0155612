"""IDs are text: how they are compared, sorted and told apart."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

ANONYMOUS = ""  # the participant of an answer that names nobody
DEFAULT_BLOCK = "all"
PREFIX = re.compile(r"(?i)^sub-(?=.)")
DIGITS = re.compile(r"([0-9]{1,18})")
LEADING_ZEROS = re.compile(r"(?<![0-9.])0+(?=[0-9])")


def tidy(text: str) -> str:
    """Without stray spaces, and with accents composed the same way on every system."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def person(text: str) -> str:
    """The participant that `text` names: `sub-007` and `007` are both `007`."""
    return PREFIX.sub("", tidy(text))


def normalise_id(name: str) -> str:
    """The form in which names of items and blocks are compared: letter case is ignored."""
    return tidy(name).casefold()


def natural(text: str) -> tuple[list[str | int], str]:
    """A sort key that puts `run-2` before `run-10`."""
    parts: list[Any] = DIGITS.split(text.casefold())
    parts[1::2] = map(int, parts[1::2])
    return parts, text


def lookalikes(names: Iterable[str]) -> list[list[str]]:
    """The groups of names that differ only by letter case or leading zeros."""
    groups = defaultdict(set)
    for name in names:
        groups[LEADING_ZEROS.sub("", normalise_id(name))].add(name)
    return [sorted(group) for group in groups.values() if len(group) > 1]
