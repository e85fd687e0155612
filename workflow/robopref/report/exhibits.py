"""The figures as they are numbered through the page, and as `snakemake --report` lists them."""

import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, count
from pathlib import Path

from robopref.io.store import Cached
from robopref.report import style
from robopref.report.drawing import Drawn, draw
from robopref.report.outline import Gallery, Section

MOST_GALLERY_BYTES = 4_500_000  # of one gallery's SVG files; the rest are only in the folder
MOST_LABEL = 60  # characters, of up to 4 bytes, in a folder's name


@dataclass(frozen=True)
class Exhibit:
    """A numbered figure: one drawing, or one each `of` several people or blocks."""

    number: int
    of: str
    drawings: list[Drawn]

    @property
    def embedded(self) -> list[Drawn]:
        """As many as the page has room for."""
        sizes = accumulate(len(drawing.svg) for drawing in self.drawings)
        return self.drawings[: max(1, sum(size <= MOST_GALLERY_BYTES for size in sizes))]


def draw_exhibits(
    outline: Sequence[Section], simulated: bool, processes: int, cached: Cached
) -> dict[str, list[Exhibit]]:
    """Draw everything, and return each section's figures under its title."""
    parts = [
        (section, part if isinstance(part, Gallery) else Gallery("", [part]))
        for section in outline
        for part in section.figures
    ]
    tasks = [task for _, part in parts for task in part.tasks]
    drawn, numbers = iter(draw(tasks, simulated, processes, cached)), count(1)
    exhibits: dict[str, list[Exhibit]] = {section.title: [] for section in outline}
    for section, part in parts:
        own = [drawing for _ in part.tasks for drawing in next(drawn)]
        for group in [own] if part.of and own else [[drawing] for drawing in own]:
            exhibits[section.title].append(Exhibit(next(numbers), part.of, group))
    return exhibits


def write_labelled(exhibits: Mapping[str, Sequence[Exhibit]], folder: Path) -> None:
    """Each figure as SECTION/FIGURE/OF/NAME.svg with its caption: Snakemake labels by path."""
    for section, own in exhibits.items():
        for exhibit in own:
            choices = style.labels((drawing.choice for drawing in exhibit.drawings), MOST_LABEL)
            for drawing in exhibit.drawings:
                figure = f"{exhibit.number:02} {drawing.title}"
                labels = section, figure, choices[drawing.choice] or "the whole study"
                path = folder.joinpath(*map(_folder_name, labels), f"{drawing.name}.svg")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(drawing.svg, "utf-8")
                path.with_suffix(".html").write_text(html.escape(drawing.caption), "utf-8")


def _folder_name(label: str) -> str:
    words = "".join(sign if sign.isalnum() or sign in "'(),-_#…" else " " for sign in label)
    return " ".join(words.split())[:120] or "unnamed"
