"""What changes the preferences."""

from robopref.core.schema import BLOCK, FEEDBACK, ITEM, integer, number, optional, table, text

FACTOR = text("A factor of `compare.between` or `compare.within`")

EFFECTS = table(
    "ranking/effects",
    "Whether each factor changes the preferences. EEG feedback is that of the default decoder.",
    block=BLOCK,
    feedback=FEEDBACK,
    factor=FACTOR,
    p_value=number(
        "With people as the unit; `n/a` if the factor does not vary among these answers"
    ),
    **optional(
        p_adjusted=number("By Holm's method, over all blocks and factors of this feedback"),
        design=text("`within` if people met several values of the factor, and else `between`"),
    ),
    people=integer("How many people bear on the test"),
)
ITEM_EFFECTS = table(
    "ranking/item_effects",
    "How much each factor changes each item's chance of being chosen, against the same opponents.",
    block=BLOCK,
    feedback=FEEDBACK,
    factor=FACTOR,
    level=text("A category; or, for a number, its mean plus one standard deviation"),
    reference=text("The other category, `the others` if there are several, or the number's mean"),
    item=ITEM,
    effect=number("The item's chance at `level`, less that at `reference`: 0.1 is 10 points"),
    low=number("The lower end of its 95% interval"),
    high=number("The upper end"),
    p_value=number("Of a t test, with errors clustered by person"),
    p_adjusted=number("By Holm's method over the factor's rows, and never below the factor's own"),
)

TABLES = (EFFECTS, ITEM_EFFECTS)
