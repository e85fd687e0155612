"""Figures of the group analysis."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from robopref.group import verdicts
from robopref.problems import count
from robopref.report import group_space, style
from robopref.report.group_graphs import MOST_NODES, draw_graph, own_order
from robopref.report.group_words import PREDICTORS, VERDICTS, estimate
from robopref.report.labels import name_points
from robopref.report.results import Results
from robopref.report.style import Panels, Picture

PREDICTOR_COLOURS = dict(
    zip(
        PREDICTORS,
        (style.BLUE, style.SKY, style.PURPLE, style.GREEN, style.ORANGE, style.GREY),
        strict=True,
    )
)
EXAMPLES = 3


def group_figures(results: Results) -> Iterator[Picture]:
    """The test of the space first, since all that follows the graph rests on it."""
    for figures in (_held_out, _graph, _centres, _examples, _distinctiveness, _teams, _agreement):
        yield from figures(results)


def _held_out(results: Results) -> Iterator[Picture]:
    if not (blocks := list(results.by_block("group/validation").items())[: style.MOST_PANELS]):
        return
    axes = (figure := style.canvas(1.2 + 0.45 * len(blocks))).add_subplot()
    for line, (_, table) in enumerate(blocks):
        axes.axhspan(line - 0.45, line + 0.45, color=style.GREY, alpha=0.08, lw=0)
        for shift, row in zip(np.linspace(-0.3, 0.3, len(table)), table.itertuples(), strict=True):
            look = {"color": PREDICTOR_COLOURS[row.predictor], "label": PREDICTORS[row.predictor]}
            _draw_estimate(axes, row, "share", line + shift, **look)
    judged = results.leading("group/population").set_index("block")["verdict"]
    names = [f"{style.short(block)}\n{VERDICTS[judged[block]]}" for block, _ in blocks]
    axes.set_yticks(range(len(blocks)), names, size=8)
    axes.axvline(0.5, color=style.INK, lw=0.6, ls=":")
    axes.set(xlabel="held-out answers predicted", ylim=(len(blocks) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
    style.shared_legend(figure)
    caption = (
        "Does the space explain the answers? Each person's centre is found without some of their "
        "answers and then predicts them, as does the population's ranking. Bars are 95% intervals "
        "across people; the dotted line is a coin's score."
    )
    yield Picture("held-out", figure, caption)


def _graph(results: Results) -> Iterator[Picture]:
    orders = results.by_block("ranking/population")
    if graphs := results.by_block("group/graph"):
        for axes, block, edges in (panels := Panels(graphs, 2.7)):
            draw_graph(axes, edges, list(orders[block].nlargest(MOST_NODES, "score")["item"]))
        caption = (
            f"The population's preference graph, among at most its best {MOST_NODES} items. An "
            "arrow points from the item that most people prefer, and is thicker for a larger "
            "majority. Blue arrows follow the overall order, orange ones run against it, and grey "
            "lines are even splits."
        )
        yield Picture("graph", panels.figure, caption + panels.omitted)


def _centres(results: Results) -> Iterator[Picture]:
    people = results.by_block("group/people")
    if populations := results.by_block("group/population"):
        for axes, block, population in (panels := _maps(populations)):
            _draw_map(axes, results, block)
            if block in people:
                group_space.draw_regions(axes, people[block])
            group_space.draw_population(axes, population)
        style.shared_legend(panels.figure)
        caption = (
            "Each person's Chebyshev centre among the items; a larger mark is several people, and "
            "those beyond the frame are drawn on it. The circles lie at α and 2α from the "
            "population's mean. The items' root-mean-square distance from the origin is the unit."
        )
        yield Picture("centres", panels.figure, caption + panels.omitted)


def _examples(results: Results) -> Iterator[Picture]:
    """A few people of the largest block. Its items go by number, as the panels are small."""
    if not (blocks := results.by_block("group/people")):
        return
    block = max(blocks, key=lambda name: len(blocks[name]))
    if (edges := results.by_block("group/edges").get(block)) is None:
        return
    space = results["group/space"][results["group/space"]["block"] == block]
    numbers = {item: str(number) for number, item in enumerate(space["item"], start=1)}
    people = blocks[block][blocks[block]["participant"].isin(edges["participant"])]
    people = people.assign(seen=group_space.in_frame(space, people))
    people = people.sort_values(["seen", "radius", "cycles"], ascending=False, kind="stable")
    chosen = pd.concat([people.drop_duplicates("region"), people.head(EXAMPLES)])
    chosen = chosen.drop_duplicates("participant").head(EXAMPLES)
    figure = style.canvas(6.2)
    graphs, maps = figure.subfigures(2, squeeze=False, height_ratios=[3, 4]).flat
    for number, row in enumerate(chosen.itertuples()):
        above, below = (part.add_subplot(1, EXAMPLES, number + 1) for part in (graphs, maps))
        own = edges[edges["participant"] == row.participant]
        above.set_title(f"{style.short(row.participant, 16)}: {count(int(row.cycles), 'cycle')}")
        draw_graph(above, own.assign(p=(1 + own["weight"]) / 2), order := own_order(own))
        above.set_yticklabels([f"{style.short(item)} ({numbers[item]})" for item in order])
        below.set_title(f"{row.region}, distinctiveness {row.distinctiveness:.2f}", size=8.5)
        group_space.draw_items(below, space.assign(item=space["item"].map(numbers)))
        group_space.draw_polytope(below, space, chosen.iloc[[number]], own)
        _warn(below, results, block)
    caption = (
        f"{results.heading(block)}A few people's preference graphs, and the polytopes that those "
        "make. Each line is the bisector of a pair that the person decided. The shaded region "
        "agrees with all their answers, and the cross is the centre of its largest ball. Where no "
        "point agrees with all, the cross violates them least, and misses the orange lines. "
        "A cross on the frame lies beyond it."
    )
    yield Picture("polytopes", figure, caption)


def _distinctiveness(results: Results) -> Iterator[Picture]:
    if people := results.by_block("group/people"):
        populations = results.by_block("group/population")
        for axes, block, table in (panels := Panels(people, 2.8)):
            population = populations[block].iloc[0]
            axes.set_xlabel("distinctiveness")
            if table["trust"].isna().all():
                _draw_histogram(axes, table["distinctiveness"])
            else:
                _draw_trust(axes, table.dropna(subset="trust"), population)
            _warn(axes, results, block)
        caption = (
            "Distinctiveness: how far a person must stand from the group's reference point for "
            "their answers to hold. At zero they agree with it as far as any point does."
        )
        if results["group/people"]["trust"].notna().any():
            caption += (
                " The band spans the trust scores of those at zero, and ρ is the rank correlation "
                "with its 95% interval."
            )
        yield Picture("distinctiveness", panels.figure, caption + panels.omitted)


def _teams(results: Results) -> Iterator[Picture]:
    people, proposed = results.by_block("group/people"), results.by_block("group/proposal")
    teams = {
        b: t for b, t in results.by_block("group/teams").items() if len(t) > 1 or b in proposed
    }
    if teams:
        for axes, block, table in (panels := _maps(teams)):
            _draw_map(axes, results, block)
            group_space.draw_teams(axes, people[block], table)
        style.shared_legend(panels.figure)
        caption = (
            "People's centres by team. A cross is a team's own centre, with a circle of one "
            "deviation. Teams are found from all that the answers allow, so a person with a stray "
            "answer may be drawn far from theirs."
        )
        yield Picture("teams", panels.figure, caption + panels.omitted)


def _agreement(results: Results) -> Iterator[Picture]:
    if (summary := results["group/agreement_summary"]).empty:
        return
    rows, figure = list(summary.itertuples()), style.canvas(1.3 + 0.5 * len(summary))
    order, gap = figure.subplots(1, 2, sharey=True)
    for axes, name in ((order, "same_order"), (gap, "gap")):
        for line, row in enumerate(rows):
            _draw_estimate(
                axes, row, name, line - 0.15, color=style.BLUE, label="their own buttons"
            )
            others = {"color": style.GREY, "label": "other people's buttons"}
            _draw_estimate(axes, row, f"{name}_others", line + 0.15, **others)
    order.set_yticks(range(len(rows)), [style.FEEDBACK[row.feedback] for row in rows])
    order.set(xlabel="item pairs that both centres order alike", ylim=(len(rows) - 0.5, -0.5))
    order.axvline(0.5, color=style.INK, lw=0.6, ls=":")
    order.xaxis.set_major_formatter(PercentFormatter(1, 0))
    gap.set(xlabel="distance between the two centres", xlim=(0, None))
    style.shared_legend(figure)
    caption = (
        "A person's centre from their EEG against the one from their buttons, averaged over the "
        "blocks, with 95% intervals across people. Other people's buttons show how much of that "
        "agreement is common to everyone. Blocks whose space explains nothing are included."
    )
    yield Picture("agreement", figure, caption)


def _maps(blocks: Mapping[str, pd.DataFrame]) -> Panels:
    return Panels(blocks, 4.2, most_columns=2) if len(blocks) <= 4 else Panels(blocks, 3.2)


def _draw_map(axes: Axes, results: Results, block: str) -> None:
    group_space.draw_items(axes, results["group/space"][results["group/space"]["block"] == block])
    _warn(axes, results, block)


def _warn(axes: Axes, results: Results, block: str) -> None:
    """The warning travels with the figure, which is also saved as a file of its own."""
    if results.by_block("group/population")[block]["verdict"].iloc[0] == verdicts.NOTHING:
        look: Any = {"c": style.RED, "size": 8, "bbox": {"fc": "white", "lw": 0, "pad": 1}}
        text = f"this space {VERDICTS[verdicts.NOTHING]}"
        axes.text(0.98, 0.98, text, transform=axes.transAxes, ha="right", va="top", **look)


def _draw_estimate(axes: Axes, row: Any, name: str, line: float, **look: Any) -> None:
    ends = [getattr(row, f"{name}_{end}") for end in ("low", "high")]
    axes.plot(ends, [line, line], color=look["color"], lw=1.4)
    axes.plot(getattr(row, name), line, "o", ms=4.5, **look)


def _draw_histogram(axes: Axes, distances: pd.Series) -> None:
    """The few who stand very far out share the last bar."""
    top = min(distances.max(), 3 * distances.quantile(0.95)) or distances.max() or 1
    axes.hist(distances.clip(upper=top), 15, range=(0, top), color=style.BLUE, rwidth=0.9)
    if top < distances.max():
        axes.set_xlabel(f"distinctiveness (last bar: up to {distances.max():.3g})")
    axes.set_ylabel("people")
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
    axes.set(ylabel="trust score (0 to 100)", ylim=(0, 100), xlim=limits)
    furthest = people[across > 0].nlargest(3, "distinctiveness")
    name_points(axes, furthest[["distinctiveness", "trust"]].to_numpy(), furthest["participant"])
