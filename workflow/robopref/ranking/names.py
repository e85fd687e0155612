"""The rankers by name, and the one that the report leads with."""

RANKERS = {
    "perceptron": "Perceptron",
    "borda": "Borda",
    "borda_confidence": "Borda with confidence",
    "feature_logistic": "Logistic on features",
}
HEADLINE_RANKER = "borda_confidence"
