"""What anonymous answers suffice for: the population's graph, its mean and its cohesion."""

from typing import Any

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats
from robopref.group import cohesion, graphs, slabs
from robopref.group.centres import centre_of
from robopref.group.halfspaces import bisectors
from robopref.group.intervals import percentile_interval, resample, with_interval


def graph_table(edges: pd.DataFrame, items: Any) -> pd.DataFrame:
    """The population's edges by name, with the widths of their slabs."""
    p, n = edges["p"].to_numpy(), edges["n"].to_numpy()
    return (
        edges.assign(
            item_a=items[edges["winner"]],
            item_b=items[edges["loser"]],
            near_width=slabs.side_width(1 - p, n),
            far_width=slabs.side_width(p, n),
        )
        .drop(columns=["winner", "loser"])
        .replace(np.inf, np.nan)
    )


def majority(edges: pd.DataFrame, space: Floats) -> dict[str, Any]:
    """The Chebyshev centre and the cycles of the unweighted population graph."""
    decided = edges[edges["p"] > 0.5]
    graph = graphs.one_graph(decided["winner"].to_numpy(), decided["loser"].to_numpy())
    return {"centre_x.": centre_of(graph, space), "cycles": graphs.count_cycles(graph)[0]}


def how_cohesive(
    personal: graphs.Graphs, space: Floats, rng: np.random.Generator
) -> dict[str, Any]:
    """The mean, α and the spread, with intervals from resampling people if there are several."""
    patterns, pattern_of = graphs.distinct(personal)
    votes, people = graphs.Votes.of(patterns), np.bincount(pattern_of)
    normals, offsets, apart = bisectors(space, votes.low, votes.high)
    if not apart.any():
        return {}
    cohorts = np.vstack([people, resample(people, len(offsets), rng)])
    p, n = (part[:, apart] for part in votes.tally(cohorts))
    mean, alpha, violation = slabs.slabs(normals, offsets, p[0], n[0])
    found = {"x.": mean, "alpha": alpha, "violation": violation}
    if personal.number < 2:
        return found
    alphas = slabs.alphas(normals, offsets, p[1:], n[1:], mean)
    return (
        found
        | with_interval("alpha", *percentile_interval(alpha, alphas))
        | with_interval("spread", *cohesion.spread_interval(normals, offsets, p, n))
    )
