"""Figures of what the population and each person prefer."""

from collections.abc import Iterator

import numpy as np
from matplotlib.ticker import MaxNLocator

from robopref.cohort import headline
from robopref.names import natural
from robopref.ranking.names import HEADLINE_RANKER, PREFERS, RANKERS
from robopref.report import style
from robopref.report.results import Results, standard_error
from robopref.report.style import Panels, Picture

MOST_ITEMS, MOST_FEATURES = 20, 8
PREFERS_COLOURS = dict(zip(PREFERS, (style.BLUE, style.ORANGE, style.GREY), strict=True))


def ranking_figures(results: Results) -> Iterator[Picture]:
    """The population's scores, and everyone's ranks."""
    blocks = {
        block: table.sort_values("score", ascending=False).head(MOST_ITEMS)
        for block, table in results.by_block("ranking/population").items()
    }
    if not blocks:
        return
    height = 0.9 + 0.17 * max(len(table) for table in blocks.values())
    best = f" Only the best {MOST_ITEMS} items of a block are drawn." * (
        len(results.leading("ranking/population")) > sum(map(len, blocks.values()))
    )

    for axes, _, table in (panels := Panels(blocks, height)):
        rows = range(len(table))
        axes.errorbar(
            table["score"], rows, xerr=1.96 * standard_error(table), fmt="o", ms=4, color=style.BLUE
        )
        axes.axvline(0, color=style.GREY, lw=0.6)
        axes.set_yticks(rows, map(style.short, table["item"]), size=8)
        axes.set(xlabel="log-worth", ylim=(len(table) - 0.5, -0.5))
    caption = (
        "What the population prefers: Bradley-Terry scores with 95% intervals. An item that is "
        "ahead by one is preferred 73% of the time."
    )
    yield Picture("population", panels.figure, caption + best + panels.omitted)

    if not (ranks := results.by_block("ranking/ranks")):
        return
    for axes, block, table in (panels := Panels(ranks, height + 0.3, most_columns=2)):
        grid = table.pivot(index="item", columns="participant", values="rank").loc[
            blocks[block]["item"]
        ]
        named = grid.shape[1] <= style.MOST_LABELS / panels.columns
        grid = (
            grid[sorted(grid, key=natural)] if named else grid.sort_values(list(grid.index), axis=1)
        )
        image = axes.imshow(
            grid,
            cmap="cividis_r",
            aspect="auto",
            interpolation="nearest",
            vmin=1,
            vmax=table["item"].nunique(),
        )
        axes.set_yticks(range(len(grid)), map(style.short, grid.index), size=8)
        shown = [style.short(who, 10) for who in grid] if named else []
        axes.set_xticks(range(len(shown)), shown, rotation=90 * (len("".join(shown)) > 36), size=8)
        axes.set_xlabel(
            "participant" if named else f"{grid.shape[1]:,} participants, sorted by their ranks"
        )
        panels.figure.colorbar(
            image, label="rank", ticks=MaxNLocator(4, integer=True)
        ).ax.invert_yaxis()
    caption = (
        f"What each person prefers ({RANKERS[HEADLINE_RANKER]}). Yellow is their best; "
        "items are in the population's order."
    )
    yield Picture("ranks", panels.figure, caption + best + panels.omitted)
    yield from _care_figures(results)


def _care_figures(results: Results) -> Iterator[Picture]:
    """The features that people's answers follow, over all blocks."""
    if (cares := results.leading("ranking/cares")).empty:
        return
    rankings = len(cares.drop_duplicates(["participant", "block"]))
    shares = cares.pivot_table("importance", "feature", "prefers", "sum", fill_value=0) / rankings
    shares = shares.loc[shares.sum(axis=1).nlargest(MOST_FEATURES).index]
    axes, left = style.canvas(1.2 + 0.22 * len(shares)).add_subplot(), np.zeros(len(shares))
    for prefers, colour in PREFERS_COLOURS.items():
        if prefers in shares:
            axes.barh(
                range(len(shares)), shares[prefers], 0.7, left, color=colour, label=PREFERS[prefers]
            )
            left = left + shares[prefers].to_numpy()
    axes.set_yticks(
        range(len(shares)), [style.short(str(name), 50) for name in shares.index], size=8
    )
    axes.set(xlabel="mean importance", xlim=(0, 1), ylim=(len(shares) - 0.5, -0.5))
    style.shared_legend(axes.figure.figure)
    caption = (
        "What people care about: each feature's share in explaining a person's ranking, averaged "
        "over people and blocks. Short bars mean that no one feature stands out."
    )
    yield Picture("cares", axes.figure.figure, caption)


def regret_figures(results: Results) -> Iterator[Picture]:
    """Mean regret by ranker and kind of feedback."""
    if (scores := headline(results["ranking/scores"])).empty:
        return
    people = scores.groupby(["feedback", "ranker", "participant"])["regret"].mean()
    summary = people.groupby(["feedback", "ranker"]).agg(["mean", "sem"])
    kinds = [kind for kind in style.FEEDBACK if kind in set(scores["feedback"])]
    rankers = [ranker for ranker in RANKERS if ranker in set(scores["ranker"])]
    axes, width = style.canvas(3).add_subplot(), 0.8 / max(2, len(kinds))
    for place, kind in enumerate(kinds):
        own = summary.loc[kind].reindex(rankers)
        x = np.arange(len(rankers)) + width * (place - (len(kinds) - 1) / 2)
        colour, error = style.FEEDBACK_COLOURS[kind], own["sem"].fillna(0)
        axes.bar(x, own["mean"], width * 0.9, yerr=error, color=colour, label=style.FEEDBACK[kind])
    axes.set_xticks(range(len(rankers)), [RANKERS[ranker] for ranker in rankers])
    axes.set(
        ylabel="mean regret (m)"
        if len(results["stimuli/trajectories"])
        else "mean regret (feature units)",
        ylim=0,
    )
    style.shared_legend(axes.figure.figure)
    caption = (
        "Regret: how much further from the target the top-ranked item lies than the best "
        "candidate. Lower is better; whiskers are one standard error across participants."
    )
    if results["ranking/explanations"]["p_others"].any():
        caption += " Bayes alone also learns from the other participants (ranking.borrow)."
    yield Picture("regret", axes.figure.figure, caption)
