"""People and their preferences."""

from robopref.core.schema import BLOCK, DECODER, FEEDBACK, PARTICIPANT, number, table, text

PARTICIPANTS = table(
    "participants",
    "Who is in the analysis. All data of anyone who is not `included` is left out.",
    participant=PARTICIPANT,
    status=text("`included`; `excluded` by a rule; or `failed`, which is input to mend"),
    reason=text("Why they are not included"),
)
PREFERENCES = table(
    "preferences",
    "Every pairwise preference, as ranking and the group analysis get it.",
    participant=text("The person's ID; `n/a` for an anonymous answer"),
    block=BLOCK,
    decoder=DECODER,
    feedback=FEEDBACK,
    item_a=text("One item of the pair"),
    item_b=text("The other"),
    p_a=number("The probability that `item_a` is preferred"),
)

TABLES = (PARTICIPANTS, PREFERENCES)
