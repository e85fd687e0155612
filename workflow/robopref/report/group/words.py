"""Phrases that the group's sentences, captions and tables share."""

import math
from typing import Any

import pandas as pd

from robopref.group import verdicts

PREDICTORS = {
    "features": "centres in the features' space",
    "video": "centres in the videos' space",
    "trajectories": "centres in the trajectories' space",
    verdicts.LEARNT: "centres in a learnt space",
    verdicts.RANKING: "the population's ranking",
    verdicts.SHUFFLED: "shuffled item positions",
}
VERDICTS = {
    verdicts.PERSONAL: "explains how people differ",
    verdicts.SHARED: "explains what people share",
    verdicts.WEAK: "weakly supported",
    verdicts.NOTHING: "explains nothing",
    verdicts.UNTESTED: "untested",
}
REGIONS = {
    "bounded": "answers enclose a region",
    "unbounded": "answers leave the region open",
    "inconsistent": "no point fits all answers",
}
UNIT = "item radii"  # the items' root-mean-square distance from their centre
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
