"""The chance that two answers to a pair are alike, when neither is a tie."""

import numpy as np
from scipy.special import stdtrit

from robopref.core.arrays import Floats
from robopref.core.significance import share_interval
from robopref.group.intervals import TAIL, with_interval
from robopref.ranking.answers import Answers

LEAST_SWAY = 0.3  # how far one more person's agreement may lie from the rest's


def between_people(answers: Answers, people: int) -> tuple[dict[str, float], Floats]:
    """`agreement` with its interval, and each person's agreement with the others.

    The interval is Clopper and Pearson's, at the effective size that a jackknife over people
    implies. As a few people may all agree by chance, it allows for one more who does not.
    """
    if not len(decided := answers[answers.lead != 0]):
        return {}, np.full(people, np.nan)
    votes = decided.votes
    others = np.bincount(votes.pair)[votes.pair] - 1
    their_lead = np.bincount(votes.pair, votes.lead)[votes.pair] - votes.lead
    alike = (others + votes.lead * their_lead) / 2
    alike, meetings = (np.bincount(votes.person, part, people) for part in (alike, others))
    own = alike / np.where(meetings > 0, meetings, np.nan)
    if not (number := np.count_nonzero(meetings)):
        return {}, own
    share = alike.sum() / meetings.sum()
    if (rest := meetings.sum() - 2 * meetings).min() <= 0:
        return {"agreement": share}, own
    shifts = 2 * (alike - share * meetings) / rest
    variance = (
        np.sum(shifts**2) * (number - 1) / number + (max(share - 0.5, LEAST_SWAY) / number) ** 2
    )
    inner = (alike.sum() + 1) / (meetings.sum() + 2)
    size = inner * (1 - inner) / variance * (1.96 / stdtrit(number - 1, 1 - TAIL)) ** 2
    ends = share_interval(float(share), np.minimum(size, meetings.sum() / 2))
    return with_interval("agreement", share, *ends), own


def within_person(answers: Answers) -> dict[str, float]:
    """`repeatability`, if anyone was asked a pair twice."""
    if not len(decided := answers[answers.lead != 0]):
        return {}
    number, total, squares = (
        np.bincount(decided.votes.of_answer, decided.lead**k) for k in range(3)
    )
    if not (repeated := number > 1).any():
        return {}
    products = (total**2 - squares)[repeated] / (number * (number - 1))[repeated]
    return {"repeatability": (1 + products.mean()) / 2}
