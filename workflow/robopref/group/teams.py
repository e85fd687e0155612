"""Teams of people who prefer alike: a Gaussian mixture of ideal points that are never observed.

A team's ideal points scatter round its centre with a deviation σ that all teams share, and each
answer is flipped with probability λ. A person's likelihood is summed over all the places where they
might stand, so that one slip, or an unbounded polytope, does not throw them into another team.
"""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, ward
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, softmax
from scipy.stats import rankdata

from robopref.core.arrays import Floats, Ints
from robopref.group.graphs import Graphs, Votes, distinct, unnamed
from robopref.group.halfspaces import squared_distances
from robopref.group.nodes import normal_nodes

NODES, REACH = 1024, 1.3  # the nodes' own deviation covers the items and well beyond
NARROWEST, WIDEST = 0.1, 5.0  # σ; the nodes resolve nothing finer
MOST_TEAMS, PATIENCE = 8, 3  # two teams may fit a ring of four no better than one does
AT_ONCE = 1000  # people; a larger cohort is fitted on a sample, and then assigned in full


@dataclass(frozen=True)
class Mixture:
    """The teams' centres (teams, q) and log-weights, with log σ and logit 2λ."""

    centres: Floats
    weights: Floats
    noise: Floats

    @classmethod
    def of(cls, parameters: Floats, q: int) -> "Mixture":
        """From a flat array, which is how the optimiser holds it."""
        teams = parameters[:-2].reshape(-1, q + 1)
        return cls(teams[:, :-1], log_softmax(teams[:, -1]), parameters[-2:])

    def flat(self) -> Floats:
        """The inverse of `of`."""
        return np.append(np.column_stack([self.centres, self.weights]), self.noise)

    @property
    def deviation(self) -> float:
        """σ."""
        return float(np.exp(self.noise[0]))

    @property
    def lapse(self) -> float:
        """λ."""
        return float(expit(self.noise[1]) / 2)


@dataclass(frozen=True)
class Standing:
    """What a mixture makes of each graph."""

    membership: Floats  # the probability of each team (graphs, teams)
    mean: Floats  # of the ideal point (graphs, q)
    taste: Floats  # the expected ranks of the items, centred and of length one if certain


