"""Drawing a block's space: the items, and the people and teams among them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from robopref.core.arrays import Bools, Floats
from robopref.group import verdicts
from robopref.report import style
from robopref.report.group.words import REGIONS, UNIT, VERDICTS, by_verdict
from robopref.report.labels import name_points
from robopref.report.results import Results

REGION_LOOKS = {
    "bounded": (style.BLUE, "o"),
    "unbounded": (style.SKY, "^"),
    "inconsistent": (style.ORANGE, "X"),
}
TEAM_COLOURS = (style.BLUE, style.ORANGE, style.GREEN, style.PURPLE, style.SKY, style.RED)
MOST_NAMED, FEW_NAMED = 14, 6
MARGIN = 1.0  # round the items
FLOOR, SIDE = 1.0, 3.5  # a map's lower edge and its side, in inches
MOST_SHAPES = 500  # more marks than these are drawn as one picture


def mapped(results: Results) -> pd.DataFrame:
    """The leading rows of population.tsv for the blocks that have a space."""
    population = results.leading("group/population")
    return population[population["verdict"] != ""]


def drawn_blocks(results: Results) -> list[str]:
    """The blocks whose space explains something, the best first; failing that, the largest."""
    population = by_verdict(mapped(results))
    supported = population.loc[population["verdict"] != verdicts.NOTHING, "block"]
    return list(supported.head(style.MOST_BLOCKS)) or list(population["block"].head(1))


def map_sheet(results: Results, block: str, title: str) -> tuple[Figure, Axes, pd.DataFrame]:
    """A figure with the block's items on its left, that panel, and the items' table."""
    figure, items = style.sheet(FLOOR + SIDE + 0.75), results.rows("group/space", block=block)
    style.headline(figure, results.title(block), warning(results, block))
    best = results.by_block("ranking/population")[block].nlargest(MOST_NAMED, "score")["item"]
    named = best if len(items) <= MOST_NAMED else best.head(FEW_NAMED)
    draw_items(axes := style.place(figure, 0.7, FLOOR, SIDE, SIDE), items, {n: n for n in named})
    axes.set_title(title + f" ({len(named)} items are named)" * (len(named) < len(items)))
    return figure, axes, items.drop(columns="block")


def warning(results: Results, block: str) -> str:
    """The verdict travels with the figure, which is also saved as a file of its own."""
    verdict: str = results.by_block("group/population")[block]["verdict"].item()
    return f"This map {VERDICTS[verdict]}." + " Do not draw conclusions from it." * (
        verdict == verdicts.NOTHING
    )


def mean_of(population: pd.DataFrame) -> pd.DataFrame:
    """What `draw_population` shows."""
    return population.filter(regex=r"^(x\d+|alpha)$")


def bisectors(items: pd.DataFrame, edges: pd.DataFrame) -> tuple[Floats, Floats]:
    """Each edge's unit normal toward item_a (zero if its items coincide), and its midpoint."""
    first, second = (
        points(items)[pd.Index(items["item"]).get_indexer(edges[side])]
        for side in ("item_a", "item_b")
    )
    lengths = np.linalg.norm(first - second, axis=1, keepdims=True)
    return (first - second) / np.where(lengths > 1e-9, lengths, np.inf), (first + second) / 2


def team_look(team: float) -> tuple[str, str]:
    """A team's colour and marker."""
    turn, number = divmod(int(team) - 1, len(TEAM_COLOURS))
    return TEAM_COLOURS[number], "oD"[turn]


def in_frame(space: pd.DataFrame, people: pd.DataFrame) -> Bools:
    """Whose centres can be drawn where they are."""
    return np.asarray(np.abs(_plane(people)).max(axis=1) < reach_of(space))


