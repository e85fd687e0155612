"""Figures of how well decoding works."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from robopref.report import style
from robopref.report.labels import participant_axis, room_below
from robopref.report.results import Results
from robopref.report.style import Picture

DECODER_COLOURS = {"ensemble": style.BLUE, "xdawn": style.ORANGE}
KINDS = ("observation", "statement", "combined")


def auc_figures(results: Results) -> Iterator[Picture]:
    """Both decoders against chance, and against each other."""
    scores = results["decoding/scores"].dropna(subset="auc")
    if kinds := [kind for kind in KINDS if kind in set(scores["feedback"])]:
        yield _auc(scores[scores["decoder"] != ""], kinds)


def learning_figures(results: Results) -> Iterator[Picture]:
    """How the decoders learn, and which part of a video tells most."""
    if len(curve := results["decoding/learning_curve"].dropna()):
        yield _learning(curve, results["decoding/predictions"])
    if len(alignment := results["decoding/alignment"]):
        yield _alignment(alignment)


def _auc(scores: pd.DataFrame, kinds: Sequence[str]) -> Picture:
    floor = 0.35 + room_below(people := list(scores["participant"].unique()))
    figure = style.sheet(floor + 2 * len(kinds))
    limits = min(0.4, scores["auc_low"].min() - 0.03), 1.03
    for row, kind in enumerate(reversed(kinds)):
        axes, versus = (
            style.place(figure, left, floor + 2 * row, width, 1.55)
            for left, width in ((0.6, 6.5), (7.9, 1.55))
        )
        of_kind = scores[scores["feedback"] == kind]
        for shift, (decoder, colour) in zip((-0.12, 0.12), DECODER_COLOURS.items(), strict=True):
            own = of_kind[of_kind["decoder"] == decoder]
            x = own["participant"].map({who: place for place, who in enumerate(people)}) + shift
            axes.vlines(x, own["auc_low"], own["auc_high"], colour, lw=1)
            size = 22 if len(people) <= style.MOST_LABELS else 6
            axes.scatter(x, own["auc"], size, colour, zorder=3, label=style.DECODERS[decoder])
        axes.axhline(0.5, color=style.INK, ls="--", lw=0.8, label="chance")
        axes.set(title=style.FEEDBACK[kind], ylim=limits, ylabel="AUC")
        participant_axis(axes, people, named=not row)
        both = of_kind.pivot(index="participant", columns="decoder", values="auc")
        both = both.reindex(columns=list(DECODER_COLOURS))
        versus.plot(limits, limits, color=style.GREY, lw=0.8)
        versus.plot(both["xdawn"], both["ensemble"], "o", ms=3.5, color=style.INK)
        versus.set(xlim=limits, ylim=limits, ylabel="ensemble's AUC")
        versus.set(xticks=[0.5, 0.75, 1], yticks=[0.5, 0.75, 1], xlabel="xDAWN's AUC" * (not row))
    style.shared_legend(figure)
    caption = (
        "Decoding, out of sample in five chronological folds. Left: each participant's AUC with "
        "its 95% interval. Right: our decoder against the paper's; above the line, ours is better."
    )
    return Picture("decoding", figure, caption, scores)


def _learning(curve: pd.DataFrame, predictions: pd.DataFrame) -> Picture:
    figure, bands = style.sheet(3.3), []
    learning, reliability = (style.place(figure, left, 0.85, 3.9, 2) for left in (0.7, 5.5))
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
        bands.append(pd.DataFrame({"decoder": decoder, "p_agree": x, "agreed": y}))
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
    return Picture(
        "learning", figure, caption, {"learning": curve, "calibration": pd.concat(bands)}
    )


def _alignment(table: pd.DataFrame) -> Picture:
    axes = style.place(figure := style.sheet(2.3), 2.4, 0.5, 4.8, 1.6)
    grid = table.pivot(index="alignment", columns="participant", values="accuracy")
    grid = grid.reindex(["start", "centre", "end"]).dropna(how="all")
    axes.plot(grid.index, grid, color=style.GREY, lw=0.6)
    axes.plot(grid.index, grid.mean(axis=1), "o-", color=style.ORANGE, lw=2)
    axes.axhline(0.5, color=style.INK, ls="--", lw=0.8)
    axes.set(xlabel="where the 2 s window lies in the video", ylabel="accuracy")
    caption = (
        "Observation feedback by the paper's decoder: each participant (grey), and the mean. "
        "The dashed line is chance."
    )
    return Picture("alignment", figure, caption, table)
