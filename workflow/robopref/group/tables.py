"""The group tables, from the table of preferences."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtr

from robopref.arrays import Floats
from robopref.cohort import headline, respondents
from robopref.group import cohesion, graphs
from robopref.group.centres import BOUNDED, INCONSISTENT, chebyshev_centres, space_bound
from robopref.group.distinctiveness import distinctiveness
from robopref.group.halfspaces import Polytopes, bisectors
from robopref.group.space import place_items
from robopref.names import ANONYMOUS
from robopref.ranking.comparisons import Comparisons
from robopref.stimuli import Stimuli

SPACE_SOURCES = ("features", "video", "trajectories")
DECIMALS = 8  # beyond these lies the solvers' noise
COLUMNS = {  # a name that ends in "x" stands for one column for each dimension
    "blocks": ["block", "source", "dimensions", "variance_kept", "bound", "note"],
    "space": ["block", "item", "x"],
    "graph": ["block", "feedback", "item_a", "item_b", "n", "p", "near_width", "far_width"],
    "people": [
        *("block", "feedback", "participant", "region", "radius", "x", "violation", "cycles"),
        *("distinctiveness", "team", "trust"),
    ],
    "population": [
        *("block", "feedback", "x", "alpha", "violation", "spread", "people", "cycles"),
        *("centre_x", "centre_gap", "reference_x", "shared_x", "sharing"),
        *("within_alpha", "within_2alpha", "expected_within_alpha", "expected_within_2alpha"),
    ],
}


def analyse_group(
    preferences: pd.DataFrame,
    candidates: Mapping[str, Sequence[str]],
    stimuli: Stimuli,
    trust: Mapping[str, float],
    settings: Mapping[str, Any],
) -> dict[str, pd.DataFrame]:
    """The tables of `COLUMNS`, for every block and kind of feedback."""
    parts = defaultdict(list)
    for block, in_block in headline(preferences).groupby("block", sort=False):
        items = np.array(candidates[block], dtype=object)
        space, about = _space(stimuli, block, list(items), settings)
        parts["blocks"].append(pd.DataFrame([{"block": block, **about}]))
        if space.size:
            parts["space"].append(
                pd.DataFrame({"block": block, "item": items, **_axes("x", space)})
            )
        for feedback, table in in_block.groupby("feedback", sort=False):
            for name, rows in _analyse(table, items, space, trust).items():
                parts[name].append(rows.round(DECIMALS).assign(block=block, feedback=feedback))
    q = max([about["dimensions"].max() for about in parts["blocks"]] + [settings["dimensions"]])
    return {name: _stack(parts[name], columns, q) for name, columns in COLUMNS.items()}


def _space(
    stimuli: Stimuli, block: str, items: list[str], settings: Mapping[str, Any]
) -> tuple[Floats, dict[str, Any]]:
    sources = [settings["space"]] if settings["space"] else SPACE_SOURCES
    if (described := stimuli.describe(block, items, sources)) is None:
        note = f"no {' or '.join(sources)} tell its items apart, so they have no place in a space"
        return np.zeros((len(items), 0)), {"dimensions": 0, "note": note}
    points = described[1].to_numpy()
    space = place_items(points, settings["dimensions"])
    variances, q = np.linalg.svd(points, compute_uv=False) ** 2, space.shape[1]
    about = {"source": described[0], "dimensions": q, "note": ""}
    if not q:
        return space, about | {"note": "a space needs at least three different items"}
    if q < settings["dimensions"]:
        about["note"] = "with more dimensions its items would lie on one line or one sphere"
    kept = variances[:q].sum() / variances.sum()
    return space, about | {"variance_kept": kept, "bound": space_bound(space)}


def _analyse(
    table: pd.DataFrame, items: Any, space: Floats, trust: Mapping[str, float]
) -> dict[str, pd.DataFrame]:
    """One block under one kind of feedback. Without a space there is only the graph."""
    number_of, names = respondents(table["participant"])
    personal = graphs.personal_graphs(Comparisons.of(table, list(items)), number_of)
    edges = graphs.population_edges(personal)
    near, far = cohesion.slab_widths(edges["p"].to_numpy(), edges["n"].to_numpy())
    graph = edges.assign(item_a=items[edges["winner"]], item_b=items[edges["loser"]])
    tables = {"graph": graph.assign(near_width=near, far_width=far).replace(np.inf, np.nan)}
    if not space.size:
        return tables

    population = _population(edges, space)
    if len(named := np.flatnonzero(names != ANONYMOUS)):
        people, shared = _people(personal.select(named), space, population)
        people["participant"] = names[named]
        tables["people"] = people.assign(trust=people["participant"].map(trust).astype(float))
        population |= shared
    spelt_out: dict[str, Any] = {}
    for name, value in population.items():
        spelt_out |= _axes(name, value) if name.endswith("x") else {name: value}
    return tables | {"population": pd.DataFrame(spelt_out, index=[0])}


def _population(edges: pd.DataFrame, space: Floats) -> dict[str, Any]:
    """What anonymous answers suffice for."""
    winner, loser, p, n = (edges[name].to_numpy() for name in ("winner", "loser", "p", "n"))
    majorities = graphs.one_graph(winner[p > 0.5], loser[p > 0.5])
    centre = _centre(majorities, space)
    found = {"centre_x": centre, "cycles": graphs.count_cycles(majorities)[0]}
    normals, offsets, apart = bisectors(space, winner, loser)
    if not apart.any():
        return found
    mean, alpha, violation = cohesion.slabs(normals, offsets, p[apart], n[apart])
    return found | {
        "x": mean,
        "alpha": alpha,
        "violation": violation,
        "spread": cohesion.spread(normals, offsets, p[apart], n[apart]),
        "centre_gap": np.linalg.norm(mean - centre),
    }


def _people(
    personal: graphs.Graphs, space: Floats, population: Mapping[str, Any]
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Each person's row, and what their rows add to the population's."""
    patterns, pattern_of = graphs.distinct(personal)
    polytopes = Polytopes.of(patterns, space)
    rows, centres = chebyshev_centres(polytopes, space_bound(space))
    distances, reference = distinctiveness(polytopes, np.bincount(pattern_of))
    distances[distances < 1e-6] = 0
    rows = rows.assign(
        **_axes("x", centres), cycles=graphs.count_cycles(patterns), distinctiveness=distances
    )

    sharing = (distances == 0) & (rows["region"] != INCONSISTENT).to_numpy()
    found = {
        "people": len(pattern_of),
        "reference_x": reference,
        "sharing": sharing[pattern_of].sum(),
    }
    if sharing.any():
        together = patterns.select(np.flatnonzero(sharing))
        found["shared_x"] = _centre(graphs.one_graph(together.winner, together.loser), space)
    bounded = pattern_of[rows["region"].to_numpy()[pattern_of] == BOUNDED]
    if len(bounded) and "alpha" in population:
        gaps = np.linalg.norm(centres[bounded] - population["x"], axis=1)
        for times, name in ((1, "within_alpha"), (2, "within_2alpha")):
            found[name] = np.mean(gaps <= times * population["alpha"] + 1e-6)
            found[f"expected_{name}"] = chdtr(space.shape[1], times**2)  # the chi distribution
    return rows.iloc[pattern_of].reset_index(drop=True), found


def _centre(graph: graphs.Graphs, space: Floats) -> Floats:
    return np.asarray(chebyshev_centres(Polytopes.of(graph, space), space_bound(space))[1][0])


def _axes(name: str, points: Floats) -> dict[str, Any]:
    return {f"{name}{axis}": values for axis, values in enumerate(points.T, start=1)}


def _stack(parts: list[pd.DataFrame], columns: Sequence[str], q: int) -> pd.DataFrame:
    headings: list[str] = []
    for name in columns:
        headings += _axes(name, np.zeros(q)) if re.fullmatch("(.*_)?x", name) else [name]
    return pd.concat(parts or [pd.DataFrame()], ignore_index=True).reindex(columns=headings)
