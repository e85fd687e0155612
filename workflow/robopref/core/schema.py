"""How a result table is declared. It imports no pandas, so that the Snakefile can read it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal


@dataclass(frozen=True)
class Column:
    """A column's type, and its meaning for the manual."""

    kind: Literal["text", "number", "integer", "boolean"]
    meaning: str
    optional: bool = False  # whether a stage may leave it out when it applies to no row
    numbered: bool = False  # whether `x` stands for x1, x2, …


@dataclass(frozen=True)
class TableSchema:
    """A table such as `ranking/ranks`. With `others`, the data may bring columns of its own."""

    name: str
    meaning: str
    columns: Mapping[str, Column] = field(compare=False)
    others: Column | None = None

    @property
    def path(self) -> str:
        """Its file, relative to the results folder."""
        return f"{self.name}.tsv"

    @property
    def key(self) -> str:
        """What its stage and its rule's outputs call it, such as `ranks`."""
        return self.name.rpartition("/")[2]

    def column(self, heading: str) -> Column | None:
        """The declaration that covers a heading, if any does."""
        if (plain := self.columns.get(heading)) and not plain.numbered:
            return plain
        stem = re.sub(r"[1-9][0-9]*$", "", heading)
        numbered = self.columns.get(stem) if stem != heading else None
        return numbered if numbered and numbered.numbered else self.others

    def headings(self, present: Iterable[str] = (), axes: int = 0) -> list[str]:
        """All columns in order. Numbered ones go up to `axes`, or as far as those `present`."""
        given, found = dict.fromkeys(present), []
        for name, column in self.columns.items():
            last = axes
            while f"{name}{last + 1}" in given:
                last += 1
            found += [f"{name}{n}" for n in range(1, last + 1)] if column.numbered else [name]
        declared = set(found)
        return found + [name for name in given if self.others and name not in declared]


def table(name: str, meaning: str, /, **columns: Column) -> TableSchema:
    """A table with these columns, in this order."""
    return TableSchema(name, meaning, columns)


def text(meaning: str) -> Column:
    """A column of names or words. IDs stay as they were typed."""
    return Column("text", meaning)


def number(meaning: str) -> Column:
    """A column of real numbers."""
    return Column("number", meaning)


def integer(meaning: str) -> Column:
    """A column of whole numbers."""
    return Column("integer", meaning)


def boolean(meaning: str) -> Column:
    """A column of True and False."""
    return Column("boolean", meaning)


def point(meaning: str) -> Column:
    """One column of numbers for each dimension."""
    return Column("number", meaning, optional=True, numbered=True)


def interval(name: str, meaning: str) -> dict[str, Column]:
    """An estimate, with the ends of its 95% interval as `<name>_low` and `<name>_high`."""
    return {
        name: number(meaning),
        f"{name}_low": number("The lower end of its 95% interval"),
        f"{name}_high": number("The upper end"),
    }


def optional(**columns: Column) -> dict[str, Column]:
    """Columns that a stage may leave out when they apply to no row. They then hold `n/a`."""
    return {name: replace(column, optional=True) for name, column in columns.items()}


PARTICIPANT = text("The person's ID")
BLOCK = text("The block")
ITEM = text("The item")
DECODER = text("The decoder; `n/a` for buttons and answers")
FEEDBACK = text("`observation`, `statement`, `combined`, `button` or `answer`")
RANKER = text("The ranker")
