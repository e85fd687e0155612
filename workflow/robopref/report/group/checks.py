"""Figures of how far the group analysis can be believed."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from robopref.report import style
from robopref.report.group.words import PREDICTORS, UNIT, VERDICTS
from robopref.report.results import Results
from robopref.report.style import Picture

PREDICTOR_COLOURS = dict(
    zip(
        PREDICTORS,
        (style.BLUE, style.SKY, style.PURPLE, style.GREEN, style.ORANGE, style.GREY),
        strict=True,
    )
)


def held_out_figures(results: Results) -> Iterator[Picture]:
    """The test of each block's space, on which all else in the group analysis rests."""
    if not (blocks := list(results.by_block("group/validation").items())[: style.MOST_BLOCKS]):
        return
    height = max(0.8, 0.36 * len(blocks))
    axes = style.place(figure := style.sheet(1.25 + height), 2.35, 1, 7.05, height)
    for line, (_, table) in enumerate(blocks):
        axes.axhspan(line - 0.45, line + 0.45, color=style.GREY, alpha=0.08, lw=0)
        for shift, row in zip(np.linspace(-0.3, 0.3, len(table)), table.itertuples(), strict=True):
            look = {"color": PREDICTOR_COLOURS[row.predictor], "label": PREDICTORS[row.predictor]}
            _draw_estimate(axes, row, "share", line + shift, **look)
    judged = results.leading("group/population").set_index("block")["verdict"]
    label, several = style.labels(results.leads), len(results.leads) > 1
    names = [
        f"{label[block]}\n" * several + "map " + VERDICTS[judged[block]] for block, _ in blocks
    ]
    axes.set_yticks(range(len(blocks)), names, size=8)
    axes.axvline(0.5, color=style.INK, lw=0.6, ls=":")
    axes.set(xlabel="withheld answers predicted", ylim=(len(blocks) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
    style.shared_legend(figure)
    caption = (
        "Can the map be believed? Each person's ideal point is found without some of their "
        "answers, and then predicts those. A useful map scores further right than a shuffled one "
        "(grey), and one that shows how people differ also beats one ranking for everyone "
        "(orange). Bars are 95% intervals across people, and the dotted line is a coin's score."
    )
    yield Picture("held-out", figure, caption, pd.concat(dict(blocks).values()))


def agreement_figures(results: Results) -> Iterator[Picture]:
    """Centres from EEG against centres from buttons."""
    if (summary := results["group/agreement_summary"]).empty:
        return
    rows, figure = list(summary.itertuples()), style.sheet(1.1 + 0.4 * len(summary))
    order, gap = (style.place(figure, left, 0.85, 3.8, 0.4 * len(rows)) for left in (1.4, 5.6))
    for axes, name in ((order, "same_order"), (gap, "gap")):
        for line, row in enumerate(rows):
            _draw_estimate(
                axes, row, name, line - 0.15, color=style.BLUE, label="their own buttons"
            )
            others = {"color": style.GREY, "label": "other people's buttons"}
            _draw_estimate(axes, row, f"{name}_others", line + 0.15, **others)
    order.set_yticks(range(len(rows)), [style.FEEDBACK[row.feedback] for row in rows])
    order.set(xlabel="item pairs that both ideal points order alike", ylim=(len(rows) - 0.5, -0.5))
    order.axvline(0.5, color=style.INK, lw=0.6, ls=":")
    order.xaxis.set_major_formatter(PercentFormatter(1, 0))
    gap.set(xlabel=f"distance between the two ideal points ({UNIT})", xlim=(0, None))
    gap.set(yticks=[], ylim=order.get_ylim())
    style.shared_legend(figure)
    caption = (
        "Does EEG place a person where their button presses do? It shows something personal if "
        "blue is to the right of grey in the left panel, and to its left in the right panel. Grey "
        "compares with other people's buttons, and so shows what everyone shares. Marks are means "
        "over all blocks, whether or not their maps passed the test, with 95% intervals across "
        "people."
    )
    yield Picture("agreement", figure, caption, summary)


def _draw_estimate(axes: Axes, row: Any, name: str, line: float, **look: Any) -> None:
    ends = [getattr(row, f"{name}_{end}") for end in ("low", "high")]
    axes.plot(ends, [line, line], color=look["color"], lw=1.4)
    axes.plot(getattr(row, name), line, "o", ms=4.5, **look)
