"""One participant's recording at a glance, whether they are included or not."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from robopref.core.errors import count, truncated_list
from robopref.io.digest import digest
from robopref.report import heads, style
from robopref.report.decoding.brain import draw_responses
from robopref.report.drawing import Reusable
from robopref.report.people.figures import decibels, spectrum_axes, stages
from robopref.report.results import Results
from robopref.report.style import Picture

WORST_CHANNELS, LINE = 4, 150  # the latter in characters
TABLES = ("channels", "spectra", "evoked", "topographies")


def sheet_task(results: Results, who: str, limits: Mapping[str, float]) -> Reusable:
    """The sheet sees one person's rows alone, so it lasts while others join or leave."""
    own = results.about(who, "participants", *(f"decoding/{name}" for name in ("quality", *TABLES)))
    return Reusable(partial(sheet_figures, own, who, limits), digest(own.checksum(), limits))


def sheet_figures(results: Results, who: str, limits: Mapping[str, float]) -> Iterator[Picture]:
    """Counts, artifacts and spectrum; for those decoded, also their responses."""
    own = {name: results.rows(f"decoding/{name}", participant=who) for name in TABLES}
    (quality,) = results.rows("decoding/quality", participant=who).itertuples()
    status = results.rows("participants", participant=who)["status"].item()
    maps = heads.placed(own["topographies"], own["channels"])
    floor = 0.5 + 1.65 * bool(len(maps))
    figure = style.sheet(floor + 2.35)
    style.headline(figure, f"Participant {style.short(who, 80)}: {status}", _facts(quality, own))
    figure.text(0.005, 1 - 0.56 / figure.get_figheight(), _repairs(quality, limits), size=8.5)
    shares, power, third = (style.place(figure, x, floor, 2.4, 1.35) for x in (0.95, 4.05, 7.1))
    _draw_artifacts(shares, quality, own["channels"], limits)

    spectrum = own["spectra"]
    for ending, (_, colour) in stages(limits).items():
        ends = decibels(spectrum[f"lowest{ending}"]), decibels(spectrum[f"highest{ending}"])
        power.fill_between(spectrum["hz"], *ends, color=colour, alpha=0.25, lw=0)
        power.plot(spectrum["hz"], decibels(spectrum[f"power{ending}"]), color=colour, lw=1.2)
    spectrum_axes(power)
    caption = (
        "What does one participant's EEG look like? Left: the share of their windows with a large "
        "swing, in any channel and in the worst ones; shorter is cleaner. Middle: the spectrum of "
        "their median channel, shaded from the weakest channel to the strongest; a wide band "
        "means a noisy channel."
    ) + " Grey is before the repair, and blue is after it." * bool(limits["repair"])
    for axes in (shares, power) if spectrum.empty else ():
        axes.remove()
    if len(own["evoked"]):
        draw_responses(third, own["evoked"], own["evoked"]["channel"].iloc[0])
        caption += " Right: their mean response; the decoders read the gap between the two curves."
    elif len(sites := own["channels"].dropna(subset=["x", "bad_fraction"])):
        image = heads.draw_heads(third, {"": sites}, "bad_fraction", "Oranges", 0, 1)
        heads.colour_scale(third, image, "bad", ".0%")
        third.set_title("Where they lie")
    else:
        third.remove()
    if len(maps):
        heads.draw_differences(style.place(figure, 0.95, 0.1, 5.2, 1.25), maps)
        caption += " Below: that gap over the scalp, seen from above with the nose up."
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
    names = ["any channel", *style.labels(worst["channel"], 11).values()]
    axes.set_yticks(rows, names, size=8)
    if (limit := limits["max_bad_fraction"]) < 1:
        axes.axvline(limit, color=style.INK, ls="--", lw=0.8)
    axes.set(title="Artifacts", xlabel=f"windows over {limits['peak_to_peak_uv']:g} µV")
    axes.set(xlim=(0, 1.15), xticks=sorted({0, limit, 1}), ylim=(WORST_CHANNELS + 0.6, -0.6))
    axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
