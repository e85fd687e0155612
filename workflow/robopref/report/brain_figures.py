"""Figures of the brain's response, and of what each decoder responds to."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from robopref.report import style
from robopref.report.results import Results
from robopref.report.style import Picture

MOST_PEOPLE, PEOPLE_A_ROW, RESAMPLES = 24, 4, 1000


def brain_figures(results: Results) -> Iterator[Picture]:
    """The grand average (the EEG paper's Figure 4), and each person's pattern."""
    if len(evoked := results["decoding/evoked"]):
        yield _grand_average(evoked)
    if len(patterns := results["decoding/patterns"]):
        yield _patterns(patterns, results["decoding/time_courses"])


def _grand_average(evoked: pd.DataFrame) -> Picture:
    site, times = evoked["channel"].mode()[0], np.arange(100) / 100
    people = [own for _, own in evoked[evoked["channel"] == site].groupby("participant")]
    resampled = np.random.default_rng(0).multinomial(
        len(people), [1 / len(people)] * len(people), RESAMPLES
    )
    axes = (figure := style.canvas(2.8)).add_subplot()
    for name, label, colour in (
        ("agree_uv", "agreed", style.BLUE),
        ("disagree_uv", "disagreed", style.RED),
    ):
        traces = np.array(
            [np.interp(times, own["time"], own[name], right=np.nan) for own in people]
        )
        low, high = np.quantile(resampled @ traces / len(people), [0.025, 0.975], axis=0)
        axes.fill_between(times, low, high, color=colour, alpha=0.2, lw=0)
        axes.plot(times, traces.mean(axis=0), color=colour, label=label)
    axes.axhline(0, color=style.GREY, lw=0.6)
    axes.set(xlabel="time from the statement (s)", ylabel=f"{site} (µV)", xlim=(0, 1))
    style.shared_legend(figure)
    shading = " Shading is the bootstrapped 95% interval across participants." * (len(people) > 1)
    return Picture("evoked", figure, f"The mean response to statements at {site}.{shading}")


def _patterns(patterns: pd.DataFrame, courses: pd.DataFrame) -> Picture:
    everyone = list(patterns["participant"].unique())
    people = everyone[:MOST_PEOPLE]
    rows, columns = math.ceil(len(people) / PEOPLE_A_ROW), min(len(people), PEOPLE_A_ROW)
    figure = style.canvas(0.5 + rows * (1.15 if columns > 2 else 2))
    grid = figure.add_gridspec(rows, 2 * columns, width_ratios=[1, 1.3] * columns)
    for place, who in enumerate(people):
        head, course = (figure.add_subplot(grid[2 * place + side]) for side in (0, 1))
        _draw_head(head, patterns[patterns["participant"] == who])
        head.set_title(style.short(who, 14))
        own = courses[courses["participant"] == who]
        course.axhline(0, color=style.GREY, lw=0.6)
        course.plot(own["time"], own["uv"], color=style.INK, lw=1)
        course.set_xticks([0, 0.5, 1], ["0", "0.5", "1 s"])
        course.tick_params(labelsize=7)
        course.set_ylabel("µV", size=7, labelpad=0)
    caption = (
        "What each ensemble decoder takes for disagreement: a map (nose up; red follows the curve, "
        "blue mirrors it) and its course in time. Weight only at the front suggests the eyes."
    )
    omitted = f" The first {MOST_PEOPLE} people are drawn." * (len(everyone) > MOST_PEOPLE)
    return Picture("patterns", figure, caption + omitted)


def _draw_head(axes: Axes, pattern: pd.DataFrame) -> None:
    """Electrodes as coloured dots; a bar for each channel if their places are unknown."""
    if (placed := pattern.dropna(subset="x")).empty:
        axes.bar(range(len(pattern)), pattern["weight"], color=style.GREY)
        axes.set(xticks=[], yticks=[], xlabel="channels")
        return
    axes.add_patch(Circle((0, 0), 1, fill=False, color=style.GREY, lw=0.8))
    axes.plot([-0.15, 0, 0.15], [0.99, 1.17, 0.99], color=style.GREY, lw=0.8)
    size = min(70, 1500 / len(placed))
    axes.scatter(
        placed["x"],
        placed["y"],
        size,
        placed["weight"],
        cmap="RdBu_r",
        vmin=-1,
        vmax=1,
        edgecolors=style.GREY,
        lw=0.2,
        zorder=3,
    )
    axes.set(xlim=(-1.2, 1.2), ylim=(-1.2, 1.2), aspect=1)
    axes.set_axis_off()
