"""Drawing the figures into files, several at once."""

import html
import multiprocessing
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from robopref import tsv
from robopref.progress import progress
from robopref.report.style import Drawing

Task = Callable[[], Iterable[Drawing]]


@dataclass(frozen=True)
class Drawn:
    """A figure's SVG file. Its table and its caption lie beside it, as .tsv and .html."""

    path: Path
    caption: str
    choice: str


_work: list[tuple[Task, Path, bool]] = []  # forked processes inherit it, with the tables behind it


def draw(tasks: Sequence[tuple[Task, Path]], simulated: bool, processes: int) -> list[list[Drawn]]:
    """Run each task, and write its pictures into its folder."""
    _work[:] = [(task, folder, simulated) for task, folder in tasks]
    if processes == 1 or sys.platform != "linux":  # elsewhere, system libraries break on a fork
        return [_draw(number) for number in progress(range(len(tasks)), "figures")]
    with ProcessPoolExecutor(processes, multiprocessing.get_context("fork")) as pool:
        futures = [pool.submit(_draw, number) for number in range(len(tasks))]
        return [future.result() for future in progress(futures, "figures")]


def _draw(number: int) -> list[Drawn]:
    (task, folder, simulated), drawn = _work[number], []
    for picture in task():
        path = folder / f"{picture.name}.svg"
        tsv.write(path.with_suffix(".tsv"), picture.table())
        path.write_bytes(picture.svg(simulated))
        path.with_suffix(".html").write_text(f"<p>{html.escape(picture.caption)}</p>", "utf-8")
        drawn.append(Drawn(path, picture.caption, picture.choice))
    return drawn
