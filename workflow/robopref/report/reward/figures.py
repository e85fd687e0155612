"""Figures of what the reward follows, and of how well each ranker predicts."""

from collections.abc import Iterator

from matplotlib.ticker import PercentFormatter

from robopref.report import style
from robopref.report.results import Results
from robopref.report.reward.text import HELD_OUT, LABELS, PREFERS, pooled, shown_weights
from robopref.report.style import Picture

MOST_FEATURES = 10
COLOURS = dict(
    zip(PREFERS, (style.BLUE, style.ORANGE, style.GREEN, style.PURPLE, style.GREY), strict=True)
)


def weight_figures(results: Results) -> Iterator[Picture]:
    """Each feature's weight for the population, and the people who lean either way."""
    if (weights := shown_weights(results).head(MOST_FEATURES)).empty:
        return
    height, people = max(0.6, 0.26 * len(weights)), int(weights["people"].max())
    figure = style.sheet(1.25 + height)
    axes = style.place(figure, 3.2, 0.95, 3.9 if people else 6.2, height)
    axes.axvline(0, color=style.INK, lw=0.6, ls=":")
    for line, row in enumerate(weights.itertuples()):
        colour, label = COLOURS[row.prefers], PREFERS[row.prefers]
        ends = [row.weight_low * row.deviation, row.weight_high * row.deviation]
        axes.plot(ends, [line, line], color=colour, lw=1.4)
        axes.plot(row.weight * row.deviation, line, "o", ms=4.5, color=colour, label=label)
    lines = range(len(weights))
    axes.set_yticks(lines, style.labels(weights["feature"], 48).values(), size=8)
    axes.set(title="The group", xlabel="log-odds for one standard deviation more")
    axes.set_ylim(len(weights) - 0.5, -0.5)
    caption = (
        "Which features do the preferences follow? Those that lie clear of the dotted line: to "
        "its right, more of a feature is preferred, with the other features here held fixed. A "
        "log-odds of 1 means winning 73% of the time, and bars are 95% intervals. A feature is "
        "coloured only if it is sure even though many were tried. The features describe the "
        "items, and need not be what people had in mind."
    )
    if people:
        sides = style.place(figure, 7.5, 0.95, 1.7, height)
        sides.barh(lines, -weights["people_less"], 0.6, color=style.ORANGE)
        sides.barh(lines, weights["people_more"], 0.6, color=style.BLUE)
        sides.axvline(0, color=style.INK, lw=0.6)
        sides.set_xticks([-people, 0, people], [f"{people} less", "0", f"{people} more"])
        sides.set(title="People", xlim=(-people, people), yticks=[], ylim=axes.get_ylim())
        caption += " The right panel counts the people whose own interval lies on one side."
    style.shared_legend(figure)
    yield Picture("weights", figure, caption, weights)


def validation_figures(results: Results) -> Iterator[Picture]:
    """Every ranker's held-out accuracy, over all blocks."""
    if (table := pooled(results)).empty:
        return
    names = LABELS.ordered(table["ranker"])
    figure = style.sheet(0.9 + (height := max(0.6, 0.24 * len(names))))
    for left, (held_out, words) in zip((2.2, 6), HELD_OUT.items(), strict=True):
        axes, rows = (
            style.place(figure, left, 0.55, 3.3, height),
            table[table["held_out"] == held_out],
        )
        bars = axes.barh(
            [*map(names.index, rows["ranker"])], rows["accuracy"], 0.6, color=style.BLUE
        )
        axes.bar_label(bars, [f"{share:.0%}" for share in rows["accuracy"]], size=7.5, padding=2)
        axes.axvline(0.5, color=style.INK, lw=0.6, ls=":")
        labels = [style.short(LABELS[name], 30) * (held_out == "answers") for name in names]
        axes.set_yticks(range(len(names)), labels, size=8)
        axes.set(title=words.capitalize(), xlabel="answers predicted", xlim=(0, 1))
        axes.set_ylim(len(names) - 0.5, -0.5)
        axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
    caption = (
        "Which ranker best predicts answers that it has not seen? The one with the longest bar; "
        "the dotted line is a coin's score. On the left, some of each person's answers were "
        "withheld. On the right, every answer about some items was withheld from everyone, so "
        "only their features can place them. Each ranker is scored over the blocks that it can "
        "rank."
    )
    yield Picture("ranker-accuracy", figure, caption, table)
