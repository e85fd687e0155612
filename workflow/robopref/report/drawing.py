"""Drawing the figures, several at once."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from robopref.core.parallel import in_parallel
from robopref.io import store, tsv
from robopref.report.style import Drawing, look

Task = Callable[[], Iterable[Drawing]]


@dataclass(frozen=True)
class Reusable:
    """A task whose figures are kept from run to run, for as long as `key` stays the same."""

    task: Task
    key: str

    def __call__(self) -> Iterable[Drawing]:
        """Draw afresh."""
        return self.task()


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


def draw(
    tasks: Sequence[Task], simulated: bool, processes: int, cached: store.Cached
) -> list[list[Drawn]]:
    """The figures of each task."""

    def recall(task: Task) -> list[Drawn]:
        if not isinstance(task, Reusable):
            return _draw(task, simulated)
        kept = cached(f"{task.key} {simulated}", partial(_draw, task, simulated))
        return list(store.rebuild(kept, list[Drawn]))

    with look():
        drawn = in_parallel((partial(recall, task) for task in tasks), processes, "figures")
    for task in tasks if processes > 1 else ():
        if isinstance(task, Reusable):
            recall(task)  # the cache deletes what this process has not asked for
    return drawn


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
