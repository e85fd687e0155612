"""Drawing the figures into files, several at once."""

import html
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from robopref.core.parallel import in_parallel
from robopref.io import tsv
from robopref.report.style import Drawing, look

Task = Callable[[], Iterable[Drawing]]


@dataclass(frozen=True)
class Drawn:
    """A figure's SVG file. Its table and its caption lie beside it, as .tsv and .html."""

    path: Path
    caption: str
    choice: str


def draw(tasks: Sequence[tuple[Task, Path]], simulated: bool, processes: int) -> list[list[Drawn]]:
    """Run each task, and write its pictures into its folder."""
    with look():
        return in_parallel(
            (partial(_draw, *task, simulated) for task in tasks), processes, "figures"
        )


def _draw(task: Task, folder: Path, simulated: bool) -> list[Drawn]:
    drawn = []
    for picture in task():
        path = folder / f"{picture.name}.svg"
        tsv.write(path.with_suffix(".tsv"), picture.table())
        path.write_bytes(picture.svg(simulated))
        path.with_suffix(".html").write_text(f"<p>{html.escape(picture.caption)}</p>", "utf-8")
        drawn.append(Drawn(path, picture.caption, picture.choice))
    return drawn
