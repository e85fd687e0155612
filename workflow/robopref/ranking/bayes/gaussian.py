"""The posterior under a normal prior, by expectation propagation (Minka 2001).

Each answer's likelihood is replaced by a normal "site" on its gap, u_winner - u_loser, chosen so
that the gap keeps its posterior mean and variance. Only the items that a person saw take part,
so the cost does not grow with the block. In a ranking, the gap includes the two items' errors,
which are further unknowns beside the utilities, and its sign is then certain.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import erf, log_ndtr

from robopref.core.arrays import Floats, Ints
from robopref.ranking.bayes.answers import Batch, Noise
from robopref.ranking.bayes.fit import DRAWS, Posterior

PROBIT = 1.7  # expit(x) is within 0.01 of Φ(x / 1.7)
SWEEPS, DAMPING, SETTLED = 40, 0.8, 0.1
UNSETTLED = 2.0  # nats, for each standard deviation that sites are still off by


class Moments(NamedTuple):
    """A normal distribution, or a stack of them."""

    mean: Floats
    covariance: Floats


class Factor(NamedTuple):
    """The function exp(shiftᵀu - uᵀ precision u / 2), or a stack of them."""

    shift: Floats
    precision: Floats

    def times(self, prior: Moments) -> Moments:
        """The posterior."""
        covariance = np.linalg.solve(self._stiffness(prior).mT, prior.covariance)
        return Moments(prior.mean + _times(covariance, self._pull(prior)), covariance)

    def blurred(self, prior: Moments) -> "Factor":
        """The factor that this one makes on a displacement of the prior's mean."""
        sides = np.concatenate([self._pull(prior)[..., None], self.precision], axis=-1)
        solved = np.linalg.solve(self._stiffness(prior), sides)
        return Factor(solved[..., 0], solved[..., 1:])

    def log_mean(self, prior: Moments) -> Floats:
        """The log of the factor's expectation under the prior."""
        stiffness, pull = self._stiffness(prior), self._pull(prior)
        moved = _times(prior.covariance, np.linalg.solve(stiffness, pull[..., None])[..., 0])
        quadratic = (self.shift + pull) * prior.mean + pull * moved
        return np.asarray((quadratic.sum(axis=-1) - np.linalg.slogdet(stiffness)[1]) / 2)

    def _stiffness(self, prior: Moments) -> Floats:
        return np.eye(self.shift.shape[-1]) + self.precision @ prior.covariance

    def _pull(self, prior: Moments) -> Floats:
        return self.shift - _times(self.precision, prior.mean)


class Sites:
    """The normal stand-ins for a batch's answers."""

    def __init__(self, batch: Batch, noise: Noise) -> None:
        self.batch, self.noise = batch, noise
        self.shift, self.precision = np.zeros((2, *batch.strength.shape))

    def design(self) -> Floats:
        """Turns the seen items' utilities, then standard normal errors, into each answer's gap."""
        errors = self.batch.error_design() * PROBIT * self.noise.scale / np.sqrt(2)
        return np.concatenate([self.batch.design(), errors], axis=2)

    def factor(self, design: Floats) -> Factor:
        """The product of each person's sites, on the items that they saw."""
        (shift, precision), seen = self._joint(design), self.batch.seen.shape[1]
        stiffness = np.eye(shift.shape[1] - seen) + precision[:, seen:, seen:]
        passed = np.linalg.solve(stiffness, precision[:, seen:, :seen]).mT
        return Factor(
            shift[:, :seen] - _times(passed, shift[:, seen:]),
            precision[:, :seen, :seen] - passed @ precision[:, seen:, :seen],
        )

    def log_mean(self, prior: Moments, design: Floats) -> Floats:
        """The log of that product's expectation, under priors on the seen items."""
        return self._joint(design).log_mean(_with_errors(prior, design))

    def _joint(self, design: Floats, rows: Ints | slice = slice(None)) -> Factor:
        weighted = design.mT * self.precision[rows, None]
        return Factor(_times(design.mT, self.shift[rows]), weighted @ design)

    def settle(self, prior: Moments) -> Floats:
        """Refine the sites under priors on the seen items, and return each person's log evidence.

        A person's sites stop when they have settled, whoever else is in the batch. They may
        never settle when many answers contradict a low level of noise. The evidence is then not to
        be trusted, and is marked down so that a noisier level takes over.
        """
        design, rows = self.design(), np.arange(len(self.shift))
        log_scales, change = np.zeros((2, len(rows)))
        for sweep in range(SWEEPS, -1, -1):
            own = Moments(prior.mean[rows], prior.covariance[rows])
            step = DAMPING * (sweep / SWEEPS) ** 2
            log_scales[rows], change[rows] = self.refine(own, design[rows], rows, step)
            if not len(rows := rows[change[rows] > SETTLED]):
                break
        return self.log_mean(prior, design) + log_scales - UNSETTLED * (change > SETTLED) * change

    def refine(
        self, prior: Moments, design: Floats, rows: Ints, step: float
    ) -> tuple[Floats, Floats]:
        """One sweep: the log of the constants that scale the sites, and how far off they were."""
        shift, precision = self.shift[rows], self.precision[rows]
        mean, covariance = self._joint(design, rows).times(_with_errors(prior, design))
        mean, variance = _times(design, mean), np.einsum("pas,pas->pa", design @ covariance, design)
        rest_variance = variance / np.maximum(1 - variance * precision, 1e-6)
        rest_mean = rest_variance * (mean / variance - shift)
        log_mass, new_mean, new_variance = self._tilted(rows, rest_mean, rest_variance)

        change = np.abs(new_mean - mean) / np.sqrt(variance) + np.abs(new_variance / variance - 1)
        steps = step * (change.sum(axis=1, keepdims=True) > SETTLED)
        self.precision[rows] += steps * (1 / new_variance - 1 / variance)
        self.shift[rows] += steps * (new_mean / new_variance - mean / variance)
        scales = (
            np.log(rest_variance / variance) + rest_mean**2 / rest_variance - mean**2 / variance
        )
        return (log_mass + scales / 2).sum(axis=1), change.sum(axis=1)

    def _tilted(self, rows: Ints, mean: Floats, variance: Floats) -> tuple[Floats, Floats, Floats]:
        """Log mass, mean and variance of a normal gap times its answer's likelihood.

        A surprising answer would widen the gap. It is only allowed to move it, which keeps every
        covariance positive.
        """
        ranked = self.batch.ranked[rows]
        strength = self.batch.strength[rows] * (1 - 2 * self.noise.lapse)
        total = variance + ~ranked * (PROBIT * self.noise.scale) ** 2
        mass = 1 + strength * erf(mean / np.sqrt(2 * total))
        slope = strength * np.exp(-(mean**2) / (2 * total)) * np.sqrt(2 / np.pi / total) / mass
        log_mass = np.log(mass)
        if ranked.any():  # with no lapse, and far out in the tail if the ranking is long
            z = mean[ranked] / np.sqrt(total[ranked])
            log_mass[ranked] = np.log(2) + log_ndtr(z)
            slope[ranked] = np.exp(-(z**2) / 2 - log_mass[ranked]) * np.sqrt(
                2 / np.pi / total[ranked]
            )
        bend = np.maximum(slope * (slope + mean / total), 0)
        return log_mass, mean + variance * slope, variance * (1 - variance * bend)


