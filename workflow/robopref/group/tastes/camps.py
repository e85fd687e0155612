"""Camps: clusters of people with a gap between every two of them.

A person is a point, with an axis for each item: how much better it does with them than with
everyone. Any cloud of points can be cut up, so a cut counts only where it passes `_apart`.
"""

from itertools import combinations

import numpy as np
from scipy.cluster.hierarchy import fcluster, ward
from scipy.spatial.distance import pdist
from scipy.special import softmax

from robopref.core.arrays import Floats, Ints
from robopref.group.halfspaces import squared_distances
from robopref.group.tastes.consensus import Consensus, sample
from robopref.ranking.answers import Answers, means

MOST_CAMPS, FEWEST_MEMBERS = 8, 3
MOST_PEOPLE, MOST_AXES = 1000, 100  # more people are fitted on a sample, and then all assigned
CRITICAL_Z = 2.6
MOST_IN_GAP = 0.5  # the people midway between two camps, for each one at the smaller's centre
# The least distance between two camps of n people, in their widest standard deviation, is the
# first plus the second over √n. Both are set to hold the error rate in benchmarks/claims.py.
WIDTHS, WIDTHS_FOR_FEW = 2.4, 5.5
FEWEST_OPPOSED = 3  # answers; one doubtful answer splits any group in two


def camps(
    answers: Answers, consensus: Consensus, people: Ints, everyone: int, rng: np.random.Generator
) -> Floats:
    """(everyone, camps): the probability of each camp, for the most camps that `people` form."""
    points = _points(answers, consensus, everyone)
    best = np.ones((everyone, 1))
    if len(chosen := sample(answers, people, MOST_PEOPLE, rng)) < 2 * FEWEST_MEMBERS:
        return best
    tree, theirs = ward(pdist(points[chosen])), answers[np.isin(answers.person, chosen)]
    for number in range(2, min(MOST_CAMPS, len(chosen) // FEWEST_MEMBERS) + 1):
        labels, centres = _k_means(points[chosen], fcluster(tree, number, "maxclust"))
        if len(centres) < number or np.bincount(labels).min() < FEWEST_MEMBERS:
            continue
        members = [chosen[labels == camp] for camp in range(number)]
        if all(
            _apart(points[first], points[second]) and _opposed(theirs, first, second)
            for first, second in combinations(members, 2)
        ):
            offsets = centres - centres.mean(axis=0)
            axes = np.linalg.svd(offsets, full_matrices=False)[2][: number - 1]
            variance = np.mean(((points[chosen] - centres[labels]) @ axes.T) ** 2) + 1e-9
            best = softmax(-squared_distances(points, centres) / (2 * variance), axis=1)
    return best


def _points(answers: Answers, consensus: Consensus, everyone: int) -> Floats:
    """(everyone, axes), for the items that were shown most."""
    votes = answers.votes
    item = np.concatenate([end[votes.pair] for end in answers.pairs])
    person = np.tile(votes.person, 2)
    surprise = votes.lead - means(votes.of_answer, consensus.everyone)
    shown = np.bincount(item)
    axis, axes = np.argsort(np.argsort(-shown, kind="stable"))[item], min(MOST_AXES, len(shown))
    cells = (person * axes + axis)[axis < axes]
    sums = np.bincount(cells, np.r_[surprise, -surprise][axis < axes], everyone * axes)
    sums /= np.bincount(cells, minlength=everyone * axes) + 1
    return sums.reshape(everyone, axes).round(9)


def _k_means(points: Floats, labels: Ints) -> tuple[Ints, Floats]:
    for _ in range(20):
        members = np.equal.outer(np.unique(labels), labels)
        centres = members @ points / members.sum(axis=1, keepdims=True)
        before, labels = labels, squared_distances(points, centres).round(9).argmin(axis=1)
        if np.array_equal(before, labels):
            break
    return labels, centres


def _apart(first: Floats, second: Floats) -> bool:
    """Whether two clusters lie further apart than the halves of one normal cloud would (Hartigan
    1978), and further than they are wide, with few people between them. Each point is placed
    without its own pull on its cluster.
    """
    places = []
    for own, other, sign in ((first, second, -1), (second, first, 1)):
        rest = (own.sum(axis=0) - own) / (len(own) - 1)
        nearer = np.sum((own - other.mean(axis=0)) ** 2 - (own - rest) ** 2, axis=1)
        places.append(sign * nearer)
    line, (left, right) = np.concatenate(places), (part.mean() for part in places)
    within, freedom = sum(len(part) * part.var() for part in places), len(line) - 2
    usual = -np.log(np.pi / 2 - 1) + 2.4 / freedom  # log(between / within), for normal halves
    critical = np.exp(usual + CRITICAL_Z / np.sqrt(freedom))
    separate = right > left and len(line) * line.var() - within > critical * within
    at_left, midway, at_right = (
        np.sum(np.abs(line - middle) < (right - left) / 4) for middle in np.linspace(left, right, 3)
    )
    about = np.vstack([part - part.mean(axis=0) for part in (first, second)])
    width = np.linalg.norm(about, 2) / np.sqrt(freedom)
    least = width * (WIDTHS + WIDTHS_FOR_FEW / np.sqrt(len(line)))
    distant = np.linalg.norm(first.mean(axis=0) - second.mean(axis=0)) > least
    return bool(separate and distant and midway <= MOST_IN_GAP * min(at_left, at_right))


def _opposed(answers: Answers, first: Ints, second: Ints) -> bool:
    """Whether the two camps' clear majorities go opposite ways on enough of a person's answers."""
    pairs, leads, repeats = answers.pair.max() + 1, [], []
    for members in (first, second):
        rows, voters = np.isin(answers.person, members), np.isin(answers.votes.person, members)
        asked = np.bincount(answers.pair[rows], minlength=pairs)
        leads.append(
            np.bincount(answers.pair[rows], answers.lead[rows], pairs) / np.maximum(asked, 1)
        )
        repeats.append(asked / np.maximum(np.bincount(answers.votes.pair[voters], None, pairs), 1))
    counted = np.where(np.bincount(answers.pair, answers.adaptive), 1, np.min(repeats, axis=0))
    clear = np.min(np.abs(leads), axis=0) > np.abs(answers.lead).mean() / 3
    return bool(counted @ (clear & (leads[0] * leads[1] < 0)) >= FEWEST_OPPOSED)
