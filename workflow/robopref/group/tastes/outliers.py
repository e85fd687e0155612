"""Who stands alone: far from the others, by a taste of their own and not by noise."""

import numpy as np
from scipy.special import stdtr

from robopref.core.arrays import Bools, Floats, Ints
from robopref.core.significance import LEVEL, holm, sign_flip_test
from robopref.group.tastes.consensus import Consensus
from robopref.group.tastes.differences import cumulants, item_links, rows_of, upper_tail
from robopref.ranking.answers import Answers, means

MOST_SHARE = 0.15  # of the people; more who stand apart are a camp
FEWEST_PEOPLE = 5
TAILS = 3  # degrees of freedom for the scatter of tastes, whose tails may be heavy


def outliers(answers: Answers, consensus: Consensus, named: Bools) -> Bools:
    """For each person, whether they follow the consensus far less than the rest do, and also
    either oppose it or are consistent beyond chance. A coin-tosser does neither.
    """
    votes, found = answers.votes, np.zeros(len(named), bool)
    along = votes.lead * means(votes.of_answer, consensus.others)
    net, total, squares = (
        np.bincount(votes.person, part, len(named)) for part in (along, np.abs(along), along**2)
    )
    if len(people := np.flatnonzero(named & (total > 1e-6))) < FEWEST_PEOPLE:
        return found
    trials = total[people] ** 2 / squares[people] * means(answers.person, answers.weight)[people]
    followed = trials * (1 + net[people] / total[people]) / 2
    angles = np.arcsin(np.sqrt((followed + 3 / 8) / (trials + 3 / 4)))  # Anscombe (1948)
    if not len(far := people[_far_below(angles.round(9), 1 / (4 * trials + 2))]):
        return found

    opposing = np.where(net < 0, sign_flip_test(along, votes.person, len(named)), 1)[far]
    consistent = np.array([_consistency(answers[rows]) for rows in rows_of(answers, far)])
    apart = far[holm(np.minimum(opposing, 2 * consistent)) < LEVEL]
    found[apart] = len(apart) <= max(1, round(MOST_SHARE * len(people)))
    return found


def _far_below(values: Floats, noise: Floats) -> Ints:
    """The low outliers, by Rosner's (1983) procedure. Each value, from the lowest up, is held
    against the mean and the scatter of those above it. The scatter is that of the lower
    half, which is the wider, and at least the value's own `noise`.
    """
    order = np.argsort((values - np.median(values)) / np.sqrt(noise + values.var()), kind="stable")
    tried = (len(values) - 1) // 2
    above = len(values) - 1 - np.arange(tried)
    below = 2 * np.minimum(values - np.median(values), 0) ** 2
    mean, scatter, usual = (
        (part.sum() - part[order].cumsum()[:tried]) / above for part in (values, below, noise)
    )
    between = np.maximum(scatter * above / (above - 1) - usual, 0)
    error = np.sqrt((between + noise[order[:tried]]) * (1 + 1 / above))
    freedom = np.minimum(above - 1, TAILS * (1 + usual / (between + 1e-9)) ** 2)
    p_values = (above + 1) * stdtr(freedom, (values[order[:tried]] - mean) / error)
    return order[: np.flatnonzero(p_values < LEVEL / 4).max(initial=-1) + 1]


def _consistency(own: Answers) -> float:
    """The p-value against coin tosses. One ranking is consistent by its nature."""
    if len(np.unique(own.ranking, equal_nan=False)) == 1:
        return 0.0
    return upper_tail(cumulants(item_links(own), own.lead, own))
