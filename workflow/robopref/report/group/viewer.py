"""What the page's script needs to draw anyone's ranking, preference graph and polytope."""

from typing import Any

import numpy as np
import pandas as pd

from robopref.core.ids import natural
from robopref.report import style
from robopref.report.graphs import MOST_NODES
from robopref.report.group import space
from robopref.report.results import Results

MOST_BYTES = 6_000_000
PERSON_BYTES, EDGE_BYTES, RANK_BYTES = 70, 5, 11  # about, as JSON
FACTS = ["participant", "region", "radius", "distinctiveness", "cycles", "team", "trust"]


def viewer_data(results: Results) -> list[dict[str, Any]]:
    """One entry for each block with named people, the largest first."""
    order = space.mapped(results)["block"]
    blocks = [block for block in order if block in results.by_block("group/edges")]
    weights = {block: _weight(results, block) for block in blocks}
    share = min(1, MOST_BYTES / max(1, sum(weights.values())))
    return [_block(results, block, share) for block in blocks]


def _weight(results: Results, block: str) -> int:
    people, edges = (len(results.by_block(f"group/{name}")[block]) for name in ("people", "edges"))
    ranks = min(MOST_NODES, len(results.rows("group/space", block=block)))
    return people * (PERSON_BYTES + RANK_BYTES * ranks) + edges * EDGE_BYTES


def _block(results: Results, block: str, share: float) -> dict[str, Any]:
    """The most distinctive people stay if the page has no room for everyone.

    An edge is the number 2 (items × winner + loser) + missed. A ranking holds, for each of a
    person's best items, the item, its rank's interval and the percentage chance that it is best.
    """
    items, everyone = (
        results.rows("group/space", block=block),
        results.by_block("group/people")[block],
    )
    people = everyone.sort_values("distinctiveness", ascending=False, kind="stable")
    people = people.head(max(1, int(share * len(people))))
    people = people.set_index("participant", drop=False).rename_axis(None)
    people = people.loc[sorted(people.index, key=natural)]
    number, edges = pd.Index(items["item"]).get_indexer, results.by_block("group/edges")[block]
    codes = 2 * (len(items) * number(edges["item_a"]) + number(edges["item_b"])) + (
        edges["miss"] > 0
    )
    ranks = results.by_block("ranking/ranks")[block].sort_values("rank", kind="stable")
    ranks = ranks.groupby("participant").head(MOST_NODES)
    rankings = np.c_[number(ranks["item"]), ranks[["rank_low", "rank_high"]], 100 * ranks["p_best"]]
    facts = people[FACTS].round(5).astype(object)
    return {
        "name": block,
        "title": results.title(block),
        "warning": space.warning(results, block),
        "items": list(items["item"]),
        "labels": list(style.labels(items["item"]).values()),
        "places": space.points(items).round(5).tolist(),
        "reach": round(space.reach_of(items), 3),
        **facts.where(facts.notna(), None).to_dict("list"),
        "centre": space.points(people).round(4).tolist(),
        "edges": _each(people, edges, codes.to_numpy()),
        "ranking": _each(people, ranks, rankings.round().astype(int)),
    }


def _each(people: pd.DataFrame, table: pd.DataFrame, values: Any) -> list[Any]:
    """For each person, the values that belong to their rows of the table."""
    rows = table.groupby("participant").indices
    return [values[rows.get(who, [])].tolist() for who in people["participant"]]
