"""The planner's figure: what a study of each size can expect."""

from collections.abc import Iterator
from itertools import cycle

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from robopref.report import style
from robopref.report.results import Results
from robopref.report.style import RANKERS, Picture

COLOURS = (style.ORANGE, style.SKY, style.GREEN, style.BLUE, style.PURPLE, style.RED)


def planner_figures(results: Results) -> Iterator[Picture]:
    """Each person's regret, the group's, and the error of the cohesion estimate."""
    if (person := results["planner/person"]).empty:
        return
    figure, group = style.canvas(3.7), results["planner/group"]
    own, joint, cohesion = figure.subplots(1, 3)
    for (ranker, table), dashes in zip(person.groupby("ranker"), cycle(["-", "--"])):
        _regret(own, table["comparisons"], table, color=style.INK, ls=dashes, label=RANKERS[ranker])
    for (number, table), colour in zip(group.groupby("comparisons"), cycle(COLOURS)):
        _regret(joint, table["participants"], table, color=colour, label=f"{number} comparisons")
        cohesion.plot(table["participants"], table["spread_error"], "o-", ms=3.5, color=colour)
    share = "regret, as a share of a blind pick's"
    own.set(title="Each person's best item", xlabel="comparisons a person", ylabel=share)
    joint.set(title="The group's best item", xlabel="participants", ylabel=share)
    cohesion.set(title="Cohesion", xlabel="participants", ylabel="median error of the spread")
    sizes = person["comparisons"], group["participants"], group["participants"]
    for axes, ticks in zip(figure.axes, sizes, strict=True):
        log_ticks(axes, ticks)
        axes.set_ylim(0, max(0.1, axes.get_ylim()[1]))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.grid(axis="y", lw=0.3)
    own.legend()
    figure.legend(*joint.get_legend_handles_labels(), loc="outside lower right", ncols=6)
    assumed = "{items} items, {accuracy:.0%} of answers right, spread {spread:.2f}"
    figure.supxlabel(assumed := assumed.format(**person.iloc[0]), x=0.01, ha="left", size=9)
    caption = (
        "What can a study of each size expect? Lower is better in all panels: look for the size "
        f"beyond which the curves flatten. The simulated studies have one block, with {assumed}. "
        "Bands are 95% intervals of their means, and a mark is missing where most studies would "
        "give no estimate."
    )
    yield Picture("planner", figure, caption, {"person": person, "group": group})


def log_ticks(axes: Axes, sizes: pd.Series) -> None:
    """A logarithmic axis that names the sizes which were tried."""
    axes.set_xscale("log")
    axes.set_xticks(ticks := sizes.unique(), map(str, ticks))
    axes.minorticks_off()


def _regret(axes: Axes, sizes: pd.Series, table: pd.DataFrame, color: str, **look: str) -> None:
    mean, margin = table["regret"], 1.96 * table["regret_se"]
    axes.plot(sizes, mean, marker="o", ms=3.5, color=color, **look)  # type: ignore[arg-type]
    axes.fill_between(sizes, mean - margin, mean + margin, color=color, alpha=0.12, lw=0)
