"""The tables about people, summed up over people."""

from collections.abc import Mapping

import pandas as pd

from robopref.core.bootstrap import bootstrap_interval
from robopref.core.frames import Tables, conform
from robopref.core.methods import HEADLINE_RANKER
from robopref.core.preferences import headline
from robopref.core.tables import ranking as schemas

ITEM = ["block", "feedback", "item"]
MOST_RANKS = 16


def averages(tables: Mapping[str, pd.DataFrame]) -> Tables:
    """The tables of `schemas.AVERAGES`, from those of `schemas.PERSONAL`."""
    ranks = headline(tables["ranks"][tables["ranks"]["ranker"] == HEADLINE_RANKER])
    found = {
        "mean_scores": mean_scores(tables["scores"]),
        "standings": _standings(ranks, headline(tables["first_choices"])),
        "mean_cares": _mean_cares(headline(tables["cares"])),
    }
    return {schema.key: conform(schema, found[schema.key]) for schema in schemas.AVERAGES}


def mean_scores(scores: pd.DataFrame) -> pd.DataFrame:
    """mean_scores.tsv, from scores.tsv. Each person counts once."""
    keys, rows = ["feedback", "decoder", "ranker"], []
    people = scores.groupby([*keys, "participant"], sort=False)[["regret", "ndcg1", "ndcg3"]].mean()
    for labels, own in people.groupby(keys, sort=False):
        low, high = bootstrap_interval(own["regret"].to_numpy())
        spread = {"regret_low": low, "regret_high": high, "regret_se": own["regret"].sem()}
        rows.append(
            {**dict(zip(keys, labels, strict=True)), **own.mean(), **spread, "people": len(own)}
        )
    return conform(schemas.MEAN_SCORES, pd.DataFrame(rows))


def _standings(ranks: pd.DataFrame, firsts: pd.DataFrame) -> pd.DataFrame:
    people = firsts.groupby(ITEM[:2]).size().rename("people")
    own = firsts.groupby([*ITEM[:2], "own_first"]).size().rename_axis(ITEM).rename("first_for")
    table = ranks.groupby(ITEM, sort=False)["p_best"].sum().reset_index()
    table = table.join(people, ITEM[:2]).join(own, ITEM).fillna({"first_for": 0})
    given = ranks[ranks["rank"] <= MOST_RANKS].groupby([*ITEM, "rank"]).size()
    given = given.unstack(fill_value=0).add_prefix("rank")
    table = table.join(given, ITEM) if len(given) else table
    shares = ["p_best", *given.columns]
    table[shares] = table[shares].fillna(0).div(table["people"], axis=0)
    return table


def _mean_cares(cares: pd.DataFrame) -> pd.DataFrame:
    rankings = (
        cares.drop_duplicates(["participant", "block", "feedback"]).groupby("feedback").size()
    )
    table = cares.groupby(["feedback", "feature", "prefers"], as_index=False)["importance"].sum()
    return table.assign(importance=table["importance"] / table["feedback"].map(rankings))
