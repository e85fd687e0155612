"""A few people's preference graphs and polytopes, for print and for a page without scripts."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from robopref.core.arrays import Floats
from robopref.core.errors import count
from robopref.report import style
from robopref.report.graphs import draw_graph, own_order
from robopref.report.group import space
from robopref.report.group.words import REGIONS
from robopref.report.results import Results
from robopref.report.style import Picture

EXAMPLES, MOST_BISECTORS = 3, 60


def polytope_figures(results: Results, block: str) -> Iterator[Picture]:
    """One person for each kind of region. Items go by number, as the panels are small."""
    if (edges := results.by_block("group/edges").get(block)) is None:
        return
    items, people = (
        results.rows("group/space", block=block),
        results.by_block("group/people")[block],
    )
    people = people[people["participant"].isin(edges["participant"])]
    people = people.assign(seen=space.in_frame(items, people))
    people = people.sort_values(["seen", "radius", "cycles"], ascending=False, kind="stable")
    chosen = pd.concat([people.drop_duplicates("region"), people.head(EXAMPLES)])
    chosen = chosen.drop_duplicates("participant").head(EXAMPLES).drop(columns="seen")
    edges = edges[edges["participant"].isin(chosen["participant"])]
    figure, label = style.sheet(5.9), style.labels(items["item"], 18)
    ids = style.labels(chosen["participant"], 16)
    style.headline(figure, results.title(block), space.warning(results, block))
    for number, row in enumerate(chosen.itertuples()):
        above = style.place(figure, 1.75 + 3.15 * number, 3.4, 1.4, 1.75)
        below = style.place(figure, 0.7 + 3.15 * number, 0.5, 2.45, 2.45)
        own = edges[edges["participant"] == row.participant]
        who = f"{ids[row.participant]}: {count(int(row.cycles), 'cycle')}"
        above.set_title(who, x=-0.75)
        draw_graph(above, own.assign(p=(1 + own["weight"]) / 2), order := own_order(own))
        numbers = {item: str(number) for number, item in enumerate(order, start=1)}
        above.set_yticklabels([f"{label[item]} ({numbers[item]})" for item in order])
        below.set_title(REGIONS[row.region].capitalize(), size=8.5)
        space.draw_items(below, items, numbers)
        _draw_polytope(below, items, chosen.iloc[[number]], own)
    caption = (
        "How do answers place a person on the map? Above: a few people's answers, as arrows from "
        "the preferred item; orange arrows run against their overall order. Below: each answer "
        "puts the ideal point on one side of a line. The shaded region (the polytope) agrees with "
        "all the answers, and the cross is the centre of the largest circle inside it (the "
        "Chebyshev centre). Where no point agrees with all, the cross is the one that contradicts "
        "them least, and orange lines are the answers that it contradicts. A cross on the frame "
        "lies beyond it."
    )
    yield Picture("polytopes", figure, caption, {"items": items, "people": chosen, "edges": edges})


def _draw_polytope(
    axes: Axes, items: pd.DataFrame, person: pd.DataFrame, edges: pd.DataFrame
) -> None:
    """One person's bisectors, polytope and largest ball, in the plane through their centre."""
    centre, (normals, middles) = space.points(person)[0], space.bisectors(items, edges)
    region: Floats = axes.get_xlim()[1] * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    depths = np.sum((centre - middles) * normals, axis=1)
    for normal, depth, miss in zip(normals[:, :2], depths, edges["miss"], strict=True):
        if normal.any():
            foot = centre[:2] - normal * depth / (normal @ normal)
            region = _cut(region, (region - foot) @ normal)
            if len(edges) <= MOST_BISECTORS:
                look: Any = (
                    {"c": style.ORANGE, "lw": 1} if miss > 0 else {"c": style.GREY, "lw": 0.4}
                )
                axes.axline(tuple(foot), (foot[0] - normal[1], foot[1] + normal[0]), **look)
    axes.fill(*region.T, color=style.SKY, alpha=0.35, lw=0)
    axes.add_patch(space.ring(centre, person["radius"].iloc[0], style.BLUE))
    space.mark(axes, centre[:2], s=40, c=style.RED, marker="P", lw=0)


def _cut(corners: Floats, depths: Floats) -> Floats:
    """The part of a convex polygon where a linear function, given at its corners, is positive."""
    kept = []
    for now in range(len(corners)):
        before, here = depths[now - 1], depths[now]
        if (before > 0) != (here > 0):
            kept.append((corners[now] * before - corners[now - 1] * here) / (before - here))
        kept += [corners[now]] if here > 0 else []
    return np.reshape(kept, (-1, 2))
