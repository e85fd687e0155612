"""The crowd: people's utilities are normal about a common centre, u ~ N(μ, Σ), both learnt.

μ has a posterior, and each person is judged against the one that leaves their own answers out.
Σ is estimated: people may differ in how keenly they follow μ, along any normal explanation, and,
if they are many, in any direction. Whoever is better explained alone counts less toward both.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from robopref.core.arrays import Floats
from robopref.ranking.bayes.answers import Batch, Noise
from robopref.ranking.bayes.explanations import Normal
from robopref.ranking.bayes.gaussian import (
    DAMPING,
    Factor,
    GaussianFit,
    Moments,
    Sites,
    Start,
    on_seen,
    root,
)
from robopref.ranking.bayes.sharing import log_sum

NOISE = Noise(1.0, 0.01)  # utilities are log-odds here, and their size is learnt
SIZES = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)  # that μ may have
ROUNDS = 20
FIRST_VARIANCE = 0.2  # of each way of differing, worth one observation
RANKED_VARIANCE = 4.0  # of all ways together. One ranking each cannot tell tastes from noise
PEOPLE_PER_ITEM = 5  # that it takes for a free Σ to count as much as a structured one


class Crowd(NamedTuple):
    """The hypothesis of belonging to the crowd."""

    fits: list[GaussianFit]  # for each batch
    share: float  # of the people who belong
    log_bayes_factor: float  # of everyone's answers, against their being independent


def fit_crowd(
    batches: Sequence[Batch], copies: Floats, alone: Floats, normal: Sequence[Normal], seed: int
) -> Crowd:
    """`alone` is each person's log evidence without the others."""
    priors = Moments(
        np.array([size * explanation.mean for explanation in normal for size in SIZES]),
        np.array([size**2 * explanation.covariance for explanation in normal for size in SIZES]),
    )
    items = priors.mean.shape[1]
    centre = Moments(np.zeros(items), normal[0].covariance)
    ranked = sum(copies[batch.rows] @ batch.ranked.any(axis=1) for batch in batches) / copies.sum()
    differences = _Differences(normal, float(ranked))
    members = [_Members(batch, copies[batch.rows], alone[batch.rows]) for batch in batches]
    share = 0.9
    for _ in range(ROUNDS):
        for group in members:
            group.update_sites(centre, differences.covariance, share)
        belonging = sum(float(group.belonging @ group.copies) for group in members)
        share = (belonging + 2) / (float(copies.sum()) + 3)
        moment_gaps = sum(
            (group.moment_gaps(items) for group in members), np.zeros((2, items, items))
        )
        differences.update(moment_gaps[0], moment_gaps[1], belonging, centre.mean)
        told = [group.tell(differences.covariance) for group in members]
        everyone = Factor(*(np.sum(parts, axis=0) for parts in zip(*told, strict=True)))
        likeliest = np.argmax(fit := everyone.log_mean(priors))
        centre = everyone.times(Moments(priors.mean[likeliest], priors.covariance[likeliest]))

    spread = differences.covariance
    for group in members:
        group.update_sites(centre, spread, share)
    evidence = log_sum(fit) - np.log(len(fit)) + sum(group.remainder(share) for group in members)
    start = Start(Moments(centre.mean, centre.covariance + spread), seed)
    unit = np.sqrt(np.mean(centre.mean**2 + np.diag(start.prior.covariance)))
    fits = [
        GaussianFit(member.sites, member.evidence[:, None], spread, start, unit)
        for member in members
    ]
    return Crowd(fits, share, float(evidence))


class _Members:
    """One batch of people, who exchange messages with the centre."""

    def __init__(self, batch: Batch, copies: Floats, alone: Floats) -> None:
        self.batch, self.copies, self.alone = batch, copies, alone
        self.sites = Sites(batch, NOISE)
        self.message = self.sites.factor(self.sites.design())

    def update_sites(self, centre: Moments, spread: Floats, share: float) -> None:
        """Refit the answers under what the other people say."""
        without = Factor(-self.message.shift, -self.message.precision)
        self.rest = without.times(on_seen(self.batch, centre))
        prior = Moments(self.rest.mean, self.rest.covariance + self.batch.among_seen(spread))
        design = self.sites.design()
        self.evidence = self.sites.log_mean(prior, design)
        self.evidence += self.sites.refine(prior, design, np.arange(len(design)), DAMPING)[0]
        self.belonging = expit(self.evidence - self.alone + logit(share))
        self.factor = self.sites.factor(design)
        self.residual = self.factor.blurred(prior)

    def remainder(self, share: float) -> float:
        """The part of the crowd's log Bayes factor that these people's messages do not carry."""
        exact = np.logaddexp(np.log(share) + self.evidence - self.alone, np.log1p(-share))
        return float(self.copies @ (exact - self.message.log_mean(self.rest)))

    def moment_gaps(self, items: int) -> Floats:
        """The squared residuals, and their expectation: the two terms of the gradient for Σ."""
        pull, bend = self.residual
        pairs = (pull[:, :, None] * pull[:, None], bend)
        return np.array([self._summed(self.belonging[:, None, None] * m, items) for m in pairs])

    def tell(self, spread: Floats) -> Factor:
        """What these people say about the centre, over all items."""
        about_zero = on_seen(self.batch, Moments(np.zeros(len(spread)), spread))
        shift, precision = self.factor.blurred(about_zero)
        weight = self.belonging[:, None]
        self.message = Factor(weight * shift, weight[..., None] * precision)
        shifts = (self.copies[:, None] * self.message.shift).ravel()
        return Factor(
            np.bincount(self.batch.seen.ravel(), shifts, len(spread)).astype(float),
            self._summed(self.message.precision, len(spread)),
        )

    def _summed(self, matrices: Floats, items: int) -> Floats:
        cells = self.batch.seen[:, :, None] * items + self.batch.seen[:, None]
        values = (self.copies[:, None, None] * matrices).ravel()
        return np.bincount(cells.ravel(), values, items**2).astype(float).reshape(items, items)


class _Differences:
    """Σ: a weighted sum of fixed shapes, plus a free part that is shrunk toward zero.

    `ranked` is the share of the people who gave a ranking.
    """

    def __init__(self, normal: Sequence[Normal], ranked: float) -> None:
        self.shapes = np.array(
            [0 * normal[0].covariance, *(explanation.covariance for explanation in normal)]
        )
        self.first = np.full(len(self.shapes), FIRST_VARIANCE)
        self.first[1:] += ranked * RANKED_VARIANCE / len(normal)
        self.variances = self.first
        self.covariance = self._structured()

    def update(self, observed: Floats, expected: Floats, people: float, centre: Floats) -> None:
        """MacKay's step for the weights, and an EM step for the free part."""
        step = self.covariance @ (observed - expected) @ self.covariance
        free = people * (self.covariance - self._structured()) + step
        free /= people + PEOPLE_PER_ITEM * len(centre)
        seen, due = (np.tensordot(self.shapes, terms) for terms in (observed, expected))
        self.variances = (self.variances**2 * seen + self.first) / (self.variances * due + 1)
        self.shapes[0] = np.outer(centre, centre) / (np.mean(centre**2) + 0.01)
        half = root(self._structured() + free)
        self.covariance = half @ half + 1e-6 * np.eye(len(centre))

    def _structured(self) -> Floats:
        return np.tensordot(self.variances, self.shapes, 1)
