"""Drawing a preference graph, a person's or the population's."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch

from robopref.report import style

MOST_NODES = 12


def own_order(edges: pd.DataFrame) -> list[str]:
    """A person's best items, by their wins less their losses."""
    wins, losses = (edges.groupby(side)["weight"].sum() for side in ("item_a", "item_b"))
    return list(wins.sub(losses, fill_value=0).nlargest(MOST_NODES).index)


def draw_graph(axes: Axes, edges: pd.DataFrame, order: list[str]) -> None:
    """Items from best to worst down a line, with arcs between them."""
    for edge in edges[edges["item_a"].isin(order) & edges["item_b"].isin(order)].itertuples():
        start, end, tied = order.index(edge.item_a), order.index(edge.item_b), edge.p == 0.5
        arrow = FancyArrowPatch(
            (0, start),
            (0, end),
            connectionstyle="arc3,rad=-0.55",
            arrowstyle="-" if tied else "-|>",
            mutation_scale=7,
            linewidth=0.4 + 2.4 * (edge.p - 0.5),
            color=style.GREY if tied else style.BLUE if start < end else style.ORANGE,
            alpha=0.75,
            shrinkA=4,
            shrinkB=4,
        )
        axes.add_patch(arrow)
    axes.scatter(np.zeros(len(order)), range(len(order)), color=style.INK, s=16, zorder=3)
    axes.set_yticks(range(len(order)), map(style.short, order), size=8)
    axes.set(xticks=[], xlim=(-0.8, 1), ylim=(len(order) - 0.6, -0.4))
    axes.set_box_aspect(1.3)
    axes.set_anchor("W")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
