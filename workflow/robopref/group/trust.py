"""Trust scores from questionnaire ratings, and how they go with distinctiveness."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from robopref.group.intervals import TAIL, with_interval

FEWEST_PEOPLE = 5


def trust_scores(ratings: pd.DataFrame) -> pd.DataFrame:
    """Each person's mean rating from 0 to 100, and how many questions they answered and skipped."""
    low, high = ratings["least_trust"], ratings["most_trust"]
    percent = (100 * (ratings["value"] - low) / (high - low)).astype(float)
    scores = percent.groupby(ratings["participant"], sort=False).agg(["mean", "count", "size"])
    scores["size"] -= scores["count"]
    return scores.set_axis(["trust", "answered", "unanswered"], axis=1).reset_index()


def relate(distinctiveness: pd.Series, trust: pd.Series) -> dict[str, float]:
    """Spearman's ρ between the two, and the range of trust among those at zero distinctiveness.

    The interval is Fisher's, with Bonett and Wright's variance (1 + ρ²/2)/(n - 3).
    """
    both = pd.DataFrame({"distinctiveness": distinctiveness.round(5), "trust": trust}).dropna()
    typical = both.loc[both["distinctiveness"] == 0, "trust"]
    found = {"trust_people": len(both), "least_trust": typical.min(), "most_trust": typical.max()}
    if len(both) < FEWEST_PEOPLE or both.nunique().min() < 2:
        return found
    rho = both.corr("spearman").iloc[0, 1]
    margin = ndtri(1 - TAIL) * np.sqrt((1 + rho**2 / 2) / (len(both) - 3))
    # A perfect order would have no width, so it counts as one with two neighbours swapped.
    nearly = 1 - 12 / (len(both) ** 3 - len(both))
    low, high = np.tanh(np.arctanh(np.clip(rho, -nearly, nearly)) + np.array([-margin, margin]))
    return found | with_interval("trust_rho", rho, min(low, rho), max(high, rho))
