"""The slabs that the population's split answers confine its mean to."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from robopref.core.arrays import Floats
from robopref.report import style
from robopref.report.group import space
from robopref.report.group.words import UNIT
from robopref.report.results import Results
from robopref.report.style import Picture

MOST_SLABS, FAR = 15, 100


def slab_figures(results: Results, block: str) -> Iterator[Picture]:
    """The slabs in the space, and each seen from its edge with the mean inside it."""
    population = results.by_block("group/population")[block]
    if population["alpha"].isna().all():
        return
    figure, chart, items = space.map_sheet(results, block, "Slabs")
    mean = space.points(population)[0]
    every, normals = slabs(
        results.by_block("group/graph")[block], items, mean, population["alpha"].item()
    )
    room = np.fmin(every["mean"] - every["low"], every["high"] - every["mean"])
    shown = every.loc[room.nsmallest(MOST_SLABS).index]
    _draw_in_space(chart, shown, normals[shown.index], mean)
    space.draw_population(chart, population)
    _draw_edge_on(
        style.place(figure, 6.9, space.FLOOR, 2.55, space.SIDE),
        shown,
        style.labels(items["item"], 16),
    )
    style.shared_legend(figure)
    caption = (
        "How widely must tastes scatter to explain the split votes? The vote on each pair "
        "confines the group's mean to a band (a slab) along the line between the two items, and "
        "the bands widen with the scatter α. The star is where they first all meet. Left: the "
        "bands, darker where more overlap. Right: each band seen from its end, with the share who "
        "prefer the first item; the tightest come first, and set α. A band that reaches the frame "
        "is open."
    )
    if (room < -1e-4).any():
        caption += " Where clear majorities contradict each other, the mean lies outside a slab."
    caption += f" The tightest {MOST_SLABS} of {len(every):,} are drawn." * (
        len(every) > MOST_SLABS
    )
    data = {"items": items, "slabs": every, "mean": space.mean_of(population)}
    yield Picture(style.file_name("slabs", block), figure, caption, data, block)


def slabs(
    edges: pd.DataFrame, items: pd.DataFrame, mean: Floats, alpha: float
) -> tuple[pd.DataFrame, Floats]:
    """Each slab's ends and the mean, as distances from the bisector toward item_a; the normals."""
    normals, middles = space.bisectors(items, edges)
    apart = normals.any(axis=1)
    table = edges[["item_a", "item_b", "n", "p"]].assign(
        low=-alpha * edges["far_width"],
        high=alpha * edges["near_width"],
        mean=np.sum((mean - middles) * normals, axis=1),
    )
    return table[apart].reset_index(drop=True), normals[apart]


def _draw_in_space(axes: Axes, shown: pd.DataFrame, normals: Floats, mean: Floats) -> None:
    """In the plane through the mean."""
    bands = []
    ends = shown[["low", "high"]].sub(shown["mean"], axis=0).fillna({"low": -FAR, "high": FAR})
    for (low, high), normal in zip(ends.to_numpy(), normals[:, :2], strict=True):
        if normal.any():
            across, along = normal / (normal @ normal), FAR * normal[::-1] * [1, -1]
            corners = (low, 1), (low, -1), (high, -1), (high, 1)
            bands.append([mean[:2] + end * across + side * along for end, side in corners])
    fill = (style.SKY, min(0.2, 0.9 / max(1, len(bands))))
    axes.add_collection(PolyCollection(bands, fc=fill, ec=(style.BLUE, 0.5), lw=0.5), autolim=False)


def _draw_edge_on(axes: Axes, shown: pd.DataFrame, label: dict[str, str]) -> None:
    reach = 1.15 * (shown[["low", "high", "mean"]].abs().max().max() or 1)
    low, high = shown["low"].fillna(-reach), shown["high"].fillna(reach)
    rows = range(len(shown))
    axes.barh(rows, high - low, 0.55, low, color=style.SKY, alpha=0.6, label="slab")
    axes.axvline(0, color=style.INK, lw=0.6)
    axes.plot(shown["mean"], rows, "*", color=style.RED, ms=7)
    names = [
        f"{label[row.item_a]} > {label[row.item_b]}, {row.p:.0%}" for row in shown.itertuples()
    ]
    axes.set_yticks(rows, names, size=7.5)
    axes.set(title="Each pair", xlim=(-reach, reach), ylim=(max(6, len(shown)) - 0.5, -0.5))
    axes.set_xlabel(f"toward the first item ({UNIT})")
    axes.locator_params(axis="x", nbins=4)
