"""The EEG paper's Figures 5 and 6, for any study that has the data."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from robopref.core.ids import natural
from robopref.core.methods import FEEDBACK_ORDER, HEADLINE_DECODER, HEADLINE_RANKER, PAPER_DECODER
from robopref.report import style
from robopref.report.papers import published
from robopref.report.papers.tables import decoders_in, of_decoder
from robopref.report.papers.truth import is_demo
from robopref.report.ranking.regret import regret_label
from robopref.report.results import Results
from robopref.report.style import RANKERS, Picture
from robopref.report.wording import KOLKHORST

PAPER_RANKERS = ("borda_confidence", "feature_logistic")
MOST_TICKS = 16
COLOURS = (style.ORANGE, style.PURPLE, style.BLUE, style.GREEN, style.SKY, style.RED)


def paper_figures(results: Results) -> Iterator[Picture]:
    """Both figures, if the study has EEG. Without targets there are only the accuracies."""
    if (decoding := results["decoding/means"]).empty:
        return
    demo, methods = is_demo(results), _methods(results["ranking/mean_scores"])
    figure, unit = style.sheet(3.9), regret_label(results)
    axes = style.place(figure, 0.6 if methods else 2.8, 1, 4, 2.45)
    decoders = {style.DECODERS[name]: of_decoder(decoding, name) for name in decoders_in(decoding)}
    colours = style.decoder_colours(decoding["decoder"])
    theirs = [published.ACCURACY] if demo else []
    _bars(
        axes,
        decoders,
        "balanced_accuracy",
        [colours[name] for name in decoders_in(decoding) if name],
        theirs,
    )
    axes.axhline(0.5, color=style.INK, ls="--", lw=0.8)
    axes.set(ylabel="balanced accuracy", ylim=(0, 1), title="Single comparisons (higher is better)")
    if methods:
        axes = style.place(figure, 5.5, 1, 4, 2.45)
        theirs = [published.TABLE_ONE.loc[ranker, "regret"] for ranker in PAPER_RANKERS if demo]
        _bars(axes, methods, "regret", COLOURS, theirs)
        axes.set(ylabel=unit, title="Top-ranked item (lower is better)")
    data = {"accuracy": decoding, **methods}
    caption = (
        "How often is a single comparison decoded correctly? Bars are means over participants, "
        "with bootstrapped 95% intervals, and the dashed line is chance. Buttons need no decoder, "
        f"and show what is possible. The layout follows Figure 5 of {KOLKHORST}."
    )
    yield Picture(
        "paper-figure-5", figure, caption + " Diamonds are the published figures." * demo, data
    )
    if methods:
        caption = (
            "Which people and blocks are hard to rank? Each cell is one person's regret in one "
            "block, and darker is worse. A dark column is a hard block, and a dark row is a "
            f"person who is hard to decode. The layout follows Figure 6 of {KOLKHORST}."
        )
        regrets = _methods(results["ranking/scores"].drop(columns=["ndcg1", "ndcg3"]))
        yield Picture("paper-figure-6", _heat_maps(regrets, unit), caption, regrets)


def _methods(scores: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The scores of the paper's two rankers on its decoder, of our defaults and of a user's."""
    pairs = [(PAPER_DECODER, ranker) for ranker in PAPER_RANKERS]
    pairs.append((HEADLINE_DECODER, HEADLINE_RANKER))
    pairs += [
        (d, HEADLINE_RANKER) for d in scores["decoder"].unique() if d and d not in style.DECODERS
    ]
    pairs += [(HEADLINE_DECODER, r) for r in scores["ranker"].unique() if r not in RANKERS]
    methods = {}
    for decoder, ranker in pairs:
        own = of_decoder(scores, decoder).query("ranker == @ranker and feedback != 'answer'")
        if decoder in set(own["decoder"]):
            methods[f"{RANKERS[ranker]}, {style.DECODERS[decoder]}"] = own
    return methods


def _bars(
    axes: Axes,
    tables: Mapping[str, pd.DataFrame],
    column: str,
    colours: Sequence[str],
    theirs: Sequence[Mapping[str, float]],
) -> None:
    """A bar for each table and kind of feedback. `theirs` go with the first tables."""
    present = set(pd.concat(tables.values())["feedback"])
    kinds, width = [kind for kind in style.FEEDBACK if kind in present], 0.8 / len(tables)
    for place, (label, table) in enumerate(tables.items()):
        x = pd.Series(np.arange(len(kinds)) + width * (place - (len(tables) - 1) / 2), kinds)
        means = table.set_index("feedback")
        axes.bar(
            x[means.index],
            means[column],
            0.9 * width,
            color=colours[place % len(colours)],
            label=label,
        )
        ends = means[f"{column}_low"], means[f"{column}_high"]
        axes.vlines(x[means.index], *ends, color=style.INK, lw=1)
        if place < len(theirs):
            marks = [theirs[place][kind] for kind in kinds]
            axes.plot(x, marks, "D", ms=5, mfc="white", color=style.INK)
    axes.set_xticks(range(len(kinds)), kinds)
    axes.set_xlim(-1.5 if len(kinds) < 3 else None, len(kinds) + 0.5 if len(kinds) < 3 else None)
    axes.legend(loc="upper left", bbox_to_anchor=(0, -0.1), fontsize=8)


def _heat_maps(methods: Mapping[str, pd.DataFrame], unit: str) -> Figure:
    """Buttons above and the fullest EEG feedback below; a column for each method."""
    every = pd.concat(methods.values())
    present = set(every["feedback"])
    fullest = sorted(present - {"button"}, key=FEEDBACK_ORDER.index)[:1]
    kinds = ["button"] * ("button" in present) + fullest
    people, blocks = (sorted(set(every[name]), key=natural) for name in ("participant", "block"))
    worst = every.loc[every["feedback"].isin(kinds), "regret"].max() or 1
    height, width = 0.3 + 0.14 * min(len(people), MOST_TICKS), 7.6 / len(methods)
    figure = style.sheet(1.2 + len(kinds) * (height + 0.5))
    for row, kind in zip(reversed(range(len(kinds))), kinds, strict=True):
        for column, (label, table) in enumerate(methods.items()):
            corner = 1.1 + column * width, 1.05 + row * (height + 0.5)
            axes = style.place(figure, *corner, width - 0.12, height)
            cells = table[table["feedback"] == kind].pivot_table("regret", "participant", "block")
            cells = cells.reindex(index=people, columns=blocks)
            image = axes.imshow(cells, "cividis_r", vmin=0, vmax=worst, aspect="auto")
            image.set_interpolation("none")
            axes.set_title(f"{label}\n{style.FEEDBACK[kind]}", size=7.5)
            for axis, names, turn in (
                (axes.xaxis, blocks * (not row), 90),
                (axes.yaxis, people * (not column), 0),
            ):
                shown = range(0, len(names), max(0, len(names) - 1) // MOST_TICKS + 1)
                labels = list(style.labels((names[place] for place in shown), 14).values())
                axis.set_ticks(shown, labels, rotation=turn, size=7.5)
    scale = style.place(figure, 8.75, 1.05, 0.12, len(kinds) * (height + 0.5) - 0.5)
    figure.colorbar(image, scale, label=unit)
    return figure
