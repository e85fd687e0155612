"""The demo's own figures: the swarm's traces, and the planted truth against the recovered."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from robopref.core.tables import demo
from robopref.report import style
from robopref.report.labels import name_points
from robopref.report.papers.truth import is_demo
from robopref.report.results import Results
from robopref.report.style import Picture
from robopref.report.wording import VELLA

MOST_RESPONDENTS = 300
PLANTED, FOUND = list(demo.PLANTED), list(demo.FOUND)


def trace_figures(results: Results) -> Iterator[Picture]:
    """The swarm paper's Figure 1."""
    if not is_demo(results):
        return
    behaviours, figure = results["truth/traces"].groupby("item", sort=False), style.sheet(2.4)
    width = style.WIDTH / len(behaviours)
    for number, (item, table) in enumerate(behaviours):
        axes = style.place(figure, 0.05 + number * width, 0.1, width - 0.1, 1.85)
        for _, robot in table.groupby("robot"):
            axes.plot(robot["x"], robot["y"], color=style.SKY, lw=0.8)
        for time, face in ((table["t"].min(), "white"), (table["t"].max(), style.BLUE)):
            then = table[table["t"] == time]
            axes.plot(then["x"], then["y"], "o", ms=4.5, color=style.BLUE, mfc=face)
        axes.set(title=item, xlim=(-1, 1), ylim=(-1, 1), xticks=[], yticks=[], aspect="equal")
        axes.spines[:].set_visible(True)
    caption = (
        "What does each swarm behaviour look like? Each line is one robot's trace in the "
        "simulated arena, 2 m a side, from the hollow mark to the filled one. The layout follows "
        f"Figure 1 of {VELLA}."
    )
    yield Picture("behaviour-traces", figure, caption, results["truth/traces"])


def truth_figures(results: Results) -> Iterator[Picture]:
    """Ideal points, distinctiveness, trust, and the strength of the brain's responses."""
    if not is_demo(results):
        return
    figure, people = style.sheet(6), results["truth/recovered_respondents"].head(MOST_RESPONDENTS)
    panels = {"a": style.place(figure, 0.6, 0.85, 5.2, 4.9)}
    for name, bottom in zip("bcd", (4.5, 2.68, 0.85), strict=True):
        panels[name] = style.place(figure, 6.6, bottom, 2.85, 1.25)
    _ideal_points(panels["a"], people, results["truth/behaviours"])
    _against(panels["b"], people, "eccentricity", "distinctiveness")
    panels["b"].set(xlabel="planted distance from the mean ideal", ylabel="distinctiveness")
    _against(panels["c"], people, "trust", "trust_found")
    panels["c"].axline((50, 50), slope=1, color=style.GREY, lw=0.8)
    panels["c"].set(xlabel="planted trust", ylabel="trust score")
    decoded = results.best_decoding().merge(results["truth/participants"], on="participant")
    panels["d"].plot(decoded["strength"], decoded["auc"], "o", ms=4, color=style.GREEN)
    panels["d"].set(xlabel="planted strength of the brain's responses", ylabel="AUC")
    figure.legend(*panels["a"].get_legend_handles_labels(), loc="lower left", ncols=4)
    caption = (
        "Does the analysis recover what was planted? Left: a line joins each respondent's planted "
        "ideal point to the estimate, so shorter is better. People who answer alike share an "
        "estimate, as ten pairs can tell no more. Right: one mark for each person; in each panel, "
        "the marks should rise from left to right."
    )
    yield Picture("truth", figure, caption, {"respondents": people, "decoding": decoded})


def _ideal_points(axes: Axes, people: pd.DataFrame, behaviours: pd.DataFrame) -> None:
    lines = people[PLANTED + FOUND].to_numpy().reshape(-1, 2, 2)
    axes.add_collection(LineCollection(list(lines), color=style.GREY, lw=0.5))
    _against(axes, people, *PLANTED)
    axes.plot(*lines[:, 1].T, "x", ms=5, color=style.INK, label="estimated ideal point")
    places = behaviours[PLANTED].to_numpy()
    axes.plot(*places.T, "s", ms=7, color=style.ORANGE, label="behaviour")
    axes.set(xlabel=PLANTED[0], ylabel=PLANTED[1], aspect="equal")
    axes.autoscale_view()
    name_points(axes, places, behaviours["item"])


def _against(axes: Axes, people: pd.DataFrame, x: str, y: str) -> None:
    for careless, own in people.groupby("careless"):
        mark, colour, label = (
            ("^", style.RED, "careless") if careless else ("o", style.BLUE, "careful")
        )
        axes.plot(own[x], own[y], mark, ms=4, color=colour, label=f"{label} respondent")
