"""The chance that two answers to a pair are alike, when neither is a tie."""

import numpy as np
from scipy.special import betaincinv, stdtrit

from robopref.core.arrays import Floats
from robopref.group.intervals import TAIL, with_interval
from robopref.ranking.answers import Answers


def between_people(answers: Answers, people: int) -> tuple[dict[str, float], Floats]:
    """`agreement` with its interval, and each person's agreement with the others.

    The interval is Clopper and Pearson's, at the effective size that a jackknife over people
    implies. As a few people may all agree by chance, it allows for one more who does not.
    """
    if not len(decided := answers[answers.lead != 0]):
        return {}, np.full(people, np.nan)
    votes = decided.votes
    others = np.bincount(votes.pair)[votes.pair] - 1
    alike = (
        others + votes.lead * (np.bincount(votes.pair, votes.lead)[votes.pair] - votes.lead)
    ) / 2
    alike, meetings = (np.bincount(votes.person, part, people) for part in (alike, others))
    own = alike / np.where(meetings > 0, meetings, np.nan)
    if not (number := np.count_nonzero(meetings)):
        return {}, own
    share = alike.sum() / meetings.sum()
    if (rest := meetings.sum() - 2 * meetings).min() <= 0:
        return {"agreement": share}, own
    shifts = 2 * (alike - share * meetings) / rest
    variance = np.sum(shifts**2) * (number - 1) / number + (max(share - 0.5, 0.3) / number) ** 2
    inner = (alike.sum() + 1) / (meetings.sum() + 2)
    size = inner * (1 - inner) / variance * (1.96 / stdtrit(number - 1, 1 - TAIL)) ** 2
    size = min(size, meetings.sum() / 2)
    low, beyond = np.nan_to_num(
        betaincinv(
            size * np.array([share, 1 - share]), size * np.array([1 - share, share]) + 1, TAIL
        )
    )
    return with_interval("agreement", share, low, 1 - beyond), own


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
