"""Figures of what the population and each person prefer."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from robopref.core.ids import natural
from robopref.ranking.names import PREFERS
from robopref.report import style
from robopref.report.graphs import draw_graph
from robopref.report.results import Results
from robopref.report.style import Picture

MOST_ITEMS, MOST_FEATURES, MOST_COLUMNS = 16, 8, 16
PREFERS_COLOURS = dict(zip(PREFERS, (style.BLUE, style.ORANGE, style.GREY), strict=True))


def preference_figures(results: Results, block: str) -> Iterator[Picture]:
    """One row for each item: the population's graph and scores, and then people's own rankings."""
    every, standings = results.order(block), results.by_block("ranking/standings").get(block)
    linked = every["set"].nunique() == 1
    standings = standings.set_index("item") if standings is not None and linked else None
    loved = [] if standings is None else standings["p_best"].nlargest(4).index
    kept = list(dict.fromkeys([every["item"].iloc[0], *loved, *every["item"]]))[:MOST_ITEMS]
    scores = every.loc[every["item"].isin(kept), ["item", "score", "low", "high", "set"]]
    edges = results.by_block("group/graph").get(block, results["group/graph"].head(0))
    items = list(scores["item"])
    figure = style.sheet(1.3 + (height := max(1.2, 0.24 * len(items))))
    style.headline(figure, results.title(block))

    def panel(left: float, width: float, title: str) -> Axes:
        axes = style.place(figure, left, 0.7, width, height)
        axes.set(title=title, yticks=[], ylim=(len(items) - 0.5, -0.5))
        return axes

    draw_graph(panel(1.5, 1.7, "Majorities"), edges, items)
    worth = panel(3.45, 5.9 if standings is None else 1.8, "The group's score")
    worth.axvline(0, color=style.GREY, lw=0.6)
    worth.hlines(range(len(items)), scores["low"], scores["high"], style.BLUE)
    worth.plot(
        scores["score"].where(scores["set"].notna()), range(len(items)), "o", ms=4, color=style.BLUE
    )
    for row in np.flatnonzero(np.diff(scores["set"].fillna(0))):
        worth.axhline(row + 0.5, color=style.INK, lw=0.6, ls=":")
    worth.set_xlabel("score (log-odds)")
    worth.locator_params(axis="x", nbins=4)
    data = {"graph": edges[["item_a", "item_b", "n", "p"]], "population": scores}
    caption = (
        "Which items does the group prefer? The items run from the leader down. An arrow points "
        "away from the item that most people prefer, and is thicker for a larger majority; orange "
        "arrows run against the overall order, and grey lines are even splits. The group's scores "
        "(Bradley and Terry, 1952) have 95% intervals, and an item that is one point ahead of "
        "another is chosen 73% of the time."
    )
    caption += " Dotted lines part sets of items that were never compared, and have no order." * (
        not linked
    )
    if standings is not None:
        ranks, standings = results.by_block("ranking/ranks")[block], standings.reindex(items)
        data["best"] = _draw_chances(panel(5.55, 1.3, "Best for a person"), standings["p_best"])
        data["ranks"] = _draw_ranks(
            panel(7.1, 2.4, "Each person's estimated rank"), ranks, standings
        )
        caption += (
            " The last two panels are estimates for single people, which may draw on the others' "
            "answers: the chance that an item is the best for a person picked at random, and the "
            "ranks that people would give it."
        )
    caption += f" Only {MOST_ITEMS} of the {len(every):,} items are drawn." * (
        len(every) > MOST_ITEMS
    )
    yield Picture(style.file_name("preferences", block), figure, caption, data, block)


def _draw_chances(axes: Axes, chances: pd.Series) -> pd.DataFrame:
    bars = axes.barh(range(len(chances)), chances.fillna(0), 0.6, color=style.BLUE)
    axes.bar_label(bars, [f"{p:.0%}" * (p >= 0.005) for p in chances], size=7.5, padding=2)
    axes.set(xlabel="chance", xlim=(0, 1.3), xticks=[0, 1])
    axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
    return chances.reset_index()


def _draw_ranks(axes: Axes, ranks: pd.DataFrame, standings: pd.DataFrame) -> pd.DataFrame:
    """A column for each person or, if they are many, for each rank."""
    if standings["people"].max() <= MOST_COLUMNS:
        grid = ranks.pivot(index="item", columns="participant", values="rank")
        grid = grid[sorted(grid, key=natural)].reindex(standings.index)
        shade, pattern, label = 1 - (grid - 1) / ranks["item"].nunique(), "{:.0f}", "rank"
        names = list(style.labels(grid, 8).values())
    else:
        grid = standings.filter(regex=r"^rank\d+$").dropna(axis=1, how="all")
        grid = grid.iloc[:, : ranks["item"].nunique()]
        names = [name.removeprefix("rank") for name in grid]
        grid = grid.set_axis(pd.Index(names, name="rank"), axis=1)
        shade, pattern, label = grid / grid.max(axis=None), "{:.0%}", "share"
        axes.set(title="Estimated share of people", xlabel="rank")
    axes.imshow(
        shade**2 if label == "rank" else shade,
        "Blues",
        vmin=0,
        vmax=1.1,
        aspect="auto",
        interpolation="none",
    )
    upright = len(names) * (max(map(len, names)) + 1) <= 42
    axes.set_xticks(range(len(names)), names, rotation=0 if upright else 90, size=7.5)
    axes.tick_params(length=0)
    for (row, column), value in np.ndenumerate(grid.to_numpy(float)):
        if value >= 0.005:
            colour = "white" if shade.iat[row, column] > 0.75 else style.INK
            words = pattern.format(value).removesuffix("%" * (len(names) > 7))
            axes.text(column, row, words, ha="center", va="center", size=7, color=colour)
    if label == "share" and len(names) > 7:
        axes.set_title("Estimated share of people (%)")
    return grid.stack().rename(label).reset_index()


def care_figures(results: Results) -> Iterator[Picture]:
    """The features that people's answers follow, over all blocks."""
    if (leading := results.leading("ranking/cares")).empty:
        return
    cares = results.rows("ranking/mean_cares", feedback=leading["feedback"].iloc[0])
    shares = cares.pivot(index="feature", columns="prefers", values="importance").fillna(0)
    shares = shares.loc[shares.sum(axis=1).nlargest(MOST_FEATURES).index]
    figure, left = style.sheet(1.05 + 0.22 * len(shares)), np.zeros(len(shares))
    axes = style.place(figure, 3.4, 0.8, 6, 0.22 * len(shares))
    for prefers, colour in PREFERS_COLOURS.items():
        if prefers in shares:
            axes.barh(
                range(len(shares)), shares[prefers], 0.7, left, color=colour, label=PREFERS[prefers]
            )
            left = left + shares[prefers].to_numpy()
    axes.set_yticks(range(len(shares)), style.labels(shares.index, 50).values(), size=8)
    axes.set(xlabel="mean importance (0 to 1)", xlim=(0, 1), ylim=(len(shares) - 0.5, -0.5))
    style.shared_legend(figure)
    caption = (
        "Which features explain people's own rankings? A longer bar is a larger share in "
        "explaining a ranking, averaged over people and blocks, and its colours say whether "
        "people want more or less of the feature. If all bars are short, no one feature stands "
        "out."
    )
    yield Picture("cares", figure, caption, shares.reset_index())
