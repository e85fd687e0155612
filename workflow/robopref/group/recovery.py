"""What the demo's survey planted, beside what the analysis recovered without seeing it."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats
from robopref.core.frames import Tables
from robopref.core.tables import demo

PLANTED, FOUND = list(demo.PLANTED), list(demo.FOUND)


def recovery_tables(truth: Tables, group: Tables) -> Tables:
    """From the tables `behaviours` and `respondents`, and the group's analysis of the survey."""
    behaviours = truth["behaviours"]
    space, people, population = (
        group[key][group[key]["block"].isin(behaviours["block"])]
        for key in ("space", "people", "population")
    )
    found = people[["participant", "region", "distinctiveness"]].assign(trust_found=people["trust"])
    found[FOUND] = into_planted_space(space, behaviours, people)
    table = truth["respondents"].merge(found, on="participant")
    table["eccentricity"] = np.linalg.norm(table[PLANTED] - table[PLANTED].mean(), axis=1)
    mean = into_planted_space(space, behaviours, population)[0]
    summaries = _summaries(table, mean, population["spread"].iloc[0])
    return {
        "recovered_respondents": table,
        "recovery": pd.DataFrame(summaries, columns=list(demo.RECOVERY.columns)),
    }


def into_planted_space(space: pd.DataFrame, behaviours: pd.DataFrame, rows: pd.DataFrame) -> Floats:
    """The points x1, x2, … of `rows`, turned as best lays the `space`'s items on the planted ones.

    Both layouts are centred and of size one, so this is the orthogonal Procrustes problem.
    """
    places = space.set_index("item").filter(regex=r"^x\d+$").dropna(axis=1)
    planted = behaviours.set_index("item").loc[places.index, PLANTED]
    left, _, right = np.linalg.svd(places.to_numpy().T @ planted.to_numpy(), full_matrices=False)
    return np.asarray(rows[places.columns].to_numpy(float) @ left @ right)


def _summaries(table: pd.DataFrame, mean: Floats, spread: float) -> Iterator[tuple[object, ...]]:
    careful, everyone = table[~table["careless"]], len(table)
    for axis, found in zip(PLANTED, mean, strict=True):
        yield axis, "", everyone, table[axis].mean(), found
    yield "spread", "", everyone, np.sqrt(table[PLANTED].var(ddof=0).mean()), spread
    for region, own in careful.groupby("region"):
        errors = np.linalg.norm(own[FOUND].to_numpy() - own[PLANTED].to_numpy(), axis=1)
        yield "centre", region, len(own), own["eccentricity"].median(), np.median(errors)
    error = (careful["trust_found"] - careful["trust"]).abs().mean()
    yield "trust", "", len(careful), careful["trust"].mean(), error
