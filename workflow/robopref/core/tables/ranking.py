"""Ranking."""

from robopref.core.schema import (
    BLOCK,
    DECODER,
    FEEDBACK,
    ITEM,
    PARTICIPANT,
    RANKER,
    boolean,
    integer,
    interval,
    number,
    optional,
    point,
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
FIRST_CHOICES = table(
    "ranking/first_choices",
    "Each named person's first choice, and what it rests on.",
    **KEYS,
    item=text("The item that `bayes` puts first"),
    p_best=number("The probability that it is their best"),
    basis=text(
        "`own` if it is `own_first`; `unseen` if they were never shown it; otherwise `inferred`. "
        "The last two rest on other people, on the features or on chains of answers"
    ),
    own_first=text(
        "The item with the most wins less losses in their own answers; `n/a` if several tie"
    ),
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
    low=number(
        "The lower end of its 95% interval, against the other items of its set. "
        "To compare two items, use contrasts.tsv"
    ),
    high=number("The upper end"),
    set=integer(
        "The same number for items that a chain of comparisons links; `n/a` for an item that "
        "nobody judged. Scores of different sets cannot be compared"
    ),
)
CONTRAST = {
    "p_a": number(
        "The chance that a person prefers the first of the two. A tie counts half. "
        "`n/a` where nothing links them"
    ),
    "low": number("The lower end of its 95% interval"),
    "high": number("The upper end"),
    "p_value": number("Two-sided, against an even split, with people as the unit"),
    "p_adjusted": number("By Holm's method, over all linked pairs of the block and feedback"),
    "basis": text(
        "`direct` if it rests on this pair's own answers, `model` if on the Bradley-Terry model"
    ),
}
POOLED_BLOCK = text("The block; `(all blocks)` pools the blocks that share items")
CONTRASTS = table(
    "ranking/contrasts",
    "Whether each item is preferred to each other, by the default decoder. "
    "Above 100 items, it lists only the pairs that were asked and those of the leader.",
    block=POOLED_BLOCK,
    feedback=FEEDBACK,
    item_a=text("One item of the pair"),
    item_b=text("The other"),
    **CONTRAST,
    people=integer("The people who were asked this pair"),
)
FAVOURITES = table(
    "ranking/favourites",
    "What the contrasts add up to. An item is clearly preferred if `p_adjusted` is below 0.05.",
    block=POOLED_BLOCK,
    feedback=FEEDBACK,
    verdict=text(
        "`clear` if `item` is clearly preferred to every other; `open` if only some pairs are "
        "clear; `none` if none is; `tie` if all tie exactly; `separate` if the items fall into "
        "sets that nothing links"
    ),
    people=integer("The people. Each anonymous answer counts as one"),
    fewest_people=integer("The fewest people whose unanimous answer would make a pair clear"),
    items=integer("The items that were judged"),
    sets=integer("The sets of linked items"),
    pairs=integer("The linked pairs"),
    clear_pairs=integer("Those in which one item is clearly preferred"),
    item=text("The item that is clearly preferred to the most others, then the best scored"),
    beats=integer("The number of those others"),
    rival=text("Its closest rival. The next six columns are the contrast of `item` with it"),
    **CONTRAST,
    side_p_value=number(
        "Whether a pair's answers depend on its order; `n/a` if none was shown in both orders"
    ),
    side_bias=boolean("Whether that is below 0.05. Scores and contrasts then allow for the side"),
    side_takers=integer(
        "The people who always took one side of a fixed order, while the others answered at "
        "chance. Their answers are attributed to the side, and count for no item"
    ),
)
STANDINGS = table(
    "ranking/standings",
    "Each item over the named people, by the default decoder.",
    block=BLOCK,
    feedback=FEEDBACK,
    item=ITEM,
    people=integer("The named people"),
    first_for=integer("Those whose `own_first` it is. This is a count, and borrows nothing"),
    p_best=number("The estimated chance that it is a person's best: the mean of `bayes`'s"),
    rank=point("The share of people for whom `bayes` estimates this rank, up to 16"),
)
MEAN_CARES = table(
    "ranking/mean_cares",
    "The means of cares.tsv over people and blocks, by the default decoder.",
    feedback=FEEDBACK,
    feature=text("The feature"),
    prefers=text("`more`, `less` or `middling`"),
    importance=number("Its mean importance"),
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

PERSONAL = (RANKS, SCORES, FIRST_CHOICES, NEXT_PAIRS, EXPLANATIONS, CARES)
CONCLUSIONS = (CONTRASTS, FAVOURITES)
AVERAGES = (MEAN_SCORES, STANDINGS, MEAN_CARES)
TABLES = (*PERSONAL, POPULATION, *CONCLUSIONS, *AVERAGES)
