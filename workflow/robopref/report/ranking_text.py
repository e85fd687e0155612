"""Rankings, in sentences and tables."""

import math
from collections.abc import Iterator

from robopref.problems import count, some
from robopref.report.listing import Listing, listing
from robopref.report.results import Results, standard_error


def what_is_preferred(results: Results) -> Iterator[str]:
    """Each block's leading item, and how clear its lead is."""
    firsts = {block: t[t["rank"] == 1] for block, t in results.by_block("ranking/ranks").items()}
    for block, table in results.by_block("ranking/population").items():
        top = table.nlargest(2, "score")
        (best, second), lead = top["item"], top["score"].iloc[0] - top["score"].iloc[1]
        clear = lead > 1.96 * math.hypot(*standard_error(top))
        sentence = f"{best} leads, {'clearly' if clear else 'but not clearly'} ahead of {second}."
        if block in firsts:
            people = count(firsts[block]["participant"].nunique(), "participant")
            backers = (firsts[block]["item"] == best).sum()
            sentence += f" It is first or joint first for {backers:,} of {people}."
        yield results.heading(block) + sentence


def ranking_tables(results: Results) -> Iterator[Listing]:
    """Each person's favourite."""
    ranks = results.leading("ranking/ranks")
    firsts = ranks[ranks["rank"] == 1].groupby(["block", "feedback", "participant"], sort=False)[
        "item"
    ]
    yield from listing(
        "Each person's first choice",
        "ranking/ranks.tsv",
        firsts.agg(lambda items: some(items, 4, " = ")).reset_index(),
        block="Block",
        feedback="Feedback",
        participant="Participant",
        item="First choice",
    )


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
