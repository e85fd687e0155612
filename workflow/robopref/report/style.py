"""One look for every figure, in the colour-blind-safe palette of Okabe and Ito."""

import io
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import matplotlib as mpl
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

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
MOST_PANELS, MOST_LABELS = 18, 45

FEEDBACK = {
    "observation": "EEG, observation",
    "statement": "EEG, statement",
    "combined": "EEG, combined",
    "button": "buttons",
    "answer": "answers",
}
FEEDBACK_COLOURS = dict(zip(FEEDBACK, (ORANGE, SKY, BLUE, GREEN, PURPLE), strict=True))
DECODERS = {"ensemble": "Ensemble", "xdawn": "xDAWN (paper)", "": ""}

mpl.rcParams.update(
    {
        "axes.edgecolor": GREY,
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 9.5,
        "axes.titleweight": "bold",
        "font.size": 9,
        "legend.frameon": False,
        "svg.hashsalt": "robopref",  # the same figure gives the same file
        "text.color": INK,
        "text.parse_math": False,  # a name with a dollar sign stays text
    }
)


@dataclass
class Picture:
    """A figure with its file name and its caption."""

    name: str
    figure: Figure
    caption: str

    def svg(self, simulated: bool) -> bytes:
        """The drawing, marked if its data is simulated."""
        if simulated:
            self.figure.suptitle(
                "SIMULATED DATA", x=0.995, ha="right", color=RED, size=8, weight="bold"
            )
        self.figure.savefig(stream := io.BytesIO(), format="svg", dpi=200, metadata={"Date": None})
        return stream.getvalue()


def canvas(height: float) -> Figure:
    """An empty figure of the page's width."""
    return Figure((WIDTH, height), layout="constrained")


class Panels:
    """A figure with one panel for each of the first blocks."""

    def __init__(
        self, blocks: Mapping[str, pd.DataFrame], height: float, most_columns: int = 3
    ) -> None:
        self.blocks = dict(list(blocks.items())[:MOST_PANELS])
        self.columns = 2 if len(self.blocks) == 4 else min(most_columns, len(self.blocks))
        self.rows = math.ceil(len(self.blocks) / self.columns)
        self.figure = canvas(height * self.rows + 0.5)
        self.omitted = (
            f" The first {MOST_PANELS} of {len(blocks)} blocks are drawn."
            if len(blocks) > MOST_PANELS
            else ""
        )

    def __iter__(self) -> Iterator[tuple[Axes, str, pd.DataFrame]]:
        for number, (block, table) in enumerate(self.blocks.items(), start=1):
            axes = self.figure.add_subplot(self.rows, self.columns, number)
            axes.set_title(f"{short(block, 24)} ({FEEDBACK[table['feedback'].iloc[0]]})")
            yield axes, block, table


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
            loc="outside lower center",
            ncols=min(len(entries), 125 // (8 + max(map(len, entries)))),
        )


def short(name: str, most: int = 22) -> str:
    """A name that fits a label. The middle goes, since names often differ only at their ends."""
    return name if len(name) <= most else f"{name[: most // 2 - 1]}…{name[-(most // 2) :]}"
