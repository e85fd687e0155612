"""Why people prefer what they do, in sentences and tables."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from robopref.core.errors import count, truncated_list
from robopref.core.methods import Labels
from robopref.ranking.rankers import RANKERS
from robopref.report.listing import Listing, folded, listing
from robopref.report.results import Results
from robopref.report.wording import Caution, Detail, chance, every, quoted, some
from robopref.reward.names import POPULATION, PREDICTORS, REWARD

MOST_TOLD, MOST_BLOCKS, MOST_BEST = 3, 3, 3
FEW_ANSWERS = 2  # about a typical item, with which only its features can rank it
FEW_ITEMS = 30  # items, not answers, are the sample from which new items are predicted
LABELS = Labels([*RANKERS, *PREDICTORS])
HELD_OUT = {"answers": "new answers", "items": "new items"}
PREFERS = {
    "more": "more",
    "less": "less",
    "middling": "middling",
    "split": "people differ",
    "": "not sure",
}


def why(results: Results) -> Iterator[str]:
    """The features that surely matter, how well they predict, and what they say of new items."""
    if results["ranking/rewards"].empty:
        return
    weights = results["ranking/weights"]
    if len(sure := weights[weights["prefers"] != ""].head(MOST_TOLD)):
        yield _in_short(sure)
    for row in sure.itertuples():
        yield Detail(_preference(row))
        if len(alike := weights.loc[weights["goes_with"] == row.feature, "feature"]):
            twins = some(map(quoted, alike), 2)
            yield Caution(f"{quoted(row.feature)} goes with {twins}, which may matter instead.")
    if sure.empty:
        yield (
            "No single feature of the items is sure to matter."
            if len(weights)
            else "The items are described by their videos alone, so no feature can be named."
        )
    tested = pooled(results).query("held_out == 'items'").set_index("ranker")["accuracy"]
    if REWARD in tested:
        yield (
            "A score that is learnt from what is known of the items (the reward) predicts "
            f"{tested[REWARD]:.0%} of the answers about items that it has not seen judged, against "
            f"{tested[POPULATION]:.0%} without that knowledge."
        )
        if (items := results["ranking/rewards"]["item"].nunique()) < FEW_ITEMS:
            yield Caution(f"With only {count(items, 'item')}, much of that gap can be luck.")
    yield from _foreseen(results)


def _in_short(sure: pd.DataFrame) -> str:
    split = sure["prefers"] == "split"
    liked = [f"{PREFERS[row.prefers]} {quoted(row.feature)}" for row in sure[~split].itertuples()]
    parts = [f"prefer items with {every(liked)}"] if liked else []
    parts += [f"differ over {every(map(quoted, sure['feature'][split]))}"] if split.any() else []
    return f"People {', and '.join(parts)}."


def _preference(row: Any) -> str:
    name = quoted(row.feature)
    if row.prefers == "split":
        return (
            f"People differ over {name}: {row.people_more} of {row.people} clearly prefer more, "
            f"and {row.people_less} less."
        )
    if row.prefers == "middling":
        return f"People prefer a middling value of {name}."
    odds = np.sort(np.abs([row.weight_low, row.weight, row.weight_high])) * row.deviation
    low, usual, high = map(chance, (1 + np.tanh(odds / 2)) / 2)
    return (
        f"People prefer {row.prefers} {name}: an item with {_number(row.deviation)} {row.prefers} "
        f"of it wins {usual} of the time (95% interval {low} to {high})."
    )


def _foreseen(results: Results) -> Iterator[str]:
    """The best item of each block whose own answers are none, or too few to rank it."""
    rewards = results["ranking/rewards"]
    answers = rewards.groupby("block")["answers"]
    thin = rewards[answers.transform("median") <= FEW_ANSWERS]
    thin = thin[thin.groupby("block")["item"].transform("size") > 1]
    for row in _best(thin, 1).head(MOST_BLOCKS).itertuples():
        first = f"the reward puts {quoted(row.item)} first"
        if not row.block:
            text = f"Of the items that nobody judged, {first}"
        elif row.block in results.unanswered:
            text = f"Nobody judged the block {quoted(row.block)}; {first} there"
        else:
            where = f" in {quoted(row.block)}" * (rewards["block"].nunique() > 1)
            text = f"Each item{where} was judged too seldom to rank it by its answers; {first}"
        yield text + ", but that item is unlike all that were judged" * row.outside + "."


def pooled(results: Results) -> pd.DataFrame:
    """validation.tsv over all blocks."""
    table = results["ranking/validation"]
    sums = table.assign(accuracy=table["accuracy"] * table["answers"])
    sums = sums.groupby(["held_out", "ranker"], sort=False)[["accuracy", "answers"]].sum()
    return sums.assign(accuracy=sums["accuracy"] / sums["answers"]).reset_index()


def shown_weights(results: Results) -> pd.DataFrame:
    """The picked features, and any other that surely matters."""
    weights = results["ranking/weights"]
    return weights[(weights["importance"] > 0) | (weights["prefers"] != "")]


def reward_tables(results: Results) -> Iterator[Listing]:
    """The weights, each block's best items, and the rankers' accuracies."""
    weights, every = shown_weights(results), results["ranking/weights"]
    twins = every.groupby("goes_with")["feature"].agg(truncated_list, 4, "; ")
    yield from listing(
        "The features that the reward follows",
        "ranking/weights.tsv",
        weights.assign(
            prefers=weights["prefers"].map(PREFERS),
            interval=[
                f"{_number(low)} to {_number(high)}"
                for low, high in zip(weights["weight_low"], weights["weight_high"], strict=True)
            ],
            twins=weights["feature"].map(twins),
        ),
        feature="Feature",
        prefers="Preferred",
        importance="Share of the reward|.0%",
        weight="Log-odds for one unit|.3g",
        interval="95% interval",
        twins="Goes with",
    )
    best = _best(results["ranking/rewards"], MOST_BEST)
    yield from folded(
        listing(
            f"Each block's {count(MOST_BEST, 'item')} with the highest reward",
            "ranking/rewards.tsv",
            best,
            block="Block",
            item="Item",
            score="Reward|.2f",
            sd="Standard deviation|.2f",
            answers="Answers about it|,.0f",
            beyond="Unlike the judged items in",
        )
    )
    table = results["ranking/validation"]
    yield from folded(
        listing(
            "Withheld answers that each ranker predicts",
            "ranking/validation.tsv",
            table.assign(
                name=table["ranker"].map(LABELS), held_out=table["held_out"].map(HELD_OUT)
            ),
            block="Block",
            held_out="Tested on",
            name="Ranker",
            accuracy="Predicted|.0%",
            log_loss="Log loss|.3f",
            answers="Answers|,.0f",
        )
    )


def _best(rewards: pd.DataFrame, number: int) -> pd.DataFrame:
    """Each block's leaders. Blocks with fewer answers come first."""
    total = rewards.groupby("block")["answers"].transform("sum")
    ordered = rewards.assign(total=total).sort_values(
        ["total", "block", "score"], ascending=[True, True, False]
    )
    return ordered.groupby("block").head(number)


def _number(value: float) -> str:
    return np.format_float_positional(value, 2, fractional=False, trim="-")
