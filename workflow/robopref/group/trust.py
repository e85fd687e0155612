"""Trust scores from questionnaire ratings."""

import pandas as pd


def trust_scores(ratings: pd.DataFrame) -> pd.DataFrame:
    """Each person's mean rating from 0 to 100, and how many questions they answered and skipped."""
    low, high = ratings["least_trust"], ratings["most_trust"]
    percent = (100 * (ratings["value"] - low) / (high - low)).astype(float)
    scores = percent.groupby(ratings["participant"], sort=False).agg(["mean", "count", "size"])
    scores["size"] -= scores["count"]
    return scores.set_axis(["trust", "answered", "unanswered"], axis=1).reset_index()
