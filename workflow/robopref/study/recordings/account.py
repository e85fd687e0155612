"""What the readers understood of a participant's files, for the check to show."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from robopref.core.errors import truncated_list
from robopref.core.ids import tidy
from robopref.study.tables import Table

UNUSED = "not used"


@dataclass
class Account:
    """Sentences without their full stops."""

    understood: list[str] = field(default_factory=list)  # how the files were read
    notes: list[str] = field(default_factory=list)  # what was left out
    doubts: list[str] = field(default_factory=list)  # what should be looked at
    tasks: list[str] = field(default_factory=list)  # the BIDS tasks that hold trials

    def tally(self, what: str, texts: Iterable[str], meaning: Callable[[str], str]) -> None:
        """How often each code or key occurs, and what it was taken for."""
        by_meaning: dict[str, list[str]] = {}
        for text, number in Counter(texts).most_common():
            by_meaning.setdefault(meaning(text) or UNUSED, []).append(counted(text, number))
        parts = [
            f"{truncated_list(by_meaning[name], 12)} {'' if name == UNUSED else 'as '}{name}"
            for name in sorted(by_meaning, key=lambda name: (name == UNUSED, name))
        ]
        self.understood += [f"{what} {'; '.join(parts)}"] * bool(parts)

    def unused_columns(self, what: str, table: Table, *used: str) -> None:
        """Name a table's other columns, once for all tables that are alike."""
        others = table.other_headings(*used)
        if others and (line := f"{what} not used: {truncated_list(others)}") not in self.understood:
            self.understood.append(line)


def counted(text: str, number: int) -> str:
    """A code and how often it occurs, for a message."""
    return f"'{tidy(text)[:30]}' ({number:,})" if text else f"none ({number:,})"
