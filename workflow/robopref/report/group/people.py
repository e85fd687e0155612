"""Figures of where people stand: their centres, their distinctiveness and their teams."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from robopref.report import style
from robopref.report.group import space
from robopref.report.group.words import UNIT, estimate
from robopref.report.labels import name_points
from robopref.report.results import Results
from robopref.report.style import Picture

PERSON = "participant|region|x\\d+|distinctiveness|trust|team|team_probability|place"


def centre_figures(results: Results, block: str) -> Iterator[Picture]:
    """Everyone's centre, and their distinctiveness: against their trust, if that is known."""
    if (people := results.by_block("group/people").get(block)) is None:
        return
    population = results.by_block("group/population")[block]
    figure, chart, items = space.map_sheet(results, block, "People's ideal points")
    space.draw_regions(chart, people)
    space.draw_population(chart, population)
    axes = style.place(figure, 5.3, space.FLOOR, 4.1, space.SIDE)
    axes.set_xlabel(f"distinctiveness ({UNIT})")
    caption = (
        "Where does each person's ideal point lie? Left: each coloured mark is a person's "
        "estimated ideal point among the items (squares), and marks that lie together are people "
        "with like tastes. A larger mark is several people, and those beyond the frame are drawn "
        "on it. The circles lie at α and 2α from the group's mean. Right: each person's "
        "distinctiveness, which is zero if the point that suits the group best also suits them."
    )
    if people["trust"].isna().all():
        _draw_histogram(axes, people["distinctiveness"])
    else:
        _draw_trust(axes, people.dropna(subset="trust"), population.iloc[0])
        if population["trust_rho"].notna().all():
            caption += (
                " ρ is its rank correlation with trust, with the 95% interval: if ρ is below zero, "
                "the more distinctive people trust less."
            )
        if population["least_trust"].notna().all():
            caption += " The band spans the trust scores of those at zero."
    style.shared_legend(figure)
    data = {
        "items": items,
        "people": people.filter(regex=f"^({PERSON})$"),
        "mean": space.mean_of(population),
    }
    yield Picture(style.file_name("centres", block), figure, caption, data, block)


def team_figures(results: Results, block: str) -> Iterator[Picture]:
    """The teams, if there are several or one is proposed."""
    teams = results.by_block("group/teams").get(block)
    if teams is None or (len(teams) == 1 and block not in results.by_block("group/proposal")):
        return
    people = results.by_block("group/people")[block]
    figure, chart, items = space.map_sheet(results, block, "Teams")
    space.draw_teams(chart, people, teams)
    height = min(space.SIDE, 0.6 * len(teams))
    axes = style.place(figure, 6.4, space.FLOOR + space.SIDE - height, 3, height)
    colours = [space.team_look(team)[0] for team in teams["team"]]
    axes.bar_label(
        axes.barh(range(len(teams)), teams["people"], 0.6, color=colours), fmt="{:,.0f}", padding=2
    )
    label = style.labels(items["item"])
    tied = [
        " = ".join(label.get(name, name) for name in item.split(" = ")) for item in teams["item"]
    ]
    names = [f"team {n}\n{style.labels(tied, 26)[item]}" for n, item in enumerate(tied, start=1)]
    axes.set_yticks(range(len(teams)), names, size=8)
    axes.set(title="Sizes and favourites", xlabel="people", ylim=(len(teams) - 0.5, -0.5))
    axes.margins(x=0.2)
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    style.shared_legend(figure)
    caption = (
        "Where do the teams lie on the map? Teams that lie apart want different things. A cross "
        "is a team's median ideal point, and its circle has a radius of one standard deviation. "
        "Teams are found from the answers without this map, so a person may be drawn far from "
        "their team."
    )
    data = {"items": items, "people": people.filter(regex=f"^({PERSON})$"), "teams": teams}
    yield Picture(style.file_name("teams", block), figure, caption, data, block)


def _draw_histogram(axes: Axes, distances: pd.Series) -> None:
    """The few who stand very far out share the last bar."""
    top = min(distances.max(), 3 * distances.quantile(0.95)) or distances.max() or 1
    axes.hist(distances.clip(upper=top), 15, range=(0, top), color=style.BLUE, rwidth=0.9)
    if top < distances.max():
        axes.set_xlabel(f"distinctiveness ({UNIT}; last bar: up to {distances.max():.3g})")
    axes.set(title="Distinctiveness", ylabel="people")
    axes.margins(y=0.15)
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))


def _draw_trust(axes: Axes, people: pd.DataFrame, population: Any) -> None:
    across, up = people["distinctiveness"], people["trust"]
    axes.scatter(across, up, 14, style.BLUE, alpha=0.7, rasterized=len(people) > 500, clip_on=False)
    if np.isfinite(population.least_trust):
        axes.axhspan(
            population.least_trust, population.most_trust, color=style.SKY, alpha=0.2, lw=0
        )
    if rho := estimate(population, "trust_rho"):
        axes.text(0.02, 0.02, f"ρ = {rho}", transform=axes.transAxes, size=8)
    limits = np.array([-0.05, 1.1]) * (across.max() or 1)
    axes.set(
        title="Distinctiveness against trust",
        ylabel="trust score (0 to 100)",
        ylim=(0, 100),
        xlim=limits,
    )
    furthest = people[across > 0].nlargest(3, "distinctiveness")
    name_points(axes, furthest[["distinctiveness", "trust"]].to_numpy(), furthest["participant"])
