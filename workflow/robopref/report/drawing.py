"""Drawing the figures, several at once."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from robopref.core.parallel import in_parallel
from robopref.io import tsv
from robopref.report.style import Drawing, look

Task = Callable[[], Iterable[Drawing]]


@dataclass(frozen=True)
class Drawn:
    """A finished figure, with the text of its SVG file and of its table."""

    name: str
    caption: str
    choice: str
    svg: str
    table: str

    @property
    def title(self) -> str:
        """The caption's first sentence."""
        return re.split(r"(?<=[.?])(?<!et al\.) ", self.caption, maxsplit=1)[0]

    @property
    def files(self) -> dict[str, bytes]:
        """By their suffixes."""
        return {".svg": self.svg.encode(), ".tsv": self.table.encode()}


def draw(tasks: Sequence[Task], simulated: bool, processes: int) -> list[list[Drawn]]:
    """The figures of each task."""
    with look():
        return in_parallel((partial(_draw, t, simulated) for t in tasks), processes, "figures")


def _draw(task: Task, simulated: bool) -> list[Drawn]:
    return [
        Drawn(
            picture.name,
            picture.caption,
            picture.choice,
            picture.svg(simulated).decode(),
            tsv.text(picture.table()),
        )
        for picture in task()
    ]
