"""Which item wins each block, and how sure that is."""

import math
from dataclasses import dataclass

from robopref.report.results import Results, standard_error


@dataclass(frozen=True)
class Favourite:
    """A block's winner: the commonest first choice or, without names, the population's leader."""

    block: str
    order: list[str]  # the winner, then the others by their mean rank
    leader: str  # in the population's Bradley-Terry scores
    second: str
    clear: bool  # whether the leader is ahead of the second at the 5% level
    people: int = 0
    backers: int = 0
    sure: float = math.nan  # the mean probability that it is its backers' best

    @property
    def item(self) -> str:
        """The winner."""
        return self.order[0]


def favourite(results: Results, block: str) -> Favourite:
    """From the block's leading feedback."""
    scores = results.by_block("ranking/population")[block].sort_values(
        "score", ascending=False, kind="stable"
    )
    top, order = scores.head(2), list(scores["item"])
    lead = top["score"].iloc[0] - top["score"].iloc[-1]
    clear = bool(lead > 1.96 * math.hypot(*standard_error(top)))
    population = order[0], top["item"].iloc[-1], clear
    if (ranks := results.by_block("ranking/ranks").get(block)) is None:
        return Favourite(block, order, *population)
    chosen = ranks[ranks["rank"] == 1].groupby("item")["p_best"].agg(["size", "mean"])
    item, backers, sure = next(chosen.nlargest(1, ["size", "mean"]).itertuples())
    others = ranks.groupby("item")["rank"].mean().drop(item).sort_values(kind="stable")
    people = ranks["participant"].nunique()
    return Favourite(block, [item, *others.index], *population, people, backers, sure)


def favourites(results: Results) -> list[Favourite]:
    """Every block's, the largest block first."""
    return [favourite(results, block) for block in results.leads]
