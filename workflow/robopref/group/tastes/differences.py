"""Do people differ at all? Under the null, all share one order and differ only in how noisily
they follow it, down to tossing coins. Three tests share the 5%:

- `tastes`: a person departs from the consensus in the same way whenever an item comes up again.
  It is a score test for a person-by-item variance (Lin 1997).
- `contrary`: those who go against the consensus do so more steadily than coins would.
- `opposed`: some two people agree less often than coins would. It needs no item to come up twice.

The first two are sums of products of one person's separate answers. A ranking is a single answer.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.special import gammaincc

from robopref.core.arrays import Floats, Ints
from robopref.core.significance import sign_flip_test
from robopref.group.tastes.consensus import Consensus, sample
from robopref.ranking.answers import Answers

SHARES = np.array([0.7, 0.2, 0.1])  # of the level, for the three tests
MOST_PEOPLE, MOST_COMPARED, MOST_ANSWERS = 2000, 200, 300  # a larger study is tested on a sample
MOST_ADAPTIVE = 50  # people: adaptive pairs leave a slight bias, which more of them would detect
FEWEST_SHARED = 10  # pairs, for two people to be compared


def p_differ(
    answers: Answers, consensus: Consensus, sided: bool, rng: np.random.Generator
) -> float:
    """NaN if nobody's noise can be told from their taste. If `sided`, a person's liking for one
    side can be told apart too, and is no taste.
    """
    most = MOST_ADAPTIVE if answers.adaptive.any() else MOST_PEOPLE
    people = sample(answers, np.flatnonzero(np.bincount(answers.person) > 1), most, rng)
    if len(people) < 2:
        return np.nan
    tastes, contrary, testable = np.zeros(3), np.zeros(3), False
    for rows in rows_of(answers, people):
        own, shared, others = answers[rows], consensus.everyone[rows], consensus.others[rows]
        links = item_links(own)
        testable |= len(np.unique(_acts(own))) > 1 and bool(
            np.triu(links * np.outer(own.lead, own.lead), 1).any()
        )
        nuisance = np.column_stack([shared, own.side * sided])
        without = np.eye(len(rows)) - nuisance @ np.linalg.pinv(nuisance, 1e-6)
        tastes += cumulants(without @ links @ without, own.lead - shared, own)
        # Left out in full, everyone would seem to oppose a consensus that is weak by chance.
        if own.lead @ (rest := (shared + others) / 2) < 0:
            contrary += cumulants(np.outer(rest, rest), own.lead, own)
    opposed = _opposed(answers, people[:MOST_COMPARED])
    if not testable and np.isnan(opposed):
        return np.nan
    return float(min(1, np.nanmin([upper_tail(tastes), upper_tail(contrary), opposed] / SHARES)))


def rows_of(answers: Answers, people: Ints) -> Iterator[Ints]:
    """Each person's answers. Of very many, those to a scattered choice of pairs."""
    order = np.lexsort([answers.lead, np.sin(1 + answers.pair), answers.person])
    for start, stop in np.searchsorted(answers.person[order], [people, people + 1]).T:
        yield order[start:stop][:MOST_ANSWERS]


def item_links(own: Answers) -> Floats:
    """(answers, answers): XXᵀ, where a row of X has 1 at the lower item and -1 at the higher."""
    low, high = own.low[:, None], own.high[:, None]
    return np.asarray(1.0 * (low == low.T) + (high == high.T) - (low == high.T) - (high == low.T))


def cumulants(kernel: Floats, values: Floats, own: Answers) -> Floats:
    """The sum of kernel × value × value over a person's separate acts; then its variance and its
    third cumulant, if the sign of each act were a coin's.
    """
    terms = kernel * np.outer(values, values)
    if not np.isnan(own.ranking).all():
        acts = _acts(own)
        members = 1.0 * (np.unique(acts)[:, None] == acts)
        terms = members @ terms @ members.T
    np.fill_diagonal(terms, 0)
    return np.array([terms.sum(), 2 * np.sum(terms**2), 8 * np.sum(terms @ terms * terms)])


def upper_tail(summed: Floats) -> float:
    """The p-value of a sum with these `cumulants`, by Pearson's three-moment approximation."""
    total, variance, third = summed
    if variance < 1e-9:
        return 1.0
    shape = 4 / max(third / variance**1.5, 0.01) ** 2
    return float(gammaincc(shape, max(shape + total * np.sqrt(shape / variance), 0)))


def _acts(own: Answers) -> Floats:
    return np.where(np.isnan(own.ranking), -1 - np.arange(len(own)), own.ranking)


def _opposed(answers: Answers, people: Ints) -> float:
    """The sign test of the two who agree least, times the number of twos."""
    if not len(answers := answers[np.isin(answers.person, people) & np.isnan(answers.ranking)]):
        return np.nan
    votes = answers.votes
    leads = sparse.csr_array(
        (votes.lead, (np.unique(votes.person, return_inverse=True)[1], votes.pair))
    )
    sums, squares, shared = (
        (part @ part.T).toarray() for part in (leads, leads**2, abs(leads.sign()))
    )
    first, second = np.nonzero(np.triu(shared >= FEWEST_SHARED, 1))
    if not len(first):
        return np.nan
    z = (sums[first, second] / np.sqrt(squares[first, second])).round(9)
    if z.min() >= 0:
        return 1.0
    products = (leads[first[z == z.min()]] * leads[second[z == z.min()]]).tocoo()
    return float(
        len(first) * sign_flip_test(products.data, products.row, products.shape[0]).min() / 2
    )
