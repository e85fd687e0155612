"""The brain's mean response to statements (the EEG paper's Figure 4), and decoders' patterns."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes

from robopref.report import style
from robopref.report.heads import draw_differences, draw_heads, placed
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
        "Does the brain respond differently when a person disagrees? Look for a gap between the "
        f"two curves, which are the mean responses to statements at the electrode {site}."
    ) + " The heads show that gap over the scalp, from above with the nose up." * bool(len(maps))
    if average["time"].min() < 0:
        caption += " The grey band is the baseline, where both curves should lie near zero."
    if results["decoding/evoked"]["participant"].nunique() > 1:
        caption += " Coloured shading is the bootstrapped 95% interval across participants."
    if len(maps):
        draw_differences(style.place(figure, 4.5, 0.8, 5.05, 1.25), maps)
    yield Picture("evoked", figure, caption, {"response": average, "maps": maps})


def pattern_figures(results: Results, who: str) -> Iterator[Picture]:
    """Where and when a person's decoder finds disagreement. The others' data can change it."""
    pattern, course, checks = (
        results.rows(f"decoding/{name}", participant=who)
        for name in ("patterns", "time_courses", "checks")
    )
    if pattern.empty:
        return
    verdicts = (f"{row.verdict}{f' ({row.note})' * bool(row.note)}" for row in checks.itertuples())
    figure = style.sheet(2.2)
    style.headline(figure, f"Participant {style.short(who, 80)}", f"Verdict: {''.join(verdicts)}.")
    if len(sites := pattern.dropna(subset="x")):
        head = style.place(figure, 1.2, 0.05, 1.5, 1.6)
        draw_heads(head, {"weights, -1 to 1": sites}, "weight", "RdBu_r", -1, 1)
    else:
        head = style.place(figure, 0.7, 0.45, 3.2, 1.15)
        colours = [style.RED if weight > 0 else style.BLUE for weight in pattern["weight"]]
        head.bar(range(len(pattern)), pattern["weight"], color=colours)
        head.set(xticks=[], xlabel="channels, whose places are unknown", ylabel="weight")
    axes = style.place(figure, 4.6, 0.45, 4, 1.15)
    axes.axhline(0, color=style.GREY, lw=0.6)
    axes.plot(course["time"], course["uv"], color=style.INK, lw=1.2)
    axes.set(xlabel="time from the statement (s)", ylabel="µV")
    axes.margins(x=0)
    axes.locator_params(nbins=4)
    caption = (
        "What does one participant's decoder take for disagreement? Red parts of the scalp follow "
        "the curve on the right, and blue parts mirror it (an activation pattern; Haufe et al., "
        "2014). A brain response spreads smoothly over the scalp, while weight only at the front "
        "suggests that the decoder reads the eyes."
    )
    data = {"pattern": pattern, "time course": course}
    yield Picture(style.file_name("pattern", who), figure, caption, data, who)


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
