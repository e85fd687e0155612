"""The planner's power, as a figure and in sentences."""

from collections.abc import Iterator
from itertools import cycle

import pandas as pd
from matplotlib.ticker import PercentFormatter

from robopref.core.errors import count
from robopref.report import style
from robopref.report.papers.planner import COLOURS, log_ticks
from robopref.report.results import Results
from robopref.report.style import Picture

USUAL_POWER = 0.8
CLAIMS = {
    "lead": "A lead of {:.0%}, in one planned pair",
    "lead_adjusted": "A lead of {:.0%}, adjusted for all pairs",
    "between": "An effect of {:.0%}, between people",
    "within": "An effect of {:.0%}, within people",
}


def power_figures(results: Results) -> Iterator[Picture]:
    """A panel for each claim."""
    if (table := results["planner/power"]).empty:
        return
    claims = list(_claims(table))
    figure = style.canvas(0.5 + 1.4 * len(claims))
    panels = figure.subplots(len(claims) // 2, 2, squeeze=False).ravel()
    for axes, (title, rows) in zip(panels, claims, strict=True):
        for (number, own), colour in zip(rows.groupby("comparisons"), cycle(COLOURS)):
            look = {"color": colour, "ms": 3.5, "lw": 1.2, "label": f"{number} comparisons"}
            axes.errorbar(
                own["participants"], own["power"], 1.96 * own["power_se"], fmt="o-", **look
            )
        axes.axhline(USUAL_POWER, color=style.INK, lw=0.6, ls=":")
        axes.set(
            title=title, xlabel="participants", ylabel="studies that detect it", ylim=(0, 1.02)
        )
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        log_ticks(axes, rows["participants"])
    style.shared_legend(figure)
    caption = (
        "How many participants does a claim need? Choose a size that reaches the dotted line. "
        "Each mark is the power: the share of simulated studies that detect a true lead or effect "
        "at p < 0.05, with its 95% interval. A lead is the share of people who prefer one item to "
        "another, and an effect is a change in that share."
    )
    yield Picture("power", figure, caption, table)


def sizes_needed(table: pd.DataFrame) -> Iterator[str]:
    """For each claim, the fewest participants, and then comparisons, that give the usual power."""
    for title, rows in _claims(table):
        enough = rows[rows["power"] >= USUAL_POWER].sort_values(["participants", "comparisons"])
        row = (enough if len(enough) else rows.nlargest(1, "power")).iloc[0]
        each = count(row["comparisons"], "comparison")
        size = f"{row['participants']} participants with {each} each"
        best = "" if len(enough) else f"no size tried reaches {USUAL_POWER:.0%} power; at best, "
        yield f"{title}: {best}{size} give {row['power']:.0%} power."


def _claims(table: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    for claim, title in CLAIMS.items():
        if len(rows := table[table["claim"] == claim]):
            yield title.format(rows["size"].iloc[0]), rows
