"""How often a study of each size would detect a stated lead or effect, by the workflow's tests.

People's utilities are standard normal for every item, and the first item's are shifted so that a
stated share of people truly prefer it to any one other.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import ndtri

from robopref.core.arrays import Bools, Floats, Ints
from robopref.core.progress import progress
from robopref.core.significance import LEVEL
from robopref.planner.assumptions import Assumptions
from robopref.planner.cohort import answered, first_answers
from robopref.ranking.answers import Answers
from robopref.ranking.comparisons import Comparisons
from robopref.ranking.contrasts import contrasts
from robopref.ranking.effects import factor_effect
from robopref.ranking.side_bias import SideBias

STUDIES_PER_REPEAT = 4  # a share needs more studies than a mean does
DRAWS = 199

Study = Callable[[int, int], Iterator[tuple[str, bool]]]  # from people and comparisons, the claims


def power(
    assumed: Assumptions,
    comparisons: Sequence[int],
    participants: Sequence[int],
    repeats: int,
    seed: int,
    lead: float,
    effect: float | None,
) -> pd.DataFrame:
    """The table `power`. Every size is tried on the same studies."""
    sizes, rows = list(product(sorted(set(comparisons)), sorted(set(participants)))), []
    largest = max(participants), max(comparisons)
    for rng in progress(np.random.default_rng(seed).spawn(STUDIES_PER_REPEAT * repeats), "studies"):
        for size, draw in ((lead, _lead), (effect, _effect)):
            if size is not None:
                study = draw(rng, assumed, size, *largest)
                rows += [(*found, size, *at) for at in sizes for found in study(*at[::-1])]
    keys = ["claim", "size", "comparisons", "participants"]
    table = pd.DataFrame(rows, columns=["claim", "found", *keys[1:]]).astype({"found": float})
    table = table.groupby(keys, as_index=False)["found"].agg(power="mean", power_se="sem")
    return table.assign(items=assumed.items, accuracy=assumed.described()["accuracy"])


def _lead(
    rng: np.random.Generator, assumed: Assumptions, lead: float, people: int, comparisons: int
) -> Study:
    drawn = answered(
        rng, assumed, _shifted(rng.normal(size=(people, assumed.items)), lead), comparisons
    )

    def study(people: int, comparisons: int) -> Iterator[tuple[str, bool]]:
        answers = Answers.asked(*first_answers(assumed.items, drawn, slice(people), comparisons))
        pair = contrasts(SideBias(answers), 0).iloc[0]
        yield "lead", pair["p_a"] > 0.5 and pair["p_value"] < LEVEL
        yield "lead_adjusted", pair["p_a"] > 0.5 and pair["p_adjusted"] < LEVEL

    return study


def _effect(
    rng: np.random.Generator, assumed: Assumptions, effect: float, people: int, comparisons: int
) -> Study:
    tastes = rng.normal(size=(people, assumed.items))
    shares = 0.5 - effect / 2, 0.5 + effect / 2
    conditions = [answered(rng, assumed, _shifted(tastes, share), comparisons) for share in shares]
    drawn = np.concatenate(conditions, axis=2)

    def study(people: int, comparisons: int) -> Iterator[tuple[str, bool]]:
        offset = conditions[0][0].shape[1]
        asked = np.r_[:comparisons, offset : offset + comparisons]
        said, who = first_answers(assumed.items, drawn[:, :, asked], slice(people), len(asked))
        condition = np.tile(asked >= offset, people)
        for claim, rows in (("between", condition == who % 2), ("within", slice(None))):
            yield claim, _detected(said[rows], who[rows], condition[rows], rng)

    return study


def _detected(said: Comparisons, who: Ints, condition: Bools, rng: np.random.Generator) -> bool:
    return factor_effect(said, who, 1.0 * condition[:, None], rng, draws=DRAWS).p_value <= LEVEL


def _shifted(tastes: Floats, share: float) -> Floats:
    shift = np.sqrt(2) * ndtri(np.clip(share, 1e-9, 1 - 1e-9))
    return np.asarray(tastes + shift * (np.arange(tastes.shape[1]) == 0))
