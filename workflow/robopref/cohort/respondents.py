"""Who may not have been paying attention.

A person is judged against chance and against the other people's habits, never by what they prefer:
someone who consistently disagrees with everyone is not flagged.
"""

from collections.abc import Collection, Mapping
from itertools import compress

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import bdtrc, betainc, betaincc, betaln

from robopref.core.arrays import Bools, Floats, Ints
from robopref.core.ids import ANONYMOUS, natural
from robopref.core.notes import CHANCE, ONE_SIDE
from robopref.core.preferences import CONDITION, SIDES, factor_numbers

LEVEL = 0.02  # of each flag's test
NEARLY_ALWAYS = 0.9
CONSISTENT = 0.75  # above this, one-sided answers also read as a ranking
DISCERNING = 0.6  # where the typical person is below this, chance answers stand out from nothing


def describe_respondents(
    preferences: pd.DataFrame, flagged: Mapping[str, Collection[str]]
) -> pd.DataFrame:
    """The rows of respondents.tsv. `flagged` has the people for each flag that the files gave."""
    table = preferences[
        preferences["feedback"].isin(["answer", "button"])
        & (preferences["participant"] != ANONYMOUS)
    ]
    people = sorted(set(table["participant"].unique()).union(*flagged.values()), key=natural)
    person = pd.Index(people, dtype="str").get_indexer(table["participant"])

    def each(rows: Bools) -> Ints:
        return np.bincount(person[rows], minlength=len(people))

    said = np.sign(table["p_a"].to_numpy() - 0.5) * table["ranking"].isna().to_numpy()
    first, second = (each(table["sided"].to_numpy() & (said == side)) for side in (1, -1))
    expected = _expected(table, person, said) * ~table["adaptive"].to_numpy()
    kept, broken = each(said * expected > 0), each(said * expected < 0)
    consistency = _share(kept, broken)
    flags = {flag: pd.Index(people).isin(list(own)) for flag, own in flagged.items()}
    flags[ONE_SIDE] = one_sided(first, second, consistency)
    flags[CHANCE] = at_chance(kept, broken) & ~flags[ONE_SIDE]
    marks = zip(*flags.values(), strict=True)
    return pd.DataFrame(
        {
            "participant": people,
            "answers": np.bincount(person, minlength=len(people)),
            "first_share": _share(first, second),
            "consistency": consistency,
            "flag": [", ".join(compress(flags, own)) for own in marks],
        }
    )


def one_sided(first: Ints, second: Ints, consistency: Floats) -> Bools:
    """Those who take one side more often than the other people's leanings explain.

    Where every pair is shown in one order, honest tastes lean to a side too. So the null is a
    symmetric beta-binomial, as overdispersed as the people who used both sides. One-sided answers
    that also make a ranking get the benefit of the doubt: half a person who is wholly one-sided
    joins the null, and more people must give such answers than it expects.
    """
    asked, fewest = first + second, np.minimum(first, second)
    excess = ((first - second) ** 2 - asked)[fewest > 0] / (asked * (asked - 1))[fewest > 0]
    suspects = np.flatnonzero((asked - fewest >= NEARLY_ALWAYS * asked) & (asked > 0))
    is_ranking = ~(consistency[suspects] <= CONSISTENT)
    correlation = (max(excess.sum(), 0) + is_ranking / 2) / (len(excess) + 1)
    shape = (1 / np.clip(correlation, 1e-6, 0.99) - 1) / 2
    cases, case = np.unique(
        np.column_stack([fewest[suspects], asked[suspects], shape]), axis=0, return_inverse=True
    )
    p_value = np.minimum([2 * beta_binomial_cdf(*row) for row in cases], 1)[case]
    as_extreme = np.searchsorted(np.sort(p_value), p_value, side="right")
    too_many = bdtrc(as_extreme - 1, np.count_nonzero(asked), p_value) < LEVEL
    wholly = (fewest[suspects] == 0) & (p_value < 0.05)
    flagged = np.zeros(len(asked), bool)
    flagged[suspects] = np.where(
        is_ranking, too_many & (wholly | (p_value < LEVEL)), p_value < LEVEL
    )
    return flagged


def beta_binomial_cdf(successes: float, trials: float, shape: float) -> float:
    """Of the symmetric distribution. Importing scipy.stats for it would take most of the job."""
    k = np.arange(successes + 1)
    ways = -betaln(k + 1, trials - k + 1) - np.log(trials + 1)
    return float(np.exp(ways + betaln(k + shape, trials - k + shape) - betaln(shape, shape)).sum())


def at_chance(kept: Ints, broken: Ints) -> Bools:
    """Those who are not clearly more consistent than a coin, and clearly less than is typical.

    An answer both predicts and is predicted, so two of them count as one trial.
    """
    trials, share = (kept + broken) / 2, _share(kept, broken)
    if not trials.any() or (typical := np.nanmedian(share)) < DISCERNING:
        return np.zeros(len(kept), bool)
    usual = min(typical, np.nanmean(share), NEARLY_ALWAYS)
    successes, failures = kept / 2, broken / 2
    above_chance = betainc(successes + 1e-9, failures + 1, 0.5) < 0.05
    below_usual = betaincc(successes + 1, failures + 1e-9, usual) < LEVEL
    return np.asarray(~above_chance & below_usual)


def _expected(table: pd.DataFrame, person: Ints, said: Floats) -> Floats:
    """For each answer, how far the person's other answers speak for its first item: those to the
    same pair, and the chains in which it beat something that beat the second.

    Blocks and the categories of `compare.within` are kept apart, as they may reverse a preference.
    """
    if not said.any():
        return said
    conditions = [
        name
        for name in table
        if name.startswith(CONDITION) and factor_numbers(list(set(table[name]) - {""})) is None
    ]
    context = table.groupby([person, "block", "feedback", *conditions], sort=False).ngroup()
    item, items = pd.factorize(pd.concat([table[side] for side in SIDES]))
    cell, cells = pd.factorize(np.tile(context.to_numpy(), 2) * len(items) + item)
    a, b = np.split(cell, 2)
    net = sparse.csr_array((np.r_[said, -said], (cell, np.r_[b, a])), (len(cells), len(cells)))
    beats = (net > 0).astype(np.int32)
    chains = beats @ beats
    return np.asarray(net[a, b] - said + chains[a, b] - chains[b, a])


def _share(some: Ints, others: Ints) -> Floats:
    return some / np.where(some + others > 0, some + others, np.nan)
