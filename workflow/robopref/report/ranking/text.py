"""Rankings, in tables."""

from collections.abc import Iterator

import pandas as pd

from robopref.ranking.comparisons import turned
from robopref.ranking.names import BASES, CLEAR, KINDS, NONE, OPEN, POOLED, SEPARATE, TIE
from robopref.report.listing import Listing, listing
from robopref.report.results import Results

PERSON = ["block", "feedback", "participant"]
ITEM = ["block", "feedback", "item"]
VERDICTS = {
    CLEAR: "a clear favourite",
    OPEN: "no single favourite",
    NONE: "no clear preference",
    TIE: "a tie",
    SEPARATE: "separate sets of items",
}
CONTRASTS = {"direct": "this pair", "model": "all answers"}
CLEARLY = 0.5  # the importance from which a feature is named


def favourite_tables(results: Results) -> Iterator[Listing]:
    """Each block's leader, if there are several blocks."""
    if len(results.leads) < 2:
        return
    table = results.leading("ranking/favourites")
    standings = results["ranking/standings"][[*ITEM, "first_for", "p_best"]]
    table = table.merge(standings, "left", ITEM)
    table.loc[table["verdict"].isin([TIE, SEPARATE]), ["item", "beats", "first_for", "p_best"]] = (
        None
    )
    yield from listing(
        "The leading item of each block",
        "ranking/favourites.tsv and ranking/standings.tsv",
        table.replace({"verdict": VERDICTS}),
        block="Block",
        feedback="Feedback",
        verdict="Conclusion",
        item="Leading item",
        beats="Items that it clearly beats|,.0f",
        people="People|,",
        first_for="People whose answers put it first|,.0f",
        p_best="Best for a person, chance|.0%",
    )


def contrast_tables(results: Results) -> Iterator[Listing]:
    """The pairs, from the clearest down, each with its preferred item first."""
    pooled = results.rows("ranking/contrasts", block=POOLED)
    pooled = pooled[pooled["feedback"].isin(results.leads.values())]
    table = pd.concat([results.leading("ranking/contrasts"), pooled], ignore_index=True)
    table = table.dropna(subset="p_a").sort_values(["p_adjusted", "p_value"], kind="stable")
    yield from listing(
        "Is one item preferred to another? Each person counts once",
        "ranking/contrasts.tsv",
        table.mask(table["p_a"] < 0.5, turned(table), axis=0).replace({"basis": CONTRASTS}),
        **({"block": "Block"} if len(results.leads) > 1 else {}),
        item_a="Item",
        item_b="Against",
        p_a="Preferred|.0%",
        low="95% interval from|.0%",
        high="to|.0%",
        p_value="p|p",
        p_adjusted="Adjusted p|p",
        people="People asked|,",
        basis="Rests on",
    )


def ranking_tables(results: Results) -> Iterator[Listing]:
    """Each person's first choice, what it rests on, what explains it, and what to show next."""
    if (firsts := results.leading("ranking/first_choices")).empty:
        return
    ranks = results.leading("ranking/ranks")[[*PERSON, "item", "rank_low", "rank_high"]]
    table = firsts.merge(ranks).replace({"basis": BASES}).set_index(PERSON)
    table["interval"] = [
        f"{a:.0f}" + f" to {b:.0f}" * int(b > a)
        for a, b in table[["rank_low", "rank_high"]].to_numpy()
    ]
    shares = results.leading("ranking/explanations").set_index(PERSON)
    table["why"] = shares.rename(columns={f"p_{k}": words for k, words in KINDS.items()})[
        list(KINDS.values())
    ].idxmax(axis=1)
    cares = _top(results, "ranking/cares").query(f"importance >= {CLEARLY}")
    table["cares"] = cares["feature"].astype("str") + " (" + cares["prefers"].astype("str") + ")"
    pairs = _top(results, "ranking/next_pairs")
    table["pair"] = pairs["item_a"] + " and " + pairs["item_b"]
    yield from listing(
        "Each person's estimated first choice, and the pair to show them next",
        "ranking/first_choices.tsv",
        table.reset_index(),
        block="Block",
        feedback="Feedback",
        participant="Participant",
        item="First choice",
        basis="Rests on",
        p_best="Chance that it is their best|.0%",
        interval="Its rank, 90% interval",
        why="Best explained by",
        cares="Cares about",
        pair="Show next",
    )


def _top(results: Results, name: str) -> pd.DataFrame:
    """The first of each person's rows, which come in order of merit."""
    return results.leading(name).drop_duplicates(PERSON).set_index(PERSON)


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