class Evidence:
    """How much of each graph each node contradicts, weighted by confidence."""

    def __init__(self, graphs: Graphs, people: Ints, space: Floats) -> None:
        self.people, self.nodes = people, REACH * normal_nodes(NODES, space.shape[1])
        votes, squares = Votes.of(graphs), squared_distances(space, self.nodes)
        lead = votes.for_low - votes.for_high
        self.total = abs(lead).sum(axis=1)
        self.wrong = (
            self.total[:, None] + lead @ np.sign(squares[votes.low] - squares[votes.high])
        ) / 2
        self.fewest = self.wrong.min(axis=1)
        self.wrong -= self.fewest[:, None]
        ranks = rankdata(squares.T, axis=1) - (len(space) + 1) / 2
        self.tastes = ranks / np.linalg.norm(ranks, axis=1, keepdims=True)
        self.volumes = np.sum(self.nodes**2, axis=1) / (2 * REACH**2)  # logs, up to a constant

    def weigh(self, mixture: Mixture) -> tuple[Floats, Floats, Floats]:
        """Each team's distribution over the nodes, each graph's likelihood there relative to its
        best node's, and the joint probabilities of graph and team on that scale.
        """
        squares = squared_distances(mixture.centres, self.nodes) / mixture.deviation**2
        priors = softmax(self.volumes - squares / 2, axis=1)
        fits = np.exp(self.wrong * np.log(mixture.lapse / (1 - mixture.lapse)))
        return priors, fits, fits @ priors.T * np.exp(mixture.weights) + 1e-280

    def loss(self, parameters: Floats) -> tuple[float, Floats]:
        """Minus the log-likelihood, and its gradient."""
        mixture = Mixture.of(parameters, self.nodes.shape[1])
        (priors, fits, joint), lapse = self.weigh(mixture), mixture.lapse
        totals, shares = joint.sum(axis=1), np.exp(mixture.weights)
        fewest, answers = self.people @ self.fewest, self.people @ self.total
        best = fewest * np.log(lapse) + (answers - fewest) * np.log(1 - lapse)

        masses = priors * shares[:, None] * ((self.people / totals) @ fits)  # people on each node
        sizes = masses.sum(axis=1)
        excess = (masses - sizes[:, None] * priors) / mixture.deviation**2
        wrong = fewest + (self.people / totals) @ (fits * self.wrong) @ (shares @ priors)
        by_teams = np.column_stack([excess @ self.nodes, sizes - sizes.sum() * shares])
        by_deviation = np.sum(excess * squared_distances(mixture.centres, self.nodes))
        by_lapse = (wrong - answers * lapse) * (1 - 2 * lapse) / (1 - lapse)
        gradient = np.append(by_teams, [by_deviation, by_lapse])
        return float(-best - self.people @ np.log(totals)), -gradient

    def fit(self, start: Mixture) -> tuple[float, Mixture]:
        """The nearest peak of the likelihood: its loss and its mixture."""
        q, far = self.nodes.shape[1], np.abs(self.nodes).max()
        bounds = ([(-far, far)] * q + [(-10, 10)]) * len(start.weights)
        bounds += [(np.log(NARROWEST), np.log(WIDEST)), (-5, 3)]
        options = {"maxiter": 60, "ftol": 1e-5}
        found = minimize(self.loss, start.flat(), jac=True, bounds=bounds, options=options)
        return float(found.fun), Mixture.of(found.x, q)

    def standing(self, mixture: Mixture) -> Standing:
        """The posterior of each graph's team and ideal point."""
        priors, fits, joint = self.weigh(mixture)
        places = fits * (np.exp(mixture.weights) @ priors + 1e-280)
        places /= places.sum(axis=1, keepdims=True)
        membership = joint / joint.sum(axis=1, keepdims=True)
        return Standing(membership, places @ self.nodes, places @ self.tastes)


def find_teams(personal: Graphs, space: Floats, rng: np.random.Generator) -> Mixture:
    """The mixture with the best integrated completed likelihood (ICL).

    That is the Bayesian information criterion with a charge for each doubtful assignment, so a
    single cloud that is not Gaussian stays one team. Ward's clustering gives the starting points.
    """
    sample = unnamed(personal).select(rng.permutation(personal.number)[:AT_ONCE])
    patterns, pattern_of = distinct(sample)
    evidence, q = Evidence(patterns, np.bincount(pattern_of), space), space.shape[1]
    loss, best = evidence.fit(Mixture(np.zeros((1, q)), np.zeros(1), np.array([0.0, -2.0])))
    if patterns.number < 2:
        return best
    places = evidence.standing(best).mean[pattern_of].round(6)
    tree, start_noise = ward(places), best.noise - [np.log(2), 0]
    for teams in range(2, min(MOST_TEAMS, patterns.number) + 1):
        if teams > len(best.weights) + PATIENCE:
            break
        members = np.equal.outer(np.unique(labels := fcluster(tree, teams, "maxclust")), labels)
        sizes = members.sum(axis=1)
        start = Mixture(members @ places / sizes[:, None], np.log(sizes), start_noise)
        criterion, mixture = evidence.fit(start)
        criterion += (teams - 1) * (q + 1) / 2 * np.log(sample.number)
        criterion -= evidence.people @ np.log(evidence.standing(mixture).membership.max(axis=1))
        if criterion < loss:
            loss, best = criterion, mixture
    return best


def assign(graphs: Graphs, space: Floats, mixture: Mixture) -> Standing:
    """Where the mixture puts each graph."""
    parts = []
    for start in range(0, graphs.number, AT_ONCE):
        subset = graphs.select(np.arange(start, min(start + AT_ONCE, graphs.number)))
        parts.append(vars(Evidence(subset, np.ones(subset.number, int), space).standing(mixture)))
    return Standing(**{name: np.concatenate([part[name] for part in parts]) for name in parts[0]})
