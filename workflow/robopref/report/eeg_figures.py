"""Figures of data quality and of how well decoding works."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from robopref.report import style
from robopref.report.brain_figures import brain_figures
from robopref.report.results import Results
from robopref.report.style import Picture

DECODER_COLOURS = {"ensemble": style.BLUE, "xdawn": style.ORANGE}
KINDS = ("observation", "statement", "combined")


def artifact_figures(results: Results, limits: Mapping[str, float]) -> Iterator[Picture]:
    """Each person's share of bad windows against the limit."""
    if (quality := results["decoding/quality"]).empty:
        return
    axes = (figure := style.canvas(2.4)).add_subplot()
    colours = np.where(quality["bad_fraction"] > limits["max_bad_fraction"], style.RED, style.BLUE)
    bars = axes.bar(range(len(quality)), quality["bad_fraction"], 0.6, color=colours)
    if len(quality) <= 20:
        axes.bar_label(bars, fmt="{:.0%}", size=8)
    axes.axhline(limits["max_bad_fraction"], color=style.INK, ls="--", lw=0.8)
    axes.set(ylim=(0, 1.1), ylabel=f"windows over {limits['peak_to_peak_uv']:g} µV")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    _participant_axis(axes, list(quality["participant"]))
    caption = "Artifacts. Anyone above the dashed line is excluded; the others keep every trial."
    yield Picture("artifacts", figure, caption)


def decoding_figures(results: Results) -> Iterator[Picture]:
    """Both decoders against chance, how they learn, and what they respond to."""
    scores = results["decoding/scores"].dropna(subset="auc")
    if kinds := [kind for kind in KINDS if kind in set(scores["feedback"])]:
        yield _auc(scores[scores["decoder"] != ""], kinds)
    if len(results["decoding/learning_curve"].dropna()):
        yield _learning(
            results["decoding/learning_curve"].dropna(), results["decoding/predictions"]
        )
    if len(alignment := results["decoding/alignment"]):
        yield _alignment(alignment)
    yield from brain_figures(results)


def _auc(scores: pd.DataFrame, kinds: Sequence[str]) -> Picture:
    figure, people = style.canvas(1.2 + 1.7 * len(kinds)), list(scores["participant"].unique())
    for axes, kind in zip(
        figure.subplots(len(kinds), squeeze=False, sharex=True)[:, 0], kinds, strict=True
    ):
        for shift, (decoder, colour) in zip((-0.12, 0.12), DECODER_COLOURS.items(), strict=True):
            own = scores[(scores["feedback"] == kind) & (scores["decoder"] == decoder)]
            x = own["participant"].map({who: place for place, who in enumerate(people)}) + shift
            axes.vlines(x, own["auc_low"], own["auc_high"], colour, lw=1)
            axes.scatter(x, own["auc"], 22, colour, zorder=3, label=style.DECODERS[decoder])
        axes.axhline(0.5, color=style.INK, ls="--", lw=0.8, label="chance")
        lowest = min(0.4, scores["auc_low"].min() - 0.03)
        axes.set(title=style.FEEDBACK[kind], ylim=(lowest, 1.03), ylabel="AUC")
    _participant_axis(axes, people)
    style.shared_legend(figure)
    caption = "Decoding, out of sample in five chronological folds, with 95% intervals."
    return Picture("decoding", figure, caption)


def _learning(curve: pd.DataFrame, predictions: pd.DataFrame) -> Picture:
    learning, reliability = (figure := style.canvas(3.2)).subplots(1, 2)
    stated = predictions[predictions["feedback"] == "statement"].dropna(subset="truth")
    complete = (
        curve.groupby("participant")["share"].transform("nunique") == curve["share"].nunique()
    )
    for decoder, colour in DECODER_COLOURS.items():
        own = curve[complete & (curve["decoder"] == decoder)].groupby("share")
        errors, label = own["auc"].sem().fillna(0), style.DECODERS[decoder]
        learning.errorbar(
            own["trials"].mean(), own["auc"].mean(), errors, fmt="o-", color=colour, label=label
        )
        p, truth = stated.loc[stated["decoder"] == decoder, ["p_agree", "truth"]].to_numpy().T
        bins, weights = (
            np.minimum(5 * p, 4).astype(int),
            1 / np.bincount(truth.astype(int))[truth.astype(int)],
        )
        used, mass = np.bincount(bins) >= 10, np.bincount(bins, weights)
        x, y = (np.bincount(bins, weights * values)[used] / mass[used] for values in (p, truth))
        reliability.plot(x, y, "o-", color=colour)
    learning.set(title="Learning curve", xlabel="training trials", ylabel="mean AUC", xlim=0)
    reliability.plot([0, 1], [0, 1], color=style.GREY, lw=0.8, zorder=0)
    reliability.set(
        title="Calibration", xlabel="decoded probability of agreement", ylabel="share that agreed"
    )
    style.shared_legend(figure)
    caption = (
        "Statement feedback. Left: AUC from a quarter, a half and all of the training trials, ± "
        "one standard error across participants. Right: probabilities against outcomes, with the "
        "classes weighed alike."
    )
    return Picture("learning", figure, caption)


def _alignment(table: pd.DataFrame) -> Picture:
    axes = (figure := style.canvas(2.4)).add_subplot()
    grid = table.pivot(index="alignment", columns="participant", values="accuracy")
    grid = grid.reindex(["start", "centre", "end"]).dropna(how="all")
    axes.plot(grid.index, grid, color=style.GREY, lw=0.6)
    axes.plot(grid.index, grid.mean(axis=1), "o-", color=style.ORANGE, lw=2)
    axes.axhline(0.5, color=style.INK, ls="--", lw=0.8)
    axes.set(xlabel="where the 2 s window lies in the video", ylabel="accuracy")
    caption = "Observation feedback by the paper's decoder: each participant (grey), and the mean."
    return Picture("alignment", figure, caption)


def _participant_axis(axes: Axes, people: Sequence[str]) -> None:
    step = len(people) // style.MOST_LABELS + 1
    labels = [style.short(who, 14) for who in people[::step]]
    upright = sum(len(label) + 2 for label in labels) < 110
    axes.set_xticks(range(0, len(people), step), labels, rotation=0 if upright else 90)
    margin = max(0.6, (6 - len(people)) / 2)
    axes.set(xlabel="participant", xlim=(-margin, len(people) - 1 + margin))
