"""A block's paths, coloured by their rank."""

from collections.abc import Iterator

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from robopref.core.ids import normalise_id
from robopref.report import style
from robopref.report.results import Results
from robopref.report.style import Picture

MOST_NAMED, MOST_PATHS = 12, 100


def path_figures(results: Results, block: str) -> Iterator[Picture]:
    """From above, and from the side along which the paths reach furthest."""
    if (paths := results["stimuli/paths"]).empty:
        return
    order, sets = list((scores := results.order(block))["item"]), scores["set"].nunique()
    ranks = {normalise_id(item): rank for rank, item in enumerate(order[:MOST_PATHS], start=1)}
    keys = paths["item"].map({item: normalise_id(item) for item in paths["item"].unique()})
    if (ranked := paths.assign(rank=keys.map(ranks)).dropna(subset="rank")).empty:
        return
    targets = results.rows("stimuli/targets", participant="")
    target = paths[
        keys.isin(
            targets.loc[targets["block"].map(normalise_id) == normalise_id(block), "item"].map(
                normalise_id
            )
        )
    ]
    figure = style.sheet(3.7)
    style.headline(figure, results.title(block))
    along = "x" if np.ptp(ranked["x"]) >= np.ptp(ranked["y"]) else "y"
    for left, title, up in (
        (0.7, "From above", "xy".replace(along, "")),
        (4.6, "From the side", "z"),
    ):
        axes = style.place(figure, left, 0.5, 3.1, 2.6)
        _draw_paths(axes, ranked, [along, up], min(len(order), MOST_PATHS), sets == 1)
        for _, own in target.groupby("item"):
            axes.plot(own[along], own[up], "--", color=style.RED, lw=1.4, label="target", zorder=4)
        axes.set(title=title, xlabel=f"{along} (m)", ylabel=f"{up} (m)")
        axes.set_aspect(1, "datalim")
        axes.yaxis.set_inverted(up == "x")  # else the view would be from below
        axes.locator_params(nbins=4)
    figure.legend(
        *axes.get_legend_handles_labels(),
        loc="center left",
        bbox_to_anchor=(0.805, 0.48),
        fontsize=8,
        handlelength=1.4,
    )
    caption = "Each candidate's path from its start (the dot)" + (
        ". The colours are no ranking, as the items fall into sets that were never compared."
        if sets > 1
        else ", coloured from dark to light by the population's scores. The thick one leads them."
    )
    caption += " The dashed target is hidden from the rankers." * bool(len(target))
    caption += f" Only the first {MOST_PATHS} are drawn." * (len(order) > MOST_PATHS)
    data = {"candidates": ranked, "target": target}
    yield Picture(style.file_name("paths", block), figure, caption, data, block)


def _draw_paths(
    axes: Axes, ranked: pd.DataFrame, plane: list[str], last: int, ordered: bool
) -> None:
    label = style.labels(ranked["item"], 17)
    for rank, own in ranked.groupby("rank"):
        colour = mpl.colormaps["viridis"](0.92 * (rank - 1) / max(1, last - 1))
        name = f"{rank:.0f}  " * ordered + label[own["item"].iloc[0]]
        axes.plot(
            *own[plane].to_numpy().T,
            "o-",
            markevery=[0],
            ms=4,
            color=colour,
            lw=2.8 if rank == 1 and ordered else 1.1,
            zorder=3 - rank / last,
            label=name if rank < MOST_NAMED or rank == last else None,
        )
