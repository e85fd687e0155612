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
