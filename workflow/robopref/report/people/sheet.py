"""One participant's recording at a glance, whether they are included or not."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from robopref.core.errors import count, truncated_list
from robopref.report import heads, style
from robopref.report.decoding.brain import draw_responses
from robopref.report.people.figures import decibels, spectrum_axes, stages
from robopref.report.results import Results
from robopref.report.style import Picture

WORST_CHANNELS, LINE = 4, 150  # the latter in characters
TABLES = ("channels", "spectra", "evoked", "topographies", "patterns", "time_courses")


def sheet_figures(results: Results, who: str, limits: Mapping[str, float]) -> Iterator[Picture]:
    """Counts, artifacts and spectrum; for those decoded, also their responses and pattern."""
    own = {name: results.rows(f"decoding/{name}", participant=who) for name in TABLES}
    (quality,) = results.rows("decoding/quality", participant=who).itertuples()
    status = results.rows("participants", participant=who)["status"].item()
    maps, pattern = heads.placed(own["topographies"], own["channels"]), own["patterns"]
    floor = 0.5 + 1.75 * bool(len(maps) or len(pattern))
    figure = style.sheet(floor + 2.5)
    style.headline(figure, f"Participant {style.short(who, 40)}: {status}", _facts(quality, own))
    checks = results.rows("decoding/checks", participant=who)
    verdicts = [
        f"Verdict: {row.verdict}{f' ({row.note})' * bool(row.note)}." for row in checks.itertuples()
    ]
    for number, line in enumerate([_repairs(quality, limits), *verdicts]):
        figure.text(0.005, 1 - (0.56 + 0.16 * number) / figure.get_figheight(), line, size=8.5)
    shares, power, third = (style.place(figure, x, floor, 2.4, 1.35) for x in (0.95, 4.05, 7.1))
    _draw_artifacts(shares, quality, own["channels"], limits)

    spectrum = own["spectra"]
    for ending, (_, colour) in stages(limits).items():
        ends = decibels(spectrum[f"lowest{ending}"]), decibels(spectrum[f"highest{ending}"])
        power.fill_between(spectrum["hz"], *ends, color=colour, alpha=0.25, lw=0)
        power.plot(spectrum["hz"], decibels(spectrum[f"power{ending}"]), color=colour, lw=1.2)
    spectrum_axes(power)
    caption = (
        "The share of windows with a large swing, in any channel and in the worst ones. The "
        "spectrum is the median channel's, shaded from the lowest to the highest."
    ) + " Grey is before the repair, and blue is after it." * bool(limits["repair"])
    for axes in (shares, power) if spectrum.empty else ():
        axes.remove()
    if len(own["evoked"]):
        draw_responses(third, own["evoked"], own["evoked"]["channel"].iloc[0])
    elif len(sites := own["channels"].dropna(subset=["x", "bad_fraction"])):
        image = heads.draw_heads(third, {"": sites}, "bad_fraction", "Oranges", 0, 1)
        heads.colour_scale(style.place(figure, 8.95, floor + 0.2, 0.1, 1), image, "bad", ".0%")
        third.set_title("Where they lie")
    else:
        third.remove()
    if len(maps):
        places = (style.place(figure, x, 0.1, w, 1.25) for x, w in ((0.05, 4.4), (4.5, 0.1)))
        heads.draw_differences(next(places), next(places), maps)
    if len(pattern):
        _draw_pattern(figure, pattern, own["time_courses"])
        caption += (
            " The pattern is what the ensemble takes for disagreement: red follows the curve, and "
            "blue mirrors it. Weight only at the front suggests the eyes."
        )
    yield Picture(style.file_name("participant", who), figure, caption, own, who)


def _facts(quality: Any, own: Mapping[str, pd.DataFrame]) -> str:
    counts = {"statement": quality.statements, "video": quality.observations}
    trials = " and ".join(count(number, noun) for noun, number in counts.items() if number)
    unused = own["channels"][own["channels"]["note"] != ""].groupby("note")["channel"]
    reasons = "; ".join(f"{truncated_list(names, 4)} ({why})" for why, names in unused) or "none"
    channels = count(quality.channels, "channel")
    return style.short(
        f"{trials or 'No windows'}, in {channels}. Channels not used: {reasons}.", LINE
    )


def _repairs(quality: Any, limits: Mapping[str, float]) -> str:
    """What the artifact stage did, and the statements of each class that it left."""
    kept = ""
    if not pd.isna(quality.agree_kept):
        kept = f"Kept {quality.agree_kept:.0f} agreed and {quality.disagree_kept:.0f} disagreed; "
        kept += f"rejected {quality.agree_rejected:.0f} and {quality.disagree_rejected:.0f}. "
    done = [
        f"noise in {quality.noisy_channels}" * bool(quality.noisy_channels),
        "a signal common to all channels" * bool(quality.common_signal),
        f"{'blinks and other ' * bool(quality.blinks)}brief artifacts in "
        f"{count(int(quality.repaired), 'window')}" * bool(quality.repaired),
    ]
    repaired = "; ".join(filter(None, done)) or "nothing"
    return style.short(kept + f"Repaired: {repaired}." * bool(limits["repair"]), LINE)


def _draw_artifacts(
    axes: Axes, quality: Any, channels: pd.DataFrame, limits: Mapping[str, float]
) -> None:
    worst = channels[channels["bad_fraction"] > 0].nlargest(WORST_CHANNELS, "bad_fraction")
    rows, height = np.arange(len(worst) + 1), 0.84 / len(stages(limits))
    for number, (ending, (_, colour)) in enumerate(stages(limits).items()):
        shares = [getattr(quality, f"bad_fraction{ending}"), *worst[f"bad_fraction{ending}"]]
        bars = axes.barh(rows + height * (number + 0.5) - 0.42, shares, height, color=colour)
        axes.bar_label(bars, fmt="{:.0%}", size=7, padding=2)
    names = ["any channel", *(style.short(name, 11) for name in worst["channel"])]
    axes.set_yticks(rows, names, size=8)
    if (limit := limits["max_bad_fraction"]) < 1:
        axes.axvline(limit, color=style.INK, ls="--", lw=0.8)
    axes.set(title="Artifacts", xlabel=f"windows over {limits['peak_to_peak_uv']:g} µV")
    axes.set(xlim=(0, 1.15), xticks=sorted({0, limit, 1}), ylim=(WORST_CHANNELS + 0.6, -0.6))
    axes.xaxis.set_major_formatter(PercentFormatter(1, 0))


def _draw_pattern(figure: Figure, pattern: pd.DataFrame, course: pd.DataFrame) -> None:
    head = style.place(figure, 5.4, 0.1, 1.1, 1.25)
    if len(sites := pattern.dropna(subset="x")):
        heads.draw_heads(head, {"weights, -1 to 1": sites}, "weight", "RdBu_r", -1, 1)
    else:
        head.remove()
        head = style.place(figure, 0.95, 0.45, 5.5, 0.85)
        colours = [style.RED if weight > 0 else style.BLUE for weight in pattern["weight"]]
        head.bar(range(len(pattern)), pattern["weight"], color=colours)
        head.set(
            xticks=[], xlabel="channels, whose places on the head are unknown", ylabel="weight"
        )
    head.set_title("The decoder's pattern")
    axes = style.place(figure, 7.1, 0.45, 2.4, 0.85)
    axes.axhline(0, color=style.GREY, lw=0.6)
    axes.plot(course["time"], course["uv"], color=style.INK, lw=1.2)
    axes.set(xlabel="time from the statement (s)", ylabel="µV")
    axes.margins(x=0)
    axes.locator_params(axis="y", nbins=3)
