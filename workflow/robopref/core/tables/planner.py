"""The planner."""

from robopref.core.schema import RANKER, integer, number, table, text

COMPARISONS = integer("The comparisons for each person and block")
REGRET = {
    "regret": number("The mean regret, as a share of that of a blind pick"),
    "regret_se": number("Its standard error over the simulated studies"),
}
ASSUMED = {
    "items": integer("The assumed number of items"),
    "accuracy": number("The assumed mean accuracy"),
    "spread": number("The assumed spread"),
}

PERSON = table(
    "planner/person",
    "How near a person's top-ranked item comes to their best.",
    ranker=RANKER,
    comparisons=COMPARISONS,
    **REGRET,
    **ASSUMED,
)
GROUP = table(
    "planner/group",
    "How well the population's best item and its spread are found.",
    comparisons=COMPARISONS,
    participants=integer("The participants"),
    **REGRET,
    spread_error=number("The spread's median error, as a share of the true spread"),
    spread_error_90=number("Its 90th percentile"),
    no_estimate=number("The share of studies that give no estimate"),
    **ASSUMED,
)

POWER = table(
    "planner/power",
    "How often a stated lead or effect is detected, at p < 0.05.",
    claim=text(
        "`lead`, by one pair's `p_value`; `lead_adjusted`, by its `p_adjusted`; or an effect "
        "`between` two groups of people or `within` each person"
    ),
    size=number("The stated lead or effect"),
    comparisons=COMPARISONS,
    participants=integer("The participants, of both groups together"),
    power=number("The share of the simulated studies that detect it"),
    power_se=number("Its standard error"),
    items=ASSUMED["items"],
    accuracy=ASSUMED["accuracy"],
)

TABLES = (PERSON, GROUP, POWER)
