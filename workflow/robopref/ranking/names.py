"""The rankers by name, and the one that the report leads with."""

RANKERS = {
    "perceptron": "Perceptron",
    "borda": "Borda",
    "borda_confidence": "Borda with confidence",
    "feature_logistic": "Logistic on features",
    "bayes": "Bayes",
}
HEADLINE_RANKER = "bayes"

KEYS = ["participant", "block", "decoder", "feedback"]  # what one ranking is made for
FEATURE_SOURCES = ("trajectories", "features", "video")
