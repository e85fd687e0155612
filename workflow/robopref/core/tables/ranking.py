"""Ranking."""

from robopref.core.schema import (
    BLOCK,
    DECODER,
    FEEDBACK,
    ITEM,
    PARTICIPANT,
    RANKER,
    integer,
    interval,
    number,
    optional,
    table,
    text,
)

KEYS = {"participant": PARTICIPANT, "block": BLOCK, "decoder": DECODER, "feedback": FEEDBACK}

RANKS = table(
    "ranking/ranks",
    "Each named person's ranking of each block, by every ranker.",
    **KEYS,
    ranker=RANKER,
    item=ITEM,
    score=number(
        "Higher is better. For `bayes`, a difference is the log-odds of preferring one item"
    ),
    rank=integer("1 is best; ties share the better rank"),
    **optional(
        p_best=number(
            "The probability that the item is the best. Like the next three, `bayes` only"
        ),
        rank_low=integer("The lower end of the central 90% interval of its rank"),
        rank_high=integer("The upper end"),
        p_interval=number(
            "The probability in that interval: 0.9 or more, as ranks are whole numbers"
        ),
    ),
)
SCORES = table(
    "ranking/scores",
    "Each ranking against the person's target, where there is one.",
    **KEYS,
    ranker=RANKER,
    regret=number("In metres, or in the units of features.csv"),
    ndcg1=number("nDCG@1"),
    ndcg3=number("nDCG@3"),
)
NEXT_PAIRS = table(
    "ranking/next_pairs",
    "The three best pairs to ask next, for the default decoder. "
    "They are alternatives, not a sequence.",
    **KEYS,
    item_a=text("One item of the pair"),
    item_b=text("The other"),
    gain=number(
        "The information, in bits, that the answer is expected to give about the best item"
    ),
)
EXPLANATIONS = table(
    "ranking/explanations",
    "The probability that `bayes` gives each kind of explanation.",
    **KEYS,
    p_ideal=number("Nearness to an ideal"),
    p_feature=number("One feature"),
    p_blend=number("Several features"),
    p_identity=number("The items as such"),
    p_others=number("Being like the other participants"),
)
CARES = table(
    "ranking/cares",
    "The three features that matter most to each person.",
    **KEYS,
    feature=text("The feature"),
    prefers=text("`more`, `less` or `middling`"),
    importance=number(
        "`p_alone`, plus a share of the remaining probability by squared slope. "
        "It sums to one over all features"
    ),
    p_alone=number(
        "The probability that this feature alone explains the person, "
        "among the explanations that borrow nothing"
    ),
    slope=number("Log-odds for one standard deviation, from a ridge regression of the scores"),
)
POPULATION = table(
    "ranking/population",
    "Bradley-Terry scores from everyone's preferences, by the default decoder.",
    block=BLOCK,
    feedback=FEEDBACK,
    item=ITEM,
    score=number("The log-worth, with mean zero"),
    se=number("Its standard error, with answers taken as independent"),
    se_people=number("Its standard error, clustered by person"),
    n=integer("The block's number of answers"),
)
MEAN_SCORES = table(
    "ranking/mean_scores",
    "The means of scores.tsv: over each person's blocks, then over people. "
    "The interval is from resampling people.",
    feedback=FEEDBACK,
    decoder=DECODER,
    ranker=RANKER,
    people=integer("The people"),
    **interval("regret", "The mean regret"),
    regret_se=number("Its standard error across people"),
    ndcg1=number("The mean nDCG@1"),
    ndcg3=number("The mean nDCG@3"),
)

PERSONAL = (RANKS, SCORES, NEXT_PAIRS, EXPLANATIONS, CARES)
TABLES = (*PERSONAL, POPULATION, MEAN_SCORES)
