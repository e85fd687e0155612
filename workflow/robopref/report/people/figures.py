"""Everyone's data quality side by side."""

from collections.abc import Iterator, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from robopref.core.arrays import Floats
from robopref.report import style
from robopref.report.labels import participant_axis, room_below
from robopref.report.results import Results
from robopref.report.style import Picture


def quality_figures(results: Results, limits: Mapping[str, float]) -> Iterator[Picture]:
    """Each person's share of bad windows against the limit, and their spectrum."""
    if (quality := results["decoding/quality"]).empty:
        return
    floor, spectra = room_below(list(quality["participant"])), results["decoding/spectra"]
    figure = style.sheet(floor + 2.3)
    shares, power = (style.place(figure, x, floor, w, 1.9) for x, w in ((0.7, 5.3), (6.8, 2.7)))
    over = quality["bad_fraction"] > limits["max_bad_fraction"]
    colours = np.where(over, style.RED, style.BLUE)
    bars = shares.bar(range(len(quality)), quality["bad_fraction"], 0.6, color=colours)
    if len(quality) <= 14:
        shares.bar_label(bars, fmt="{:.0%}", size=8)
    shares.axhline(limits["max_bad_fraction"], color=style.INK, ls="--", lw=0.8)
    label = f"windows over {limits['peak_to_peak_uv']:g} µV"
    shares.set(title="Artifacts", ylim=(0, 1.1), ylabel=label)
    shares.yaxis.set_major_formatter(PercentFormatter(1))
    participant_axis(shares, list(quality["participant"]))

    colour_of = dict(zip(quality["participant"], colours, strict=True))
    for who, own in spectra.groupby("participant"):
        dashes = "--" if colour_of[who] == style.RED else "-"
        power.plot(own["hz"], decibels(own["power"]), dashes, color=colour_of[who], lw=0.8)
    spectrum_axes(power)
    caption = (
        "Left: anyone above the dashed line is excluded, and the others keep every trial. Right: "
        "each participant's median channel in the windows as they are decoded, so after "
        "filtering. Those over the limit are red and dashed."
    )
    data = {
        "artifacts": quality[["participant", "bad_fraction"]],
        "spectrum": spectra[["participant", "hz", "power"]],
    }
    yield Picture("artifacts", figure, caption, data)


def decibels(power: Floats) -> Floats:
    """Relative to 1 µV²/Hz."""
    return np.asarray(10 * np.log10(np.maximum(power, 1e-12)))


def spectrum_axes(axes: Axes) -> None:
    """Label a drawn spectrum, and cut off the depths of the filter's stop band."""
    low, high = axes.get_ylim()
    axes.set(title="Spectrum", xlabel="frequency (Hz)", ylabel="dB re 1 µV²/Hz")
    axes.set(xlim=0, ylim=(max(low, high - 60), high))
    axes.locator_params(nbins=5)
