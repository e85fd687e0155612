"""The brain's mean response to statements (the EEG paper's Figure 4)."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes

from robopref.report import style
from robopref.report.heads import draw_differences, placed
from robopref.report.results import Results
from robopref.report.style import Picture

RESPONSES = {"agree_uv": ("agreed", style.BLUE), "disagree_uv": ("disagreed", style.RED)}


def brain_figures(results: Results) -> Iterator[Picture]:
    """The grand average at one site, and over the scalp."""
    if (average := results["decoding/grand_average"]).empty:
        return
    site, figure = average["channel"].iloc[0], style.sheet(2.7)
    maps = placed(results["decoding/mean_topographies"], results["decoding/channels"])
    axes = style.place(figure, 0.65, 0.5, 3.6 if len(maps) else 8.7, 1.8)
    for name, (_, colour) in RESPONSES.items():
        ends = average[f"{name}_low"], average[f"{name}_high"]
        axes.fill_between(average["time"], *ends, color=colour, alpha=0.2, lw=0)
    draw_responses(axes, average, site)
    caption = (
        f"The mean response to statements, at {site}{' and over the scalp' * bool(len(maps))}."
    )
    if average["time"].min() < 0:
        caption += " The grey band is the baseline, where both curves should lie near zero."
    if results["decoding/evoked"]["participant"].nunique() > 1:
        caption += " Coloured shading is the bootstrapped 95% interval across participants."
    if len(maps):
        heads, scale = (style.place(figure, x, 0.8, w, 1.25) for x, w in ((4.5, 4.4), (9, 0.1)))
        draw_differences(heads, scale, maps)
    yield Picture("evoked", figure, caption, {"response": average, "maps": maps})


def draw_responses(axes: Axes, table: pd.DataFrame, site: str) -> None:
    """The responses to statements that were agreed with, and to the others."""
    axes.axhline(0, color=style.GREY, lw=0.6)
    for name, (label, colour) in RESPONSES.items():
        axes.plot(table["time"], table[name], color=colour, lw=1.2, label=label)
    axes.set(title=f"Response at {style.short(site, 10)}", xlabel="time from the statement (s)")
    if (start := table["time"].min()) < 0:
        axes.axvspan(start, 0, color=style.GREY, alpha=0.15, lw=0)
    axes.set(ylabel="µV")
    axes.margins(x=0, y=0.2)
    axes.locator_params(axis="x", nbins=6)
    axes.locator_params(axis="y", nbins=4)
    axes.legend(loc="upper right", ncols=2, fontsize=8, borderpad=0, handlelength=1)
