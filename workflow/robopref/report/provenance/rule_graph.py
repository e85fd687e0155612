"""The rules that made the results, and which feeds which."""

from collections.abc import Iterator, Mapping, Sequence
from graphlib import TopologicalSorter
from typing import Any

import numpy as np
import pandas as pd

from robopref.report import style
from robopref.report.style import Picture

ROW, LANE = 0.3, 0.24  # inches
LANE_COLOURS = (style.BLUE, style.ORANGE, style.GREEN, style.PURPLE, style.SKY, style.RED)


def rule_figures(rules: Sequence[Mapping[str, Any]]) -> Iterator[Picture]:
    """A row for each rule. Lines run down in lanes, so that none passes through a rule."""
    parents = direct_parents({rule["rule"]: rule["after"] for rule in rules})
    rows, lanes = {name: row for row, name in enumerate(parents)}, _lanes(parents)
    figure = style.sheet(0.3 + (height := ROW * len(rows)))
    axes = style.place(figure, 0, 0.05, style.WIDTH, height)
    axes.set(xlim=(-0.2, style.WIDTH - 0.2), ylim=(len(rows) - 0.5, -0.5))
    axes.set_axis_off()
    bend, left = np.linspace(0, 1, 12), LANE * max(lanes.values()) + 0.25
    for rule in rules:
        name = rule["rule"]
        for parent in parents[name]:
            across = lanes[parent] + (lanes[name] - lanes[parent]) * (1 - np.cos(np.pi * bend / 2))
            down = rows[name] - 0.7 + 0.7 * np.sin(np.pi * bend / 2)
            colour = LANE_COLOURS[lanes[parent] % len(LANE_COLOURS)]
            axes.plot(LANE * np.r_[lanes[parent], across], np.r_[rows[parent], down], color=colour)
        axes.plot(LANE * lanes[name], rows[name], "o", ms=7, color=style.INK, mec="white", zorder=3)
        jobs = f" × {rule['jobs']:,}" * (rule["jobs"] > 1)
        axes.text(left, rows[name], name + jobs, va="center", weight="bold", size=8.5)
        axes.text(left + 1.75, rows[name], rule["does"], va="center", size=8)
    caption = (
        "The rules that this study gave work, with their numbers of jobs. Files flow down the "
        "lines; a line is left out where a longer route already implies it."
    )
    table = pd.DataFrame(rules)
    yield Picture("rules", figure, caption, table.assign(after=table["after"].str.join(", ")))


def direct_parents(after: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """The graph's transitive reduction, with every rule later than its parents."""
    ancestors: dict[str, set[str]] = {}
    direct = {}
    for name in TopologicalSorter(after).static_order():
        remote = {one for parent in after[name] for one in ancestors[parent]}
        ancestors[name] = remote | set(after[name])
        direct[name] = [parent for parent in after[name] if parent not in remote]
    return direct


def _lanes(parents: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """A rule holds its lane down to its last child."""
    last = {parent: row for row, own in enumerate(parents.values()) for parent in own}
    lanes: dict[str, int] = {}
    for row, name in enumerate(parents):
        held = {lane for other, lane in lanes.items() if last.get(other, 0) > row}
        wanted = [*sorted(lanes[parent] for parent in parents[name]), *range(len(parents))]
        lanes[name] = next(lane for lane in wanted if lane not in held)
    return lanes
