"""The rules that made the results, and which feeds which."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import networkx as nx
import pandas as pd

from robopref.report import style
from robopref.report.style import Picture

ROW = 0.55  # inches


def rule_figures(rules: Sequence[Mapping[str, Any]]) -> Iterator[Picture]:
    """The rules in layers, each below all that it reads from."""
    graph = nx.transitive_reduction(nx.DiGraph({r["rule"]: r["after"] for r in rules})).reverse()
    layers = dict(enumerate(map(sorted, nx.topological_generations(graph))))
    places = nx.multipartite_layout(graph, layers, align="horizontal")
    labels = {r["rule"]: r["rule"] + f" × {r['jobs']:,}" * (r["jobs"] > 1) for r in rules}
    figure = style.sheet(0.3 + (height := ROW * len(layers)))
    axes = style.place(figure, 0, 0.05, style.WIDTH, height)
    edges = sorted(graph.edges)
    nx.draw_networkx_edges(graph, places, edges, edge_color=style.GREY, node_size=900, ax=axes)
    box = {"boxstyle": "round", "fc": "white", "ec": style.BLUE}
    nx.draw_networkx_labels(graph, places, labels, font_size=8.5, bbox=box, ax=axes)
    axes.margins(x=0.15)
    axes.invert_yaxis()
    axes.set_axis_off()
    caption = (
        "Which steps made these results? Each box is a Snakemake rule, with its number of jobs. "
        "Files flow along the arrows; an arrow is left out where a longer route already implies "
        "it."
    )
    table = pd.DataFrame(rules)
    yield Picture("rules", figure, caption, table.assign(after=table["after"].str.join(", ")))
