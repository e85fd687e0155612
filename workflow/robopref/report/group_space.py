"""Drawing a block's space: the items, and the people, teams and polytopes among them."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from robopref.arrays import Bools, Floats
from robopref.report import style
from robopref.report.labels import name_points

REGIONS = {
    "bounded": (style.BLUE, "o"),
    "unbounded": (style.SKY, "^"),
    "inconsistent": (style.ORANGE, "X"),
}
TEAM_COLOURS = (style.BLUE, style.ORANGE, style.GREEN, style.PURPLE, style.SKY, style.RED)
MARGIN = 1.0  # round the items
MOST_BISECTORS = 60


def in_frame(space: pd.DataFrame, people: pd.DataFrame) -> Bools:
    """Whose centres can be drawn where they are."""
    return np.asarray(np.abs(_plane(people)).max(axis=1) < _reach(space))


def draw_items(axes: Axes, space: pd.DataFrame) -> None:
    """The items with their names. This also sets the frame, so it comes first."""
    items = _plane(space)
    reach, flat = _reach(space), not items[:, 1].any()
    size = 18 if len(items) <= style.MOST_LABELS else 4
    axes.scatter(items[:, 0], items[:, 1], size, style.INK, marker="s", label="item", zorder=4)
    axes.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect=1, xlabel="x1", ylabel="x2")
    axes.yaxis.set_visible(not flat)
    name_points(axes, items, space["item"])


def draw_regions(axes: Axes, people: pd.DataFrame) -> None:
    """Everyone's centre, marked by the kind of their polytope."""
    for region, table in people.groupby("region"):
        _draw_people(axes, table, *REGIONS[region], f"{region} region")


def draw_population(axes: Axes, population: pd.DataFrame) -> None:
    """The mean, with circles at α and 2α."""
    if np.isfinite(alpha := population["alpha"].iloc[0]):
        mean = _plane(population)[0]
        _mark(axes, mean, s=90, c=style.RED, marker="*", label="population's mean")
        for times, dashes in ((1, "-"), (2, "--")):
            axes.add_patch(_ring(mean, times * alpha, style.RED, dashes))


def draw_teams(axes: Axes, people: pd.DataFrame, teams: pd.DataFrame) -> None:
    """Everyone's centre in their team's colour, and a ring round those proposed."""
    for team, centre in zip(teams.itertuples(), _plane(teams), strict=True):
        turn, number = divmod(int(team.team) - 1, len(TEAM_COLOURS))
        colour, members = TEAM_COLOURS[number], people[people["team"] == team.team]
        _draw_people(axes, members, colour, "oD"[turn], f"team {team.team:.0f}")
        _mark(axes, centre, s=70, c=colour, marker="P", edgecolors="white", lw=0.6)
        axes.add_patch(_ring(centre, team.deviation, colour))
    if len(proposed := people[people["place"] > 0]):
        places = np.unique(_plane(proposed), axis=0)
        _mark(axes, places, s=120, facecolors="none", edgecolors=style.INK, label="proposed")


def draw_polytope(
    axes: Axes, space: pd.DataFrame, person: pd.DataFrame, edges: pd.DataFrame
) -> None:
    """One person's bisectors, polytope and largest ball, in the plane through their centre."""
    places, centre = _points(space), _points(person)[0]
    winners, losers = (
        places[pd.Index(space["item"]).get_indexer(edges[side])] for side in ("item_a", "item_b")
    )
    ticks = np.linspace(*axes.get_xlim(), 120)
    grid = np.tile(centre, (len(ticks), len(ticks), 1))
    grid[..., 0], grid[..., 1] = np.meshgrid(ticks, ticks)
    depth = np.ones(grid.shape[:2])
    for winner, loser, miss in zip(winners, losers, edges["miss"], strict=True):
        if (normal := winner - loser)[:2].any():
            depth = np.minimum(depth, (grid - (winner + loser) / 2) @ normal)
            foot = centre[:2] - normal[:2] * (
                (centre - (winner + loser) / 2) @ normal / (normal[:2] @ normal[:2])
            )
            if len(edges) <= MOST_BISECTORS:
                look: Any = (
                    {"c": style.ORANGE, "lw": 1} if miss > 0 else {"c": style.GREY, "lw": 0.4}
                )
                axes.axline(tuple(foot), (foot[0] - normal[1], foot[1] + normal[0]), **look)
    if depth.max() > 0:
        axes.contourf(ticks, ticks, depth, [0, depth.max() + 1], colors=style.SKY, alpha=0.35)
    axes.add_patch(_ring(centre, person["radius"].iloc[0], style.BLUE))
    _mark(axes, centre[:2], s=40, c=style.RED, marker="P", lw=0)


def _draw_people(axes: Axes, people: pd.DataFrame, colour: str, marker: str, label: str) -> None:
    seen = np.clip(_plane(people), *axes.get_xlim()).round(2)
    places, counts = np.unique(seen, axis=0, return_counts=True)
    sizes = 16 * np.sqrt(counts) / max(1, np.sqrt(counts.max()) / 4)
    look = {"c": colour, "marker": marker, "lw": 0}
    _mark(axes, places, s=sizes, alpha=0.75, zorder=3, rasterized=len(places) > 500, **look)
    _mark(axes, places[:0], s=24, label=label, **look)


def _mark(axes: Axes, points: Floats, **look: Any) -> None:
    """Points beyond the frame are drawn on it."""
    across, up = np.clip(points, *axes.get_xlim()).T
    look.setdefault("zorder", 5)
    axes.scatter(across, up, clip_on=False, **look).set_in_layout(False)


def _ring(centre: Floats, radius: float, colour: str, dashes: str = "-") -> Circle:
    return Circle((centre[0], centre[1]), radius, fill=False, color=colour, lw=0.8, ls=dashes)


def _reach(space: pd.DataFrame) -> float:
    return float(np.abs(_plane(space)).max() + MARGIN)


def _points(table: pd.DataFrame) -> Floats:
    """All the coordinates, of which there are at least two: a line lies along the first axis."""
    found = table.filter(regex=r"^x\d+$").fillna(0).to_numpy(float)
    return np.pad(found, [(0, 0), (0, max(0, 2 - found.shape[1]))])


def _plane(table: pd.DataFrame) -> Floats:
    return _points(table)[:, :2]
