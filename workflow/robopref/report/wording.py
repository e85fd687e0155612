"""Small turns of phrase that the sentences share."""

from collections.abc import Iterable

from robopref.core.errors import truncated_list

KOLKHORST, VELLA = "Kolkhorst et al. (2019)", "Vella et al. (2022)"


class Detail(str):
    """A sentence of evidence. It stands at the head of its section, and not in the opening."""

    __slots__ = ()


class Caution(str):
    """A sentence that limits a finding. It is marked, and is the last to be cut short."""

    __slots__ = ()


def quoted(name: object) -> str:
    """A user's name for something, set off from our own words."""
    return f"“{name}”"


def people(number: float) -> str:
    """As in "1 person" and "2 people"."""
    return "1 person" if number == 1 else f"{number:,.0f} people"


def every(things: Iterable[object]) -> str:
    """All of them, as in "a, b and c"."""
    *first, last = map(str, things)
    return f"{', '.join(first)} and {last}" if first else last


def some(things: Iterable[object], most: int) -> str:
    """`every` one, or the first `most` and how many more there are."""
    things = list(things)
    return every(things) if len(things) <= most else truncated_list(things, most)


def chance(probability: float) -> str:
    """A percentage that never claims certainty."""
    return "over 99%" if probability > 0.99 else f"{probability:.0%}"


def p_value(p: float) -> str:
    """As in "p = 0.154"."""
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
