"""Figures of the group analysis."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyArrowPatch

from robopref.arrays import Floats
from robopref.report import style
from robopref.report.labels import name_points
from robopref.report.results import Results
from robopref.report.style import Panels, Picture

REGIONS = {
    "bounded": (style.BLUE, "o"),
    "unbounded": (style.SKY, "^"),
    "inconsistent": (style.ORANGE, "X"),
}
MOST_NODES = 12


def group_figures(results: Results) -> Iterator[Picture]:
    """The population's graph, everyone's place in the space, and their distinctiveness."""
    orders = results.by_block("ranking/population")
    if graphs := results.by_block("group/graph"):
        for axes, block, edges in (panels := Panels(graphs, 2.7)):
            _draw_graph(axes, edges, list(orders[block].nlargest(MOST_NODES, "score")["item"]))
        caption = (
            f"The population's preference graph, among at most its best {MOST_NODES} items. An "
            "arrow points from the item that most people prefer, and is thicker for a larger "
            "majority. Blue arrows follow the overall order, orange ones run against it, and grey "
            "lines are even splits."
        )
        yield Picture("graph", panels.figure, caption + panels.omitted)

    people, spaces = results.by_block("group/people"), results["group/space"].groupby("block")
    if populations := results.by_block("group/population"):
        for axes, block, population in (panels := Panels(populations, 4.2, most_columns=2)):
            _draw_space(axes, spaces.get_group(block), people.get(block), population)
        style.shared_legend(panels.figure)
        caption = (
            "Each person's Chebyshev centre among the items; a larger mark is several people. The "
            "circles lie at α and 2α from the population's mean. The items' root-mean-square "
            "distance from the origin is the unit."
        )
        yield Picture("centres", panels.figure, caption + panels.omitted)

    if people:
        for axes, _, table in (panels := Panels(people, 2.6)):
            _draw_distinctiveness(axes, table)
        caption = (
            "Distinctiveness: how far a person must stand from the group's reference point for "
            "their answers to hold. At zero they agree with it entirely."
        )
        yield Picture("distinctiveness", panels.figure, caption + panels.omitted)


def _draw_graph(axes: Axes, edges: pd.DataFrame, order: list[str]) -> None:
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


def _draw_space(
    axes: Axes, space: pd.DataFrame, people: pd.DataFrame | None, population: pd.DataFrame
) -> None:
    items, mean, alpha = _plane(space), _plane(population)[0], population["alpha"].iloc[0]
    reach = np.abs(items).max() + 1.2
    for region, table in people.groupby("region") if people is not None else ():
        places, counts = np.unique(
            np.clip(_plane(table), -reach, reach).round(2), axis=0, return_counts=True
        )
        colour, marker = REGIONS[region]
        sizes = 16 * np.sqrt(counts) / max(1, np.sqrt(counts.max()) / 4)
        axes.scatter(
            places[:, 0],
            places[:, 1],
            sizes,
            colour,
            marker=marker,
            alpha=0.8,
            lw=0,
            clip_on=False,
            rasterized=len(places) > 500,
        )
        axes.scatter([], [], 24, colour, marker=marker, lw=0, label=f"{region} region")
    axes.scatter(items[:, 0], items[:, 1], 18, style.INK, marker="s", label="item", zorder=4)
    if np.isfinite(alpha):
        axes.scatter(
            mean[0], mean[1], 90, style.RED, marker="*", label="population's mean", zorder=5
        )
        for times in (1, 2):
            axes.add_patch(
                Circle(
                    mean,
                    times * alpha,
                    fill=False,
                    color=style.RED,
                    lw=0.8,
                    ls=("-", "--")[times - 1],
                )
            )
    flat = "x2" not in space or space["x2"].isna().all()
    axes.set(
        xlim=(-reach, reach),
        ylim=(-reach, reach),
        aspect=1,
        xlabel="x1",
        ylabel="" if flat else "x2",
    )
    name_points(axes, items, space["item"])


def _draw_distinctiveness(axes: Axes, people: pd.DataFrame) -> None:
    axes.set_xlabel("distinctiveness")
    if people["trust"].isna().all():
        top = people["distinctiveness"].max() or 1
        axes.hist(people["distinctiveness"], 15, range=(0, top), color=style.BLUE, rwidth=0.9)
        axes.set_ylabel("people")
        axes.yaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
        return
    people = people.dropna(subset="trust")
    axes.scatter(
        people["distinctiveness"],
        people["trust"],
        14,
        style.BLUE,
        alpha=0.7,
        rasterized=len(people) > 500,
    )
    axes.set(
        ylabel="trust score (0 to 100)",
        ylim=(0, 100),
        xlim=np.array([-0.05, 1.1]) * (people["distinctiveness"].max() or 1),
    )
    furthest = people[people["distinctiveness"] > 0].nlargest(3, "distinctiveness")
    name_points(axes, furthest[["distinctiveness", "trust"]].to_numpy(), furthest["participant"])


def _plane(table: pd.DataFrame) -> Floats:
    """The first two coordinates; a space of one dimension lies along the first axis."""
    return np.asarray(table.reindex(columns=["x1", "x2"]).fillna({"x2": 0}), float)
