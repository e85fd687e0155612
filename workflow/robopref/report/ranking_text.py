"""Rankings, in sentences and tables."""

import math
from collections.abc import Iterator

import pandas as pd

from robopref.problems import count, some
from robopref.ranking.names import KINDS
from robopref.report.listing import Listing, listing
from robopref.report.results import Results, standard_error

PERSON = ["block", "feedback", "participant"]
CLEARLY = 0.5  # the importance from which a feature is named


def what_is_preferred(results: Results) -> Iterator[str]:
    """Each block's commonest first choice and how sure it is, and the population's leader."""
    firsts = {block: t[t["rank"] == 1] for block, t in results.by_block("ranking/ranks").items()}
    for block, table in results.by_block("ranking/population").items():
        top = table.nlargest(2, "score")
        (best, second), lead = top["item"], top["score"].iloc[0] - top["score"].iloc[1]
        clear = "clearly" if lead > 1.96 * math.hypot(*standard_error(top)) else "but not clearly"
        sentence = f"In the Bradley-Terry scores, {best} leads, {clear} ahead of {second}."
        if block in firsts:
            chosen = firsts[block].groupby("item")["p_best"].agg(["size", "mean"])
            item, backers, sure = next(chosen.nlargest(1, ["size", "mean"]).itertuples())
            people = count(firsts[block]["participant"].nunique(), "participant")
            personal = (
                f"{item} comes first for {backers:,} of {people}, on average {sure:.0%} sure."
            )
            sentence = f"{personal} {sentence}"
        yield results.heading(block) + sentence


def ranking_tables(results: Results) -> Iterator[Listing]:
    """Each person's favourite, how sure that is, what explains it, and what to show them next."""
    if (ranks := results.leading("ranking/ranks")).empty:
        return
    firsts = ranks[ranks["rank"] == 1].groupby(PERSON, sort=False)
    table = firsts.agg(item=("item", lambda items: some(items, 4, " = ")), sure=("p_best", "mean"))
    shares = results.leading("ranking/explanations").set_index(PERSON)
    table["why"] = shares.rename(columns={f"p_{k}": words for k, words in KINDS.items()})[
        list(KINDS.values())
    ].idxmax(axis=1)
    cares = _top(results, "ranking/cares").query(f"importance >= {CLEARLY}")
    table["cares"] = cares["feature"].astype("str") + " (" + cares["prefers"].astype("str") + ")"
    pairs = _top(results, "ranking/next_pairs")
    table["pair"] = pairs["item_a"] + " and " + pairs["item_b"]
    yield from listing(
        "Each person's first choice, and the pair to show them next",
        "ranking/ranks.tsv",
        table.reset_index(),
        block="Block",
        feedback="Feedback",
        participant="Participant",
        item="First choice",
        sure="Chance that it is their best|.0%",
        why="Best explained by",
        cares="Cares about",
        pair="Show next",
    )


def _top(results: Results, name: str) -> pd.DataFrame:
    """The first of each person's rows, which come in order of merit."""
    return results.leading(name).drop_duplicates(PERSON).set_index(PERSON)


def regret_tables(results: Results) -> Iterator[Listing]:
    """The EEG paper's Table I."""
    means = (
        results["ranking/scores"]
        .groupby(["feedback", "decoder", "ranker"], sort=False)[["regret", "ndcg1", "ndcg3"]]
        .mean()
    )
    yield from listing(
        "Means over participants and blocks",
        "ranking/scores.tsv",
        means.reset_index(),
        feedback="Feedback",
        decoder="Decoder",
        ranker="Ranker",
        regret="Regret|.4f",
        ndcg1="nDCG@1|.3f",
        ndcg3="nDCG@3|.3f",
    )


def trajectory_tables(results: Results) -> Iterator[Listing]:
    """What was trimmed before distances were measured."""
    yield from listing(
        "Stillness trimmed from the trajectories",
        "stimuli/trajectories.tsv",
        results["stimuli/trajectories"],
        item="Item",
        moving_s="Moving (s)|.2f",
        still_before_s="Still before (s)|.2f",
        still_after_s="Still after (s)|.2f",
    )
