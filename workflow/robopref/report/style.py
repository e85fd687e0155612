"""One look for every figure, in the colour-blind-safe palette of Okabe and Ito."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import cycle
from typing import Any, Protocol

import matplotlib as mpl
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from robopref.core.methods import Labels
from robopref.eeg import decoders
from robopref.io.digest import digest
from robopref.ranking import rankers

BLUE, ORANGE, GREEN, RED, PURPLE, SKY = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
)
GREY, INK = "#9AA3AD", "#1F2933"
WIDTH = 9.6  # inches
MOST_BLOCKS, MOST_LABELS = 24, 45

FEEDBACK = {
    "observation": "EEG, observation",
    "statement": "EEG, statement",
    "combined": "EEG, combined",
    "button": "buttons",
    "answer": "answers",
}
FEEDBACK_COLOURS = dict(zip(FEEDBACK, (ORANGE, SKY, BLUE, GREEN, PURPLE), strict=True))
DECODERS, RANKERS = Labels(decoders.DECODERS), Labels(rankers.RANKERS)

LOOK: Any = {
    "axes.edgecolor": GREY,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 9.5,
    "axes.titleweight": "bold",
    "axes.titley": 1,  # a fixed place spares measuring everything round the panel
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "font.size": 9,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "robopref",  # the same figure gives the same file
    "text.color": INK,
    "text.parse_math": False,  # a name with a dollar sign stays text
}


class Drawing(Protocol):
    """What the report needs of a figure. Those with a `choice` are shown one at a time, behind a
    picker that lists those words.
    """

    name: str
    caption: str
    choice: str

    def table(self) -> pd.DataFrame:
        """The data that it draws."""

    def svg(self, simulated: bool) -> bytes:
        """The file, marked if its data is simulated."""


@dataclass
class Picture:
    """A `Drawing` by Matplotlib. `data` is one table, or one for each named panel."""

    name: str
    figure: Figure
    caption: str
    data: pd.DataFrame | Mapping[str, pd.DataFrame]
    choice: str = ""

    def table(self) -> pd.DataFrame:
        """The data as one table, with a `panel` column if it has several parts."""
        if isinstance(self.data, pd.DataFrame):
            return self.data
        parts = {panel: part for panel, part in self.data.items() if len(part)}
        return pd.concat(parts, names=["panel"]).reset_index("panel").reset_index(drop=True)

    def svg(self, simulated: bool) -> bytes:
        """The drawing, marked if its data is simulated. Its text stays text, for editing."""
        if simulated:
            top = 1 - 0.04 / self.figure.get_figheight()
            mark: Any = {"ha": "right", "color": RED, "size": 8, "weight": "bold"}
            self.figure.suptitle("SIMULATED DATA", x=0.995, y=top, **mark)
            if engine := self.figure.get_layout_engine():
                engine.set(rect=(0, 0, 1, top - 0.1 / self.figure.get_figheight()))  # type: ignore[call-arg]
        FigureCanvasSVG(self.figure)
        if engine := self.figure.get_layout_engine():
            engine.execute(self.figure)  # left to `savefig`, it would draw everything twice
            self.figure.set_layout_engine(None)
        with look():
            self.figure.savefig(
                stream := io.StringIO(), format="svg", dpi=200, metadata={"Date": None}
            )
        return compact(stream.getvalue())


def look() -> AbstractContextManager[None]:
    """The settings under which every figure is made and saved."""
    return mpl.rc_context(LOOK)


def decoder_colours(names: Iterable[str]) -> dict[str, str]:
    """The distinct decoders, ours first, each with its colour."""
    ordered = DECODERS.ordered([*DECODERS, *(present := set(names))])
    colours = zip(ordered, cycle((BLUE, ORANGE, GREEN, PURPLE, SKY, RED, GREY)))
    return {name: colour for name, colour in colours if name in present}


def compact(svg: str) -> bytes:
    """Without indents, turns by nothing, needless digits, or characters that XML forbids."""

    def shortened(path: re.Match[str]) -> str:
        return re.sub(r"(?<=\.\d\d)\d+|\s+(?=[A-Za-z])|(?<=[A-Z]) ", "", path[0])

    svg = re.sub(r'(?m)^ +|[\x00-\x08\x0b-\x1f]| transform="rotate\(-0 [\d. -]*\)"(?=>)', "", svg)
    return re.sub(r'(?<=<path d=")[^"]*', shortened, svg).encode()


def canvas(height: float) -> Figure:
    """An empty figure of the page's width, which lays its panels out by itself."""
    return Figure((WIDTH, height), layout="constrained")


def sheet(height: float) -> Figure:
    """An empty figure for `place`. It is several times quicker to draw than a `canvas`."""
    return Figure((WIDTH, height))


def place(figure: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    """A panel at a fixed place, in inches."""
    across, up = figure.get_size_inches()
    return figure.add_axes((left / across, bottom / up, width / across, height / up))


def headline(figure: Figure, text: str, below: str = "") -> None:
    """A title at the top left of a `sheet`, with a line of smaller text below it."""
    for words, drop, weight, size in ((text, 0.2, "bold", 10.5), (below, 0.4, "normal", 8.5)):
        if words:
            figure.text(0.005, 1 - drop / figure.get_figheight(), words, weight=weight, size=size)


def file_name(kind: str, name: str) -> str:
    """A figure's file name for a user's ID: safe on any system, and different for each ID."""
    safe = re.sub("[^A-Za-z0-9_-]+", "_", name)[:40]
    return f"{kind}-{safe}" + f"-{digest(name)[:6]}" * (safe != name)


def shared_legend(figure: Figure) -> None:
    """One legend below all panels, with each label once."""
    entries: dict[str, Artist] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    if entries:
        figure.legend(
            [*entries.values()],
            [*entries],
            loc="outside lower center" if figure.get_layout_engine() else "lower center",
            ncols=len(entries) if sum(8 + len(label) for label in entries) < 135 else 3,
        )


def short(name: str, most: int = 22) -> str:
    """A name that fits a label. The middle goes, since names often differ only at their ends."""
    return name if len(name) <= most else f"{name[: most // 2 - 1]}…{name[-(most // 2) :]}"


def labels(names: Iterable[str], most: int = 22) -> dict[str, str]:
    """A `short` label for each name, no two alike.

    If need be, long names lose the words that they all share, or else those that they share with
    the names that they would be taken for. The last resort is a number.
    """
    plain = {name: short(name, most) for name in names}
    if len(set(plain.values())) == len(plain):
        return plain
    alike = defaultdict(list)
    for name in (long := [name for name in plain if len(name) > most]):
        alike[plain[name]].append(name)
    for groups in ([long], alike.values()):
        found = plain | {n: short(own, most) for g in groups for n, own in _own_words(g).items()}
        if len(set(found.values())) == len(found):
            return found
    numbers = {name: f" #{number}" for number, name in enumerate(long, start=1)}
    return plain | {name: short(name, most - len(end)) + end for name, end in numbers.items()}


def _own_words(names: list[str]) -> dict[str, str]:
    """Each name with dots in the place of the words that all have."""
    words = {name: re.findall(r"[^-_ ]+[-_ ]*|[-_ ]+", name) for name in names}
    shared = set.intersection(*map(set, words.values())) if len(names) > 1 else set()
    return {
        name: re.sub("[-_ ]*…+", "…", "".join("…" if word in shared else word for word in own))
        for name, own in words.items()
    }
