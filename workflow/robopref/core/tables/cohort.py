"""People and their preferences."""

from dataclasses import replace

from robopref.core.schema import (
    BLOCK,
    DECODER,
    FEEDBACK,
    PARTICIPANT,
    boolean,
    integer,
    number,
    optional,
    table,
    text,
)

PARTICIPANTS = table(
    "participants",
    "Who is in the analysis. All data of anyone who is not `included` is left out.",
    participant=PARTICIPANT,
    status=text("`included`; `excluded` by a rule; or `failed`, which is input to mend"),
    reason=text("Why they are not included"),
)
_PREFERENCES = table(
    "preferences",
    "Every pairwise preference, as ranking and the group analysis get it.",
    participant=text("The person's ID; `n/a` for an anonymous answer"),
    block=BLOCK,
    decoder=DECODER,
    feedback=FEEDBACK,
    item_a=text("One item of the pair"),
    item_b=text("The other"),
    p_a=number("The probability that `item_a` is preferred"),
    **optional(
        ranking=integer("The same number for all pairs that were broken out of one ranking"),
        weight=number(
            "How many independent answers the row is worth: 1, or 3 / (k + 1) for a pair from a "
            "ranking of k items"
        ),
        sided=boolean(
            "Whether `item_a` was shown first or on the left, or was claimed to be better. It is "
            "False where the file does not say, as with `winner,loser` and rankings"
        ),
        adaptive=boolean("Whether the pair was chosen in the light of earlier answers"),
    ),
)
PREFERENCES = replace(
    _PREFERENCES, others=text("For each factor of `compare.within`, `condition_` and its name")
)
RESPONDENTS = table(
    "respondents",
    "Signs of inattention in each person's answers and button presses. A flag excludes nobody, "
    "unless `screening.exclude` names it.",
    participant=PARTICIPANT,
    answers=integer("How many pairs they answered"),
    first_share=number(
        "The share of their choices for the first or left item, or of their buttons that agree"
    ),
    consistency=number(
        "The share of their choices that agree with what their other choices imply. Following one "
        "fixed order gives 1, and tossing a coin 0.5"
    ),
    flag=text(
        "Any of `attention`, `unfinished`, `one_side` and `chance`; `n/a` if there is no doubt"
    ),
)

TABLES = (PARTICIPANTS, PREFERENCES, RESPONDENTS)
