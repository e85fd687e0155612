"""Respondents with known ideal points, their pairwise answers, and their trust ratings."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from robopref.simulate.layout import BEHAVIOURS, QUESTIONS, REVERSED, SWARM_BLOCK
from robopref.simulate.swarm.controllers import Plane

AXES = ["pace", "width"]
MEAN, SPREAD = (0.1, -0.2), 0.6  # of the ideal points
CARELESS_SHARE, FINISHING_SHARE = 3 / 43, 0.65
REQUIRED = list(combinations(BEHAVIOURS[:-1], 2))
OPTIONAL = [(other, BEHAVIOURS[-1]) for other in BEHAVIOURS[:-1]]
RATED = "leader-following"  # the questionnaire is about this video


def impressions(tracks: Mapping[str, Plane]) -> pd.DataFrame:
    """What respondents judge by: the robots' mean speed, and their mean distance from their centre.

    Both are standardised and weigh the same; the behaviours' mean square from the origin is one.
    """
    measured = pd.DataFrame(
        [
            (np.abs(np.diff(t, axis=0)).mean(), np.abs(t - t.mean(axis=1, keepdims=True)).mean())
            for t in tracks.values()
        ],
        pd.Index(list(tracks), name="item"),
        AXES,
    )
    return ((measured - measured.mean()) / measured.std(ddof=0) / np.sqrt(len(AXES))).round(6)


def draw_respondents(
    rng: np.random.Generator, people: Sequence[str], behaviours: pd.DataFrame
) -> pd.DataFrame:
    """Each one's ideal point, trust, and whether they are careless or go on to the optional pairs.

    Trust is the higher, the nearer the rated behaviour is to the ideal.
    """
    table = pd.DataFrame(rng.normal(MEAN, SPREAD, (len(people), 2)), columns=AXES)
    gaps = np.linalg.norm(table - behaviours.loc[RATED], axis=1)
    table.insert(0, "participant", people)
    return table.assign(
        trust=np.clip(rng.normal(72 - 18 * gaps, 5), 0, 100),
        careless=rng.permutation(len(people)) < round(CARELESS_SHARE * len(people)),
        finishes=rng.random(len(people)) < FINISHING_SHARE,
    )


def answers(
    rng: np.random.Generator, respondents: pd.DataFrame, behaviours: pd.DataFrame
) -> pd.DataFrame:
    """The behaviour nearer the ideal is chosen; the careless toss a coin."""
    parts = []
    for pair in REQUIRED + OPTIONAL:
        a, b = (np.linalg.norm(respondents[AXES] - behaviours.loc[item], axis=1) for item in pair)
        first = np.where(respondents["careless"], rng.random(len(a)) < 0.5, a < b)
        choice = np.where(respondents["finishes"] | (pair in REQUIRED), np.where(first, *pair), "")
        asked = {"block": SWARM_BLOCK, "item_a": pair[0], "item_b": pair[1], "choice": choice}
        parts.append(respondents[["participant"]].assign(**asked))
    return pd.concat(parts).sort_index(kind="stable")


def ratings(rng: np.random.Generator, respondents: pd.DataFrame) -> pd.DataFrame:
    """Fourteen ratings in steps of ten round each person's trust, three of them reversed."""
    shape = len(respondents), len(QUESTIONS)
    honest = rng.normal(respondents[["trust"]], 12, shape)
    honest = np.where(np.isin(QUESTIONS, REVERSED), 100 - honest, honest)
    given = np.where(respondents[["careless"]], rng.uniform(0, 100, shape), honest)
    table = pd.DataFrame(np.clip(given.round(-1), 0, 100).astype(int), columns=QUESTIONS)
    return pd.concat([respondents["participant"], table], axis=1)
