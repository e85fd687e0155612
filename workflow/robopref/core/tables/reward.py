"""The reward."""

from robopref.core.schema import (
    BLOCK,
    FEEDBACK,
    ITEM,
    boolean,
    integer,
    interval,
    number,
    table,
    text,
)

REWARD_FILE = "ranking/reward.npz"

REWARDS = table(
    "ranking/rewards",
    "The population's reward for every item that is described, judged or not, but no target.",
    block=text("The block; `n/a` for an item that is in none"),
    item=ITEM,
    score=number("A difference is the log-odds that a person prefers the one item to the other"),
    sd=number("Its standard deviation"),
    answers=integer("The answers about the item in this block"),
    outside=boolean("Whether the item is unlike all that were judged"),
    beyond=text("The feature that is furthest out of range, or the source if no single one is"),
)
WEIGHTS = table(
    "ranking/weights",
    "The features that the reward follows, the most important first.",
    source=text("`trajectories` or `features`"),
    feature=text("The feature"),
    prefers=text(
        "`more`, `less`, `middling`, or `split` if people differ in direction; `n/a` unless that "
        "is sure at the 5% level over all the features"
    ),
    importance=number(
        "The share of the variance of people's rewards that it adds to those picked before it; "
        "0 if it was not picked"
    ),
    **interval(
        "weight",
        "The population's log-odds for one unit more, with the picked features held fixed; "
        "`n/a` if it cannot be told from them",
    ),
    deviation=number("The feature's standard deviation within the blocks"),
    people=integer("The people whose own rewards were looked at: a sample of a large study"),
    people_more=integer("Those whose own 95% interval for the weight lies above zero"),
    people_less=integer("Those whose interval lies below zero"),
    goes_with=text("The picked feature with which it has a correlation beyond ±0.8"),
)
VALIDATION = table(
    "ranking/validation",
    "How well each ranker predicts answers that it has not seen, "
    "for each person's fullest kind of feedback.",
    block=BLOCK,
    feedback=FEEDBACK,
    ranker=text("A ranker of ranks.tsv, the `reward`, or the `population`'s Bradley-Terry scores"),
    held_out=text("`answers`, or `items` that nobody's remaining answers are about"),
    accuracy=number("The share predicted. Equal scores count half, and people's ties are left out"),
    log_loss=number("In nats; a coin gets 0.69. `n/a` for rankers whose scores are not log-odds"),
    answers=integer("The predictions that were scored"),
)

TABLES = (REWARDS, WEIGHTS, VALIDATION)