def draw_items(axes: Axes, space: pd.DataFrame, labels: Mapping[str, str]) -> None:
    """The items, some with labels. This also sets the frame, so it comes first."""
    items = _plane(space)
    reach, flat = reach_of(space), not items[:, 1].any()
    named = space["item"].isin(list(labels)).to_numpy()
    size = np.where(named, 18, 4)
    marks = axes.scatter(
        items[:, 0], items[:, 1], size, style.INK, marker="s", label="item", zorder=4
    )
    marks.set_rasterized(len(items) > MOST_SHAPES)
    axes.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect=1)
    axes.set(xlabel=f"first axis ({UNIT})", ylabel=f"second axis ({UNIT})")
    axes.locator_params(nbins=5)
    axes.yaxis.set_visible(not flat)
    name_points(axes, items[named], space["item"][named].map(labels))


def draw_regions(axes: Axes, people: pd.DataFrame) -> None:
    """Everyone's centre, marked by the kind of their polytope."""
    for region, table in people.groupby("region"):
        _draw_people(axes, table, *REGION_LOOKS[region], REGIONS[region])


def draw_population(axes: Axes, population: pd.DataFrame) -> None:
    """The mean, with circles at α and 2α."""
    if np.isfinite(alpha := population["alpha"].iloc[0]):
        mean = _plane(population)[0]
        mark(axes, mean, s=90, c=style.RED, marker="*", label="the group's mean")
        for times, dashes in ((1, "-"), (2, "--")):
            axes.add_patch(ring(mean, times * alpha, style.RED, dashes))


def draw_teams(axes: Axes, people: pd.DataFrame, teams: pd.DataFrame) -> None:
    """Everyone's centre in their team's colour, and a ring round those proposed."""
    for team, centre in zip(teams.itertuples(), _plane(teams), strict=True):
        (colour, marker), members = team_look(team.team), people[people["team"] == team.team]
        _draw_people(axes, members, colour, marker, f"team {team.team:.0f}")
        mark(axes, centre, s=70, c=colour, marker="P", edgecolors="white", lw=0.6)
        axes.add_patch(ring(centre, team.deviation, colour))
    if len(proposed := people[people["place"] > 0]):
        places = np.unique(_plane(proposed), axis=0)
        mark(axes, places, s=120, facecolors="none", edgecolors=style.INK, label="proposed")


def _draw_people(axes: Axes, people: pd.DataFrame, colour: str, marker: str, label: str) -> None:
    seen = np.clip(_plane(people), *axes.get_xlim()).round(2)
    places, counts = np.unique(seen, axis=0, return_counts=True)
    sizes = 24 * np.sqrt(counts) / max(1, np.sqrt(counts.max()) / 4)
    look = {"c": colour, "marker": marker, "lw": 0}
    mark(axes, places, s=sizes, alpha=0.75, zorder=3, rasterized=len(places) > MOST_SHAPES, **look)
    mark(axes, places[:0], s=24, label=label, **look)


def mark(axes: Axes, places: Floats, **look: Any) -> None:
    """Points beyond the frame are drawn on it."""
    across, up = np.clip(places, *axes.get_xlim()).T
    look.setdefault("zorder", 5)
    axes.scatter(across, up, clip_on=False, **look).set_in_layout(False)


def ring(centre: Floats, radius: float, colour: str, dashes: str = "-") -> Circle:
    """A circle's outline."""
    return Circle((centre[0], centre[1]), radius, fill=False, color=colour, lw=0.8, ls=dashes)


def reach_of(space: pd.DataFrame) -> float:
    """How far the frame lies from the origin."""
    return float(np.abs(_plane(space)).max() + MARGIN)


def points(table: pd.DataFrame) -> Floats:
    """All the coordinates, of which there are at least two: a line lies along the first axis."""
    found = table.filter(regex=r"^x\d+$").fillna(0).to_numpy(float)
    return np.pad(found, [(0, 0), (0, max(0, 2 - found.shape[1]))])


def _plane(table: pd.DataFrame) -> Floats:
    return points(table)[:, :2]
