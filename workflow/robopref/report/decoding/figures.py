"""Figures of how well decoding works."""

from collections.abc import Iterator, Sequence

import pandas as pd

from robopref.core.errors import count, truncated_list
from robopref.core.ids import natural
from robopref.core.methods import HEADLINE_DECODER, PAPER_DECODER
from robopref.report import style
from robopref.report.labels import participant_axis, room_below
from robopref.report.results import Results
from robopref.report.style import Picture
from robopref.report.wording import KOLKHORST

KINDS = ("observation", "statement", "combined")


def auc_figures(results: Results) -> Iterator[Picture]:
    """Both decoders against chance, and against each other."""
    scores = results["decoding/scores"].dropna(subset="auc")
    if kinds := [kind for kind in KINDS if kind in set(scores["feedback"])]:
        yield _auc(scores[scores["decoder"] != ""], kinds)


def learning_figures(results: Results) -> Iterator[Picture]:
    """How the decoders learn, and which part of a video tells most."""
    if len(curve := results["decoding/mean_learning_curve"]):
        yield _learning(curve, results)
    if len(alignment := results["decoding/alignment"]):
        yield _alignment(alignment, results["decoding/mean_alignment"])


def _auc(scores: pd.DataFrame, kinds: Sequence[str]) -> Picture:
    floor = 0.35 + room_below(people := list(scores["participant"].unique()))
    figure = style.sheet(floor + 2 * len(kinds))
    colours = style.decoder_colours(scores["decoder"])
    limits = min(0.4, scores["auc_low"].min() - 0.03), 1.03
    for row, kind in enumerate(reversed(kinds)):
        axes, versus = (
            style.place(figure, left, floor + 2 * row, width, 1.55)
            for left, width in ((0.6, 6.5), (7.9, 1.55))
        )
        of_kind = scores[scores["feedback"] == kind]
        for number, (decoder, colour) in enumerate(colours.items()):
            own = of_kind[of_kind["decoder"] == decoder]
            shift = 0.48 * ((number + 0.5) / len(colours) - 0.5)
            x = own["participant"].map({who: place for place, who in enumerate(people)}) + shift
            axes.vlines(x, own["auc_low"], own["auc_high"], colour, lw=1)
            size = 22 if len(people) <= style.MOST_LABELS else 6
            axes.scatter(x, own["auc"], size, colour, zorder=3, label=style.DECODERS[decoder])
        axes.axhline(0.5, color=style.INK, ls="--", lw=0.8, label="chance")
        axes.set(title=style.FEEDBACK[kind], ylim=limits, ylabel="AUC")
        participant_axis(axes, people, named=not row)
        both = of_kind.pivot(index="participant", columns="decoder", values="auc")
        both = both.reindex(columns=[HEADLINE_DECODER, PAPER_DECODER])
        versus.plot(limits, limits, color=style.GREY, lw=0.8)
        versus.plot(both[PAPER_DECODER], both[HEADLINE_DECODER], "o", ms=3.5, color=style.INK)
        versus.set(xlim=limits, ylim=limits, ylabel="ensemble's AUC")
        versus.set(xticks=[0.5, 0.75, 1], yticks=[0.5, 0.75, 1], xlabel="xDAWN's AUC" * (not row))
    style.shared_legend(figure)
    caption = (
        "How well is each participant decoded? Left: each participant's AUC on trials that the "
        "decoder was not trained on, with its 95% interval; a bar that stays above the dashed "
        "line is better than chance, before allowing for the number of participants. Right: one "
        "dot for each participant; above the diagonal, the ensemble beats the xDAWN decoder of "
        f"{KOLKHORST}."
    )
    return Picture("decoding", figure, caption, scores)


def _learning(curve: pd.DataFrame, results: Results) -> Picture:
    figure, calibration = style.sheet(3.3), results["decoding/calibration"]
    learning, reliability = (style.place(figure, left, 0.85, 3.9, 2) for left in (0.7, 5.5))
    for decoder, colour in style.decoder_colours(curve["decoder"]).items():
        own, bins = (table[table["decoder"] == decoder] for table in (curve, calibration))
        errors, label = own["auc_se"].fillna(0), style.DECODERS[decoder]
        learning.errorbar(own["trials"], own["auc"], errors, fmt="o-", color=colour, label=label)
        reliability.plot(bins["p_agree"], bins["agreed"], "o-", color=colour)
    learning.set(title="Learning curve", xlabel="training trials", ylabel="mean AUC", xlim=0)
    reliability.plot([0, 1], [0, 1], color=style.GREY, lw=0.8, zorder=0)
    reliability.set(
        title="Calibration", xlabel="decoded probability of agreement", ylabel="share that agreed"
    )
    style.shared_legend(figure)
    caption = (
        "Would more trials help, and can the probabilities be believed? Left: the mean AUC for "
        "statements, from a quarter, a half and all of the training trials, ± one standard error "
        "across participants; if the curve still rises, more trials would help. Right: near the "
        "diagonal, a decoded probability of 80% is right 80% of the time, with both classes "
        "weighed alike."
    )
    caption += _left_off_the_curve(results)
    return Picture("learning", figure, caption, {"learning": curve, "calibration": calibration})


def _left_off_the_curve(results: Results) -> str:
    """The mean curve rests on those who have every point of it."""
    personal = results["decoding/learning_curve"].dropna()
    points = personal.groupby("participant")["share"].nunique()
    complete = points.index[points == personal["share"].nunique()]
    scored = results.rows("decoding/scores", feedback="statement")["participant"]
    if not (lacking := sorted(set(scored) - set(complete), key=natural)):
        return ""
    return (
        f" The curve rests on {count(len(complete), 'participant')}. It leaves out "
        f"{truncated_list(lacking, 8)}, who had too few trials for one of its points, but who "
        "stay in every other result."
    )


def _alignment(table: pd.DataFrame, means: pd.DataFrame) -> Picture:
    axes = style.place(figure := style.sheet(2.3), 2.4, 0.5, 4.8, 1.6)
    grid = table.pivot(index="alignment", columns="participant", values="auc")
    grid = grid.reindex(["start", "centre", "end"]).dropna(how="all")
    axes.plot(grid.index, grid, color=style.GREY, lw=0.6)
    axes.plot(
        grid.index,
        means.set_index("alignment")["auc"][grid.index],
        "o-",
        color=style.ORANGE,
        lw=2,
    )
    axes.axhline(0.5, color=style.INK, ls="--", lw=0.8)
    axes.set(xlabel="where the 2 s window lies in the video", ylabel="AUC")
    caption = (
        "Which part of a video tells most? The highest point of the orange line, which is the "
        f"mean over participants (grey) for the decoder of {KOLKHORST}. The dashed line is chance."
    )
    return Picture("alignment", figure, caption, table)
