"""Is one item preferred to another? Each person counts once, however often they were asked.

A pair is judged `direct`ly, from its own votes, wherever those hold most of what is known of it.
That assumes nothing about tastes. Otherwise it is judged by a Bradley-Terry `model` of all votes.
"""

import numpy as np
import pandas as pd
from scipy.special import chdtrc, expit, stdtr, stdtrit

from robopref.core.arrays import Bools, Floats, Ints
from robopref.core.significance import LEVEL, holm, share_interval, sign_flip_test
from robopref.ranking.answers import Answers, distinct
from robopref.ranking.bradley_terry import BradleyTerry, gap_variances
from robopref.ranking.comparisons import Comparisons
from robopref.ranking.side_bias import SideBias

MOST_IN_FULL = 100  # items, up to which every pair is listed
DIRECT_PEOPLE, DIRECT_INFORMATION = 0.5, 0.8  # either share makes a pair's own votes enough
MOST_ADAPTIVE = 25  # people with adaptive pairs, beyond whom the model claims no more precision
PILING = 1.5  # n adaptive answers add a variance between n, if independent, and n², if identical
MISFIT_LEVEL = 0.2  # lenient, since giving up the model costs only power
FEWEST_TO_CHECK = 5  # votes on a pair, for it to take part in the test of the model


