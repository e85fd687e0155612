"""A block's paths and their speed over time, coloured by their rank."""

from collections.abc import Iterator
from typing import NamedTuple

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from robopref.core.arrays import Floats
from robopref.core.ids import normalise_id
from robopref.report import style
from robopref.report.results import Results
from robopref.report.style import Picture

MOST_NAMED, MOST_PATHS, MOST_LINES = 12, 100, 300
FLAT = 0.01  # of the paths' length: a view that is no deeper than this shows one line
LEFT, RIGHT, GAP = 0.7, 7.7, 0.75  # inches
LABELS = {"seconds": "time (s)", "speed": "speed (m/s)"}


class View(NamedTuple):
    """A panel, and the columns on its axes."""

    title: str
    across: str
    up: str


def path_figures(results: Results, block: str) -> Iterator[Picture]:
    """The views in which the paths differ, and their speed."""
    if (paths := results["stimuli/paths"]).empty:
        return
    order, sets = list((scores := results.order(block))["item"]), scores["set"].nunique()
    ranks = {normalise_id(item): rank for rank, item in enumerate(order[:MOST_PATHS], start=1)}
    keys = paths["item"].map({item: normalise_id(item) for item in paths["item"].unique()})
    if (ranked := paths.assign(rank=keys.map(ranks)).dropna(subset="rank")).empty:
        return
    lines = ranked.groupby("rank")["robot"].nunique().cumsum()
    drawn = max(1, int(lines.index[lines <= max(MOST_LINES, lines.iloc[0])][-1]))
    ranked = ranked[ranked["rank"] <= drawn]
    targets = results.rows("stimuli/targets", participant="")
    own_targets = targets.loc[targets["block"].map(normalise_id) == normalise_id(block), "item"]
    target = paths[keys.isin(own_targets.map(normalise_id))]
    figure, views = style.sheet(3.7), _views(ranked)
    style.headline(figure, results.title(block))
    width = (RIGHT - LEFT + GAP) / len(views) - GAP
    for number, view in enumerate(views):
        axes = style.place(figure, LEFT + number * (width + GAP), 0.5, width, 2.6)
        _draw_paths(axes, ranked, view, drawn, sets == 1)
        for _, own in target.groupby("item"):
            axes.plot(*_line(own, view), "--", color=style.RED, lw=1.4, label="target", zorder=4)
        across, up = (LABELS.get(name, f"{name} (m)") for name in (view.across, view.up))
        axes.set(title=view.title, xlabel=across, ylabel=up)
        if view.up == "speed":
            axes.set_ylim(0, 1.05 * axes.get_ylim()[1])
        elif view.across != "seconds":
            axes.set_aspect(1, "datalim")
            axes.yaxis.set_inverted(view.up == "x")  # else the view would be from below
        axes.locator_params(nbins=4)
    figure.legend(
        *axes.get_legend_handles_labels(),
        loc="center left",
        bbox_to_anchor=(0.805, 0.48),
        fontsize=8,
        handlelength=1.4,
    )
    shown = "progress" if views[0].across == "seconds" else "path"
    caption = (
        f"How do the items move? Each line is an item's {shown} or speed, from the dot on."
        + (
            " The colours are no ranking, as the items fall into sets that were never compared."
            if sets > 1
            else " Darker lines are preferred and the thick one leads, so look for what they share."
        )
    )
    caption += " All keep to one straight line, which is drawn against time." * (shown != "path")
    caption += " Each robot has a line of its own." * bool(ranked["robot"].any())
    caption += " The dashed target is hidden from the rankers." * bool(len(target))
    caption += f" Only the first {drawn} are drawn." * (len(order) > drawn)
    data = {"candidates": ranked, "target": target}
    yield Picture(style.file_name("paths", block), figure, caption, data, block)


def _views(ranked: pd.DataFrame) -> list[View]:
    """A floor has no side view, and paths along one straight line are shown against time."""
    extent = {axis: np.ptp(ranked[axis]) for axis in "xyz"}
    along, aside = sorted("xy", key=lambda axis: -extent[axis])
    places = [View("From above", along, aside), View("From the side", along, "z")]
    places = [view for view in places if extent[view.up] > FLAT * max(extent.values())]
    return [*(places or [View("Position", "seconds", along)]), View("Speed", "seconds", "speed")]


def _line(item: pd.DataFrame, view: View) -> Floats:
    """(2, points), with a gap after each robot's."""
    robots = (own[[view.across, view.up]].to_numpy() for _, own in item.groupby("robot"))
    return np.vstack([part for points in robots for part in (points, [[np.nan] * 2])]).T


def _draw_paths(axes: Axes, ranked: pd.DataFrame, view: View, last: int, ordered: bool) -> None:
    label = style.labels(ranked["item"], 17)
    for rank, own in ranked.groupby("rank"):
        colour = mpl.colormaps["viridis"](0.92 * (rank - 1) / max(1, last - 1))
        name = f"{rank:.0f}  " * ordered + label[own["item"].iloc[0]]
        axes.plot(
            *_line(own, view),
            "o-",
            markevery=int(own["robot"].value_counts().iloc[0]) + 1,
            ms=4,
            color=colour,
            lw=2.8 if rank == 1 and ordered else 1.1,
            zorder=3 - rank / last,
            label=name if rank < MOST_NAMED or rank == last else None,
        )
