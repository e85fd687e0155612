"""Rankings, in sentences and tables."""

from collections.abc import Iterator

import pandas as pd

from robopref.core.errors import count, truncated_list
from robopref.ranking.names import KINDS
from robopref.report.listing import Listing, listing
from robopref.report.ranking.favourites import favourite, favourites
from robopref.report.results import Results
from robopref.report.wording import chance

PERSON = ["block", "feedback", "participant"]
MOSTLY = 0.5  # the share of being like the others from which the opening says so
CLEARLY = 0.5  # the importance from which a feature is named


def what_is_preferred(results: Results) -> Iterator[str]:
    """The largest block's favourite, and how sure that is. `other_favourites` has the rest."""
    if not results.leads:
        return
    winner = favourite(results, next(iter(results.leads)))
    lead = f"{'clearly' if winner.clear else 'but not clearly'} ahead of {winner.second}"
    if winner.people:
        who = "It also" if winner.leader == winner.item else f"However, {winner.leader}"
        sentence = (
            f"{winner.item} comes first for {winner.backers:,} of "
            f"{count(winner.people, 'participant')}, "
            f"with a mean probability of {chance(winner.sure)} that it is their best. "
            f"{who} leads the population's scores, {lead}."
        )
    else:
        sentence = f"{winner.leader} leads the population's scores, {lead}."
    if winner.people > 1 and _borrowed(results, winner.block) > MOSTLY:
        sentence += " People's rankings lean on each other's answers, so they tend to agree."
    yield results.heading(winner.block) + sentence


def _borrowed(results: Results, block: str) -> float:
    return float(results.by_block("ranking/explanations")[block]["p_others"].mean())


def other_favourites(results: Results) -> list[tuple[str, str, str]]:
    """For each further block: its name, its favourite, and a few words on how sure that is."""
    return [
        (
            winner.block,
            winner.item,
            f"{winner.backers:,} of {winner.people:,}, {chance(winner.sure)}"
            if winner.people
            else f"{'a' if winner.clear else 'no'} clear lead",
        )
        for winner in favourites(results)[1:]
    ]


def favourite_tables(results: Results) -> Iterator[Listing]:
    """Each block's winner by both measures, if there are several blocks."""
    if len(found := favourites(results)) < 2:
        return
    table = pd.DataFrame([vars(winner) for winner in found]).assign(
        feedback=list(results.leads.values()),
        item=[winner.item for winner in found],
        backers=[
            f"{winner.backers:,} of {winner.people:,}" * bool(winner.people) for winner in found
        ],
        clear=["yes" if winner.clear else "no" for winner in found],
    )
    yield from listing(
        "The favourite of each block",
        "ranking/ranks.tsv and ranking/population.tsv",
        table,
        block="Block",
        feedback="Feedback",
        item="Favourite",
        backers="First for|s",
        sure="Chance of best|.0%",
        leader="Population's leader",
        clear="Clearly ahead",
    )


def ranking_tables(results: Results) -> Iterator[Listing]:
    """Each person's favourite, how sure that is, what explains it, and what to show them next."""
    if (ranks := results.leading("ranking/ranks")).empty:
        return
    firsts = ranks[ranks["rank"] == 1]
    table = firsts.drop_duplicates(PERSON).set_index(PERSON)
    tied = firsts[firsts.duplicated(PERSON, keep=False)].groupby(PERSON)["item"]
    table.update(tied.agg(lambda items: truncated_list(items, 4, " = ")))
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
        "Each person's first choice, and the pair to show them next",
        "ranking/ranks.tsv",
        table.reset_index(),
        block="Block",
        feedback="Feedback",
        participant="Participant",
        item="First choice",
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