def contrasts(bias: SideBias, leader: int) -> pd.DataFrame:
    """Rows of contrasts.tsv, with items by their numbers. A large block lists only the pairs that
    were asked and the `leader`'s, yet is adjusted for all the pairs that are linked.
    """
    answers, items = bias.answers, bias.answers.items
    asked = answers.pairs[0] * items + answers.pairs[1]
    if items <= MOST_IN_FULL:
        listed = np.flatnonzero(np.triu(np.ones((items, items)), 1))
    else:
        others = np.delete(np.arange(items), leader)
        listed = np.union1d(asked, np.minimum(others, leader) * items + np.maximum(others, leader))
    first, second = np.divmod(listed, items)
    places, people = np.searchsorted(listed, asked), np.bincount(answers.votes.pair)

    found, leverage, misfit = _by_model(bias, first, second, places)
    direct = (people >= DIRECT_PEOPLE * answers.people) | (leverage > DIRECT_INFORMATION) | misfit
    direct &= ~bias.lopsided & (np.bincount(answers.pair, answers.adaptive) == 0)
    found[:, places[direct]] = _direct(bias)[:, direct]
    linked = answers.sets[first] == answers.sets[second]
    found[:, ~linked] = np.nan

    basis, voters = np.where(linked, "model", "").astype(object), np.zeros(len(listed), int)
    basis[places[direct]], voters[places] = "direct", people
    sizes = np.bincount(answers.sets)
    table = pd.DataFrame(found.T, columns=["p_a", "low", "high", "p_value"])
    adjusted = holm(found[3], int(sizes @ (sizes - 1)) // 2)
    return table.assign(
        item_a=first, item_b=second, p_adjusted=adjusted, basis=basis, people=voters
    )


def _direct(bias: SideBias) -> Floats:
    """(4, pairs): the mean vote, its interval and its p-value.

    The interval is Clopper and Pearson's, at an effective number of people (Korn and Graubard
    1998). Soft or repeated answers raise that number, though as if two more people had given plain
    ones, since a few may agree by chance.
    """
    pair, (leads, weights) = bias.answers.votes.pair, bias.balanced_votes()
    total, squares = np.bincount(pair, weights), np.bincount(pair, weights**2)
    people, lead = total**2 / squares, (np.bincount(pair, weights * leads) / total).round(12)
    scatter = np.bincount(pair, (weights * (leads - lead[pair])) ** 2) * people / squares
    plain = np.divide(scatter, 1 - lead**2, out=people.copy(), where=np.abs(lead) < 1 - 1e-9)
    plain = np.where(people < np.bincount(pair), np.maximum(plain, people), plain)  # rebalanced
    effective = people * (people + 2) / (plain + 2)
    p_value = sign_flip_test(weights * leads, pair, len(people))
    return np.array([(1 + lead) / 2, *share_interval((1 + lead) / 2, effective), p_value])


def _by_model(
    bias: SideBias, first: Ints, second: Ints, asked: Ints
) -> tuple[Floats, Floats, Bools]:
    """The same (4, listed) from the model, by Student's t. Then, for the pairs at the places
    `asked`: the share of their information that is their own, and whether the model fails them.

    The variance is the larger of the plain one and the one clustered by person. No p-value is
    below that of everyone agreeing by chance. Pairs that were chosen to suit each person's taste
    bias the scores a little, and more people do not mend that, so the error stops shrinking.
    """
    answers, votes = bias.answers, bias.answers.votes
    repeats = np.bincount(votes.of_answer)[votes.of_answer]
    weights = answers.weight / np.where(answers.adaptive, 1, repeats)
    opponents = np.bincount(np.concatenate(answers.pairs))
    ties = np.minimum(sum(1 / opponents[end] for end in answers.pairs), 1)
    fit = _fit_with_ties(answers, weights, bias.sides, ties)
    gap, softness = fit.scores[first] - fit.scores[second], np.mean(votes.lead**2) + 1e-9
    plain = gap_variances(fit.plain_root(), first, second)

    judges, effective = _judges(answers)
    fewest, both = np.minimum(judges[first], judges[second]), judges[first] + judges[second]
    freedom = np.maximum(np.minimum(effective[first], effective[second]) - 1, 1)
    clustered = gap_variances(fit.clustered_root(answers.person), first, second)
    error = np.sqrt(np.maximum(softness * plain, clustered * (1 + 1 / freedom)))
    error *= np.sqrt(np.maximum(fewest * np.mean(answers.adaptive) / MOST_ADAPTIVE, 1))
    margin = stdtrit(np.arange(1, freedom.max() + 1), 1 - LEVEL / 2)[freedom - 1] * error
    unanimous = 0.5 ** (np.minimum(both, answers.people) - 1.0)
    p_value = np.clip(2 * stdtr(freedom, -np.abs(gap.round(9)) / error), unanimous, 1)
    found = np.array([expit(gap.round(9)), expit(gap - margin), expit(gap + margin), p_value])

    fitted = found[0, asked]
    leverage = (np.bincount(answers.pair, weights) + ties) * fitted * (1 - fitted) * plain[asked]
    return found, leverage, _misfit(bias, 2 * fitted - 1, leverage)


def _judges(answers: Answers) -> tuple[Ints, Ints]:
    """How many people judged each item, and how many equal judges they are worth.

    Adaptive pairs dwell on a person's favourites, so an item's score rests on its admirers. Their
    number is Satterthwaite's (1946), from what each person adds to the variance.
    """
    codes = np.r_[answers.low, answers.high] + answers.items * np.tile(answers.person, 2)
    cells, cell = distinct(codes, codes.max() + 1)
    variances = np.maximum(np.bincount(cell, np.tile(answers.adaptive, 2)), 1) ** PILING
    judges, total, squares = (
        np.bincount(cells % answers.items, variances**power, answers.items) for power in range(3)
    )
    return judges.astype(int), np.rint(total**2 / np.maximum(squares, 1)).astype(int)


def _fit_with_ties(
    answers: Answers, weights: Floats, sides: Floats | float, ties: Floats
) -> BradleyTerry:
    """Each pair also gets a tie that weighs about its leverage, as in Firth's (1993) correction.
    An item that never wins then has a finite score, and an error that shrinks with its losses.
    """
    low, high = answers.pairs
    said = np.r_[(1 + answers.lead) / 2, np.full(len(low), 0.5)]
    padded = Comparisons(answers.items, np.r_[answers.low, low], np.r_[answers.high, high], said)
    return BradleyTerry(padded, np.r_[weights, ties], np.r_[sides + 0 * weights, 0 * ties])


def _misfit(bias: SideBias, fitted: Floats, leverage: Floats) -> Bools:
    """The pairs with enough votes, if Pearson's χ² over them rejects the model; otherwise none.

    That happens when an item divides people: it may tie with a rival, yet do worse elsewhere.
    """
    votes = bias.answers.votes
    people = np.bincount(votes.pair)
    checked = (people >= FEWEST_TO_CHECK) & ~bias.lopsided
    leads, weights = bias.balanced_votes()
    gaps = weights * (leads - fitted[votes.pair])
    squares = np.bincount(votes.pair, gaps) ** 2 / (np.bincount(votes.pair, gaps**2) + 1)
    freedom = np.sum(1 - leverage[checked])
    rejected = freedom > 0.5 and chdtrc(freedom, squares[checked].sum()) < MISFIT_LEVEL
    return np.asarray(checked & rejected)
