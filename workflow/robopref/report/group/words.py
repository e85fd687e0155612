"""Phrases that the group's sentences, captions and tables share."""

import math
from typing import Any

import pandas as pd

from robopref.group import verdicts

PREDICTORS = {
    "features": "a map from the features",
    "video": "a map from the videos",
    "trajectories": "a map from the trajectories",
    verdicts.LEARNT: "a map from the answers",
    verdicts.RANKING: "one ranking for everyone",
    verdicts.SHUFFLED: "a shuffled map",
}
VERDICTS = {
    verdicts.PERSONAL: "predicts how people differ",
    verdicts.SHARED: "predicts what people share",
    verdicts.WEAK: "is only weakly supported",
    verdicts.NOTHING: "is no better than a shuffled one",
    verdicts.UNTESTED: "could not be tested",
}
REGIONS = {
    "bounded": "answers enclose a region",
    "unbounded": "answers leave the region open",
    "inconsistent": "no point fits all answers",
}
UNIT = "map units"  # one is the items' root-mean-square distance from their centre
MERIT = (verdicts.PERSONAL, verdicts.SHARED, verdicts.WEAK, verdicts.UNTESTED, verdicts.NOTHING)


def by_verdict(population: pd.DataFrame) -> pd.DataFrame:
    """The blocks' rows, those with the best-supported space first."""
    return population.sort_values(
        "verdict", key=lambda found: found.map(MERIT.index), kind="stable"
    )


def span(row: Any, name: str, pattern: str = ".2f") -> str:
    """A row's interval for `name`, as "0.10 to 0.40"; empty if it has none."""
    low, high = (getattr(row, f"{name}_{end}") for end in ("low", "high"))
    if math.isnan(low):
        return ""
    return f"{low:{pattern}} " + ("or more" if math.isnan(high) else f"to {high:{pattern}}")


def estimate(row: Any, name: str, pattern: str = ".2f") -> str:
    """The value with its interval: "0.25 (0.10 to 0.40)"."""
    value, interval = getattr(row, name), span(row, name, pattern)
    if math.isnan(value):
        return interval
    return f"{value:{pattern}}" + (f" ({interval})" if interval else "")


def with_estimates(table: pd.DataFrame, **patterns: str) -> pd.DataFrame:
    """The table with the named columns as text that holds their intervals."""
    rows = list(table.itertuples())
    return table.assign(**{n: [estimate(row, n, p) for row in rows] for n, p in patterns.items()})