@dataclass
class GaussianFit:
    """One hypothesis: utilities are normal about a centre, which may itself be uncertain."""

    sites: Sites
    evidence: Floats
    spread: Floats  # the covariance about the centre
    start: "Start"
    unit: float = 1.0  # the utilities' standard deviation

    @classmethod
    def of(cls, batch: Batch, noise: Noise, prior: Moments, start: "Start") -> "GaussianFit":
        """Fit a prior whose centre is known."""
        sites = Sites(batch, noise)
        evidence = sites.settle(on_seen(batch, prior))
        return cls(sites, evidence[:, None], prior.covariance, start)

    def posterior(self, weights: Floats, quantiles: Floats) -> Posterior:
        """Draws from the prior, each moved toward a noisy copy of the sites (Matheron's rule)."""
        batch, (shift, precision) = self.sites.batch, self.sites.factor(self.sites.design())
        stiffness = np.eye(shift.shape[1]) + batch.among_seen(self.spread) @ precision
        gain = np.linalg.solve(stiffness, self.spread[batch.seen])  # (people, seen, items)
        mean = self.start.prior.mean
        mean = mean + _times(gain.mT, shift - _times(precision, mean[batch.seen]))
        offsets, jitter = self.start.draws
        pulls = root(precision) @ jitter[batch.seen] - precision @ offsets[batch.seen]
        draws = (mean[..., None] + offsets + gain.mT @ pulls).mT
        scale, lapse = self.sites.noise
        return Posterior(mean / self.unit, draws / self.unit, np.array([scale / self.unit, lapse]))


@dataclass
class Start:
    """The random numbers that everyone's draws start from, whatever their place in a batch."""

    prior: Moments
    seed: int

    @cached_property
    def draws(self) -> tuple[Floats, Floats]:
        """Offsets from the prior's mean, and standard normal numbers: both (items, DRAWS)."""
        white, jitter = np.random.default_rng(self.seed).normal(
            size=(2, len(self.prior.mean), DRAWS)
        )
        return root(self.prior.covariance) @ white, jitter


def on_seen(batch: Batch, moments: Moments) -> Moments:
    """A distribution over all items, cut down to those that each person saw."""
    return Moments(moments.mean[batch.seen], batch.among_seen(moments.covariance))


def root(matrix: Floats) -> Floats:
    """The symmetric square root, with negative eigenvalues taken as zero."""
    values, vectors = np.linalg.eigh(matrix)
    return np.asarray(vectors * np.sqrt(np.maximum(values, 0))[..., None, :] @ vectors.mT)


def _with_errors(prior: Moments, design: Floats) -> Moments:
    """Priors on the seen items, followed by those of the design's errors."""
    (people, seen), size = prior.mean.shape, design.shape[2]
    if size == seen:
        return prior
    mean, covariance = np.zeros((people, size)), np.tile(np.eye(size), (people, 1, 1))
    mean[:, :seen], covariance[:, :seen, :seen] = prior
    return Moments(mean, covariance)


def _times(matrix: Floats, vector: Floats) -> Floats:
    return np.asarray((matrix @ vector[..., None])[..., 0])
