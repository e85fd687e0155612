"""Does a factor change the preferences? A test and effect sizes on arrays, with people as the unit.

An item's effect is the change in its chance of being chosen against the same opponents: the slope
of its wins on the factor, with a fixed effect for each opponent. No model of choice is assumed.
The test joins all items' score contributions, summed within each person. It permutes people for a
factor that differs between them, and flips each person's sign for one that varies within them
(Hemerik, Goeman and Finos 2020).
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import gammaincc

from robopref.core.arrays import Floats, Ints
from robopref.ranking.comparisons import Comparisons

OWN_STRATUM = 8  # answers that a pair needs for a fixed effect; rarer opponents share one
OWN_SIDE_SLOPE = 50  # answers at which a pair's own side bias counts as much as the common one
MOST_WHITENED = 200  # scores; above that they are only standardised
FEWEST_DRAWS, MOST_DRAWS, DRAWN_VALUES = 199, 3999, 10_000_000
PEOPLE_FOR_A_TAIL, DRAWS_IN_A_TAIL = 30, 10
NEGLIGIBLE = 1e-9


@dataclass(frozen=True)
class Effect:
    """`p_value` is for the factor as a whole, and NaN if the design cannot show an effect.

    The arrays are (columns of the factor, items), in chance of being chosen for each unit of the
    column. They are NaN where there is no estimate.
    """

    p_value: float
    people: int  # those whose answers bear on it
    within: bool
    change: Floats
    se: Floats
    df: Floats


def indicators(levels: Ints) -> Floats:
    """Categories numbered from 0, as columns: each against the rest, or just the second of two."""
    columns = np.eye(levels.max() + 1)[levels]
    return columns[:, 1:] if columns.shape[1] == 2 else columns


def factor_effect(
    answers: Comparisons,
    person: Ints,
    factor: Floats,
    rng: np.random.Generator,
    sided: Floats | None = None,
    draws: int | None = None,
) -> Effect:
    """Test whether the factor changes any item's chances, and estimate by how much.

    Args:
        answers: n comparisons.
        person: (n,) who gave each, as numbers.
        factor: (n, columns): one column of numbers, or `indicators`. If anyone has two values, only
            the differences within people are used.
        rng: For the permutations or the flips.
        sided: (n,) 1 where the first item was shown first, and 0 where that is unknown.
        draws: How many permutations or flips; by default, more for fewer people.
    """
    _, first_row, person = np.unique(person, return_index=True, return_inverse=True)
    of_person = factor[first_row]
    varies = (factor != of_person[person]).any(axis=1)
    within = bool(varies.any())
    item, stratum, won, adjusted = _wins(answers, np.ones(len(person)) if sided is None else sided)
    cell = np.tile(person, 2), item

    def summed(values: Floats) -> sparse.csr_array:
        """(people, items)"""
        return sparse.csr_array((values, cell), shape=(len(first_row), answers.items))

    scores, information, columns = [], [], []
    for column in factor.T:
        column = adjusted(np.tile(_centred(column, person) if within else column, 2))
        column[np.abs(column) < NEGLIGIBLE * np.abs(factor).max()] = 0
        columns.append(column)
        scores.append(summed(column * won))
        information.append(summed(column**2))
    rows = summed(np.full(len(item), float(not within)))
    change, se, df = np.stack(
        [_slopes(*own, rows) for own in zip(scores, information, strict=True)], axis=1
    )
    people = (len(np.unique(person[varies])) if within else len(first_row)) * np.isfinite(
        change
    ).any()
    draws = draws or int(np.clip(DRAWN_VALUES // len(first_row), FEWEST_DRAWS, MOST_DRAWS))
    if people < 2:
        p_value = np.nan
    elif within:
        ones = np.ones((len(first_row), 1))
        kept = 1 - _leverage(columns, cell[0], stratum)
        flips = _flips(rng, len(ones))
        p_value = _resampled(sparse.hstack(scores, "csr"), ones, flips, draws, kept)
    else:
        centred = of_person - of_person.mean(axis=0)
        p_value = _resampled(summed(won), centred, _permutations(rng, centred), draws)
    return Effect(p_value, int(people), within, change, se, df)


def _wins(
    answers: Comparisons, sided: Floats
) -> tuple[Ints, Ints, Floats, Callable[[Floats], Floats]]:
    """Each answer twice, once for each item: the item, its stratum, and its win less what the
    opponent and the side explain. The function takes the same two out of any other column.
    """
    item = np.concatenate([answers.first, answers.second])
    opponent = np.concatenate([answers.second, answers.first])
    won = np.concatenate([answers.p - 0.5, 0.5 - answers.p])
    _, pair, asked = np.unique(
        item * answers.items + opponent, return_inverse=True, return_counts=True
    )
    frequent = asked[pair] >= OWN_STRATUM
    stratum = np.where(frequent, answers.items + pair, item)
    side = _centred(np.concatenate([sided, -sided]), stratum)

    def adjusted(values: Floats) -> Floats:
        """The side sways a close pair most, so each has its own slope, shrunk to the common one."""
        values = _centred(values, stratum)
        sums, squares = np.bincount(stratum, side * values), np.bincount(stratum, side**2)
        common = sums.sum() / (squares.sum() + NEGLIGIBLE)
        slopes = (sums + OWN_SIDE_SLOPE * common) / (squares + OWN_SIDE_SLOPE)
        return np.asarray(values - slopes[stratum] * side)

    # A rare opponent's strength is its shrunken record in its other answers.
    record, met = np.bincount(item, won)[opponent] + won, np.bincount(item)[opponent] - 1
    return item, stratum, adjusted(won + ~frequent * record / (met + OWN_STRATUM)), adjusted


def _centred(values: Floats, groups: Ints) -> Floats:
    return values - np.bincount(groups, values)[groups] / np.bincount(groups)[groups]


def _slopes(
    scores: sparse.csr_array, information: sparse.csr_array, rows: sparse.csr_array
) -> Floats:
    """Each item's slope, its error clustered by person, and that error's degrees of freedom.

    The error is corrected for each person's leverage, after Bell and McCaffrey (2002). In a
    balanced design it is that of Welch's or the paired t test, plus the variance of one further
    answer, so that people who all agree do not make it zero.
    """
    item, own = information.indices, information.data  # the three have the same cells

    def total(values: Floats) -> Floats:
        return np.bincount(item, values, information.shape[1]).astype(float)

    whole, answers = total(own), np.maximum(total(rows.data), 1)
    whole[whole == 0] = np.nan
    slope = total(scores.data) / whole
    spare = 1 - own / whole[item] - rows.data / answers[item]
    spare[spare < NEGLIGIBLE] = np.nan  # one person is a whole group
    residual = scores.data - slope[item] * own
    one_answer = 0.25 * whole / np.maximum(total(np.ones(len(item))), 1)
    se = np.sqrt(total(residual**2 / spare) + one_answer) / whole
    return np.stack([slope, se, whole**2 / total(own**2 / spare)])


def _leverage(columns: list[Floats], person: Ints, stratum: Ints) -> float:
    """The share of the people's squared scores that fitting the strata's means has taken away.

    It is zero if everyone answers each pair equally often under each value of the factor.
    """
    sizes = np.maximum(np.bincount(stratum), 1)
    sums = (sparse.csr_array((column, (person, stratum))) for column in columns)
    taken = sum(np.sum(own.data**2 / sizes[own.indices]) for own in sums)
    return float(taken / np.sum(np.square(columns)))


def _flips(rng: np.random.Generator, people: int) -> Callable[[int], Floats]:
    return lambda draws: np.where(rng.random((draws, 1, people)) < 0.5, -1.0, 1.0)


def _permutations(rng: np.random.Generator, factor: Floats) -> Callable[[int], Floats]:
    people = np.arange(len(factor))
    return lambda draws: np.asarray(
        factor[rng.permuted(np.tile(people, (draws, 1)), axis=1)].swapaxes(1, 2)
    )


def _resampled(
    scores: sparse.csr_array,
    observed: Floats,
    drawn: Callable[[int], Floats],
    draws: int,
    kept: float = 1,
) -> float:
    """The p-value of the sum of squared, studentised scores.

    `scores` is (people, any), `observed` (people, columns), and `drawn(k)` (k, columns, people).
    The draws have only the share `kept` of the true variance.
    Beyond the draws' reach, a gamma distribution is fitted to them (Winkler et al. 2016).
    """
    people, width = scores.shape
    if width <= MOST_WHITENED:
        scores = scores.toarray()
        variances, axes = np.linalg.eigh(scores.T @ scores)
        shrunk = variances.clip(0) + variances.mean() * width / people + NEGLIGIBLE
        scores = scores @ (axes / np.sqrt(shrunk)) @ axes.T
    squares = scores**2

    def statistic(weights: Floats) -> Floats:
        flat = weights.reshape(-1, people)
        ratios = (flat @ scores) ** 2 / (flat**2 @ squares + NEGLIGIBLE)
        return np.asarray(ratios.reshape(len(weights), -1).sum(axis=1))

    seen = kept * statistic(observed.T[None])[0]
    batch = max(1, 2_000_000 // (max(people, width) * observed.shape[1]))
    null = np.concatenate([statistic(drawn(min(batch, draws - n))) for n in range(0, draws, batch)])
    beyond = np.count_nonzero(null >= seen - NEGLIGIBLE)
    p_value = (beyond + 1) / (draws + 1)
    if beyond < DRAWS_IN_A_TAIL and people >= PEOPLE_FOR_A_TAIL:
        scale = null.var() / null.mean()
        return min(p_value, float(gammaincc(null.mean() / scale, max(seen, 0) / scale)))
    return float(p_value)
