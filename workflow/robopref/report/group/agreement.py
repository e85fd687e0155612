"""The figure of how far each person agrees with the others. It needs no map."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from robopref.report import style
from robopref.report.labels import name_points
from robopref.report.results import Results
from robopref.report.style import Picture

FEWEST_PEOPLE, MOST_NAMED, ROW = 3, 6, 0.34  # a row is in inches
COLUMNS = ["block", "participant", "agreement", "outlier"]


def difference_figures(results: Results) -> Iterator[Picture]:
    """A row for each block, with a dot for each person."""
    blocks = {
        block: people.dropna(subset="agreement")[COLUMNS]
        for block, people in list(results.by_block("group/people").items())[: style.MOST_BLOCKS]
        if people["agreement"].count() >= FEWEST_PEOPLE
    }
    if not blocks:
        return
    table = pd.concat(own.assign(row=row) for row, own in enumerate(blocks.values()))
    height, several = max(0.9, ROW * len(blocks)), len(results.leads) > 1
    left = 1.7 if several else 0.4
    axes = style.place(figure := style.sheet(height + 0.75), left, 0.5, 9.3 - left, height)
    axes.set(xlabel="pairs that a person answers as another person does", xlim=(-0.02, 1.02))
    axes.set_yticks(range(len(blocks) * several), list(style.labels(blocks).values()) * several)
    axes.set_ylim(len(blocks) - 0.4, -0.6)
    axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.axvline(0.5, color=style.INK, lw=0.6, ls=":")
    dots = table.round(2).groupby(["agreement", "row", "outlier"]).size().reset_index(name="n")
    sizes = 22 * dots["n"] / max(1, dots["n"].max() / 12) + 6
    colours = np.where(dots["outlier"] == 1, style.RED, style.BLUE)
    axes.scatter(dots["agreement"], dots["row"], sizes, colours, alpha=0.6, lw=0)
    least = table["agreement"].rank(method="first") <= (0 if several else FEWEST_PEOPLE)
    apart = table[least | (table["outlier"] == 1)].nsmallest(MOST_NAMED, "agreement")
    name_points(axes, apart[["agreement", "row"]].to_numpy(float), apart["participant"])
    caption = (
        "Who agrees least with the others? Each dot is a person, or several if it is larger, and "
        "those furthest left agree least. Someone who tosses a coin lies near the dotted line. "
        "Orange marks anyone who stands apart by a consistent taste of their own."
    )
    yield Picture("differences", figure, caption, table[COLUMNS])
