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

DEPTH_DB = 50
STAGES = {"": ("before repair", style.GREY), "_after": ("after", style.BLUE)}  # by column ending


def quality_figures(results: Results, limits: Mapping[str, float]) -> Iterator[Picture]:
    """Each person's share of bad windows and their spectrum, before and after the repair."""
    if (quality := results["decoding/quality"]).empty:
        return
    floor, spectra = room_below(list(quality["participant"])), results["decoding/spectra"]
    figure, shown = style.sheet(floor + 2.3), stages(limits)
    shares, power = (style.place(figure, x, floor, w, 1.9) for x, w in ((0.7, 5.3), (6.8, 2.7)))
    width = 0.7 / len(shown)
    for number, (ending, (label, colour)) in enumerate(shown.items()):
        places = np.arange(len(quality)) + width * (number + 0.5) - 0.35
        bars = shares.bar(
            places, quality[f"bad_fraction{ending}"], width, color=colour, label=label
        )
        if len(quality) <= 7:
            shares.bar_label(bars, fmt="{:.0%}", size=8)
        for _, own in spectra.groupby("participant"):
            power.plot(own["hz"], decibels(own[f"power{ending}"]), color=colour, lw=0.8)
    label = f"windows over {limits['peak_to_peak_uv']:g} µV"
    shares.set(title="Artifacts", ylim=(0, 1.25), yticks=[0, 0.5, 1], ylabel=label)
    shares.yaxis.set_major_formatter(PercentFormatter(1))
    participant_axis(shares, list(quality["participant"]))
    spectrum_axes(power)
    caption = (
        "How clean is each recording? Left: the share of each participant's windows in which some "
        f"channel swings further than {limits['peak_to_peak_uv']:g} µV; lower is cleaner. Right: "
        "the spectrum of each participant's median channel, after filtering; a line far from the "
        "others is a recording to look at."
    )
    if len(shown) > 1:
        shares.legend(loc="upper right", ncols=2, fontsize=8, borderpad=0)
        caption += " Grey is before the repair and blue is after it."
        caption += " A window that was rejected counts toward the blue bar."
    if limits["max_bad_fraction"] < 1:
        shares.axhline(limits["max_bad_fraction"], color=style.INK, ls="--", lw=0.8)
        caption += " Anyone whose grey bar passes the dashed line is excluded."
    data = {
        "artifacts": quality[["participant", *(f"bad_fraction{ending}" for ending in shown)]],
        "spectrum": spectra[["participant", "hz", *(f"power{ending}" for ending in shown)]],
    }
    yield Picture("artifacts", figure, caption, data)


def stages(limits: Mapping[str, float]) -> dict[str, tuple[str, str]]:
    """Those of `STAGES` that the settings give."""
    return STAGES if limits["repair"] else {"": STAGES[""]}


def decibels(power: Floats) -> Floats:
    """Relative to 1 µV²/Hz."""
    return np.asarray(10 * np.log10(np.maximum(power, 1e-12)))


def spectrum_axes(axes: Axes) -> None:
    """Label a drawn spectrum. The filter's stop band is cut off, but every line's peak shows."""
    low, high = axes.get_ylim()
    peaks = [np.nanmax(np.asarray(line.get_ydata()), initial=-np.inf) for line in axes.lines]
    weakest = min((peak for peak in peaks if np.isfinite(peak)), default=high)
    axes.set(title="Spectrum", xlabel="frequency (Hz)", ylabel="dB re 1 µV²/Hz")
    axes.set(xlim=0, ylim=(max(low, weakest - DEPTH_DB), high))
    axes.locator_params(nbins=5)
