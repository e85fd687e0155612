"""Figures of data quality and decoding."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from robopref.cohort import headline
from robopref.report import style
from robopref.report.results import Results
from robopref.report.style import Picture


def artifact_figures(results: Results, limits: Mapping[str, float]) -> Iterator[Picture]:
    """Each person's share of bad windows against the limit."""
    if (quality := results["decoding/quality"]).empty:
        return
    axes = style.canvas(2.4).add_subplot()
    over = quality["bad_fraction"] > limits["max_bad_fraction"]
    bars = axes.bar(
        range(len(quality)),
        quality["bad_fraction"],
        0.6,
        color=np.where(over, style.RED, style.BLUE),
    )
    if len(quality) <= 20:
        axes.bar_label(bars, fmt="{:.0%}", size=8)
    axes.axhline(limits["max_bad_fraction"], color=style.INK, ls="--", lw=0.8)
    axes.set(ylim=(0, 1.1), ylabel=f"windows over {limits['peak_to_peak_uv']:g} µV")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    _participant_axis(axes, list(quality["participant"]))
    caption = "Artifacts. Anyone above the dashed line is excluded; the others keep every trial."
    yield Picture("artifacts", axes.figure.figure, caption)


def decoding_figures(results: Results) -> Iterator[Picture]:
    """Each person's AUC by kind of feedback."""
    scores = headline(results["decoding/scores"]).dropna(subset="auc")
    if scores.empty:
        return
    axes = style.canvas(3.2).add_subplot()
    people = list(scores["participant"].unique())
    kinds = [kind for kind in style.FEEDBACK if kind in set(scores["feedback"])]
    for place, kind in enumerate(kinds):
        own, colour = scores[scores["feedback"] == kind], style.FEEDBACK_COLOURS[kind]
        x = own["participant"].map(people.index) + 0.15 * (place - (len(kinds) - 1) / 2)
        fill = np.where(own["p_value"] < 0.05, colour, "white")
        axes.scatter(x, own["auc"], c=fill, edgecolors=colour, marker="^osD"[place], zorder=3)
        axes.scatter([], [], c=colour, marker="^osD"[place], label=style.FEEDBACK[kind])
    axes.axhline(0.5, color=style.INK, ls="--", lw=0.8, label="chance")
    axes.set(ylim=(min(0.4, scores["auc"].min() - 0.05), 1.03), ylabel="AUC, out of sample")
    _participant_axis(axes, people)
    style.shared_legend(axes.figure.figure)
    caption = "Decoding in five chronological folds. Filled marks are above chance at p < 0.05."
    yield Picture("decoding", axes.figure.figure, caption)


def _participant_axis(axes: Axes, people: Sequence[str]) -> None:
    step = len(people) // style.MOST_LABELS + 1
    labels = [style.short(who, 14) for who in people[::step]]
    upright = sum(len(label) + 2 for label in labels) < 110
    axes.set_xticks(range(0, len(people), step), labels, rotation=0 if upright else 90)
    margin = max(0.6, (6 - len(people)) / 2)
    axes.set(xlabel="participant", xlim=(-margin, len(people) - 1 + margin))
