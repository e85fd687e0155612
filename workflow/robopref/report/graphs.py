"""Drawing a preference graph, a person's or the population's."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from robopref.report import style

MOST_NODES = 12
HEAD = 0.075  # an arrow head's length, in inches


def own_order(edges: pd.DataFrame) -> list[str]:
    """A person's best items and those that they beat, by their wins less their losses."""
    wins, losses = (edges.groupby(side)["weight"].sum() for side in ("item_a", "item_b"))
    net = wins.sub(losses, fill_value=0)
    pairs = edges.sort_values("item_a", key=lambda items: -items.map(net), kind="stable")
    kept = pd.unique(pairs[["item_a", "item_b"]].to_numpy().ravel())[:MOST_NODES]
    return list(net[kept].nlargest(MOST_NODES).index)


def draw_graph(axes: Axes, edges: pd.DataFrame, order: Sequence[str]) -> None:
    """Items from best to worst down a line, with arcs between them. The panel must be placed.

    An arc with the order bows to the right, and one against it to the left.
    """
    width, height = np.array(axes.bbox.size) / axes.figure.dpi
    row = height / len(order)  # in inches, like everything across
    start, end = (pd.Index(order).get_indexer(edges[side]) for side in ("item_a", "item_b"))
    shown = (start >= 0) & (end >= 0)
    start, end, p = start[shown, None], end[shown, None], edges["p"].to_numpy()[shown]
    turn = np.linspace(0, np.pi, 17)
    bow = 0.58 * width * (end - start) / max(1, len(order) - 1)
    bow = np.where(bow < 0, 0.6 * bow - 0.06, bow + 0.06)
    along = turn / np.pi - 0.1 * np.sin(2 * turn)
    arcs = np.stack([bow * np.sin(turn), row * (start + (end - start) * along)], axis=-1)
    colours = np.where(p == 0.5, style.GREY, np.where(bow[:, 0] > 0, style.BLUE, style.ORANGE))
    tip, forward = arcs[:, 9], arcs[:, 9] - arcs[:, 7]
    forward = HEAD * forward / np.linalg.norm(forward, axis=1, keepdims=True)
    side = 0.4 * forward[:, ::-1] * [1, -1]
    heads = np.stack([tip, tip - forward + side, tip - forward - side], axis=1)[p > 0.5]
    thickness = 0.7 + 1.8 * (p - 0.5)
    axes.add_collection(
        LineCollection(list(arcs / [1, row]), colors=list(colours), lw=thickness, alpha=0.7)
    )
    axes.add_collection(PolyCollection(list(heads / [1, row]), fc=list(colours[p > 0.5]), zorder=3))
    axes.plot(np.zeros(len(order)), range(len(order)), "o", color=style.INK, ms=4, zorder=4)
    axes.set_yticks(range(len(order)), style.labels(order).values(), size=8)
    axes.set(xticks=[], xlim=(-0.36 * width - 0.06, 0.64 * width + 0.06))
    axes.set_ylim(len(order) - 0.5, -0.5)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
