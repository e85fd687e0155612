"""The names that the ranking tables and the report share."""

KEYS = ["participant", "block", "decoder", "feedback"]  # what one ranking is made for
FEATURE_SOURCES = ("trajectories", "features", "video")

# What may be wanted of a feature, and the kinds of explanation, with the report's words for them.
PREFERS = {"more": "more is better", "less": "less is better", "middling": "a middling value"}
KINDS = {
    "ideal": "nearness to an ideal",
    "feature": "one feature",
    "blend": "several features",
    "identity": "the items as such",
    "others": "being like the others",
}

POOLED = "(all blocks)"  # the block of the answers that are pooled over blocks

# A block's verdict: one item is clearly preferred to every other; some item is to some other; none
# is to any; all pairs tie exactly; or its items fall into sets that no comparison links.
CLEAR, OPEN, NONE, TIE, SEPARATE = "clear", "open", "none", "tie", "separate"

# What a person's first choice rests on, with the report's words for it.
OWN, INFERRED, UNSEEN = "own", "inferred", "unseen"
BASES = {OWN: "own answers", INFERRED: "partly inferred", UNSEEN: "inferred: never shown"}
