"""The posterior under a normal prior, by expectation propagation (Minka 2001).

Each answer's likelihood is replaced by a normal "site" on its gap, u_winner - u_loser, chosen so
that the gap keeps its posterior mean and variance. Only the items that a person saw take part,
so the cost does not grow with the block.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import erf

from robopref.arrays import Floats
from robopref.ranking.bayes.answers import Batch, Noise
from robopref.ranking.bayes.fit import DRAWS, Posterior

PROBIT = 1.7  # expit(x) is within 0.01 of Φ(x / 1.7)
SWEEPS, DAMPING, SETTLED = 40, 0.7, 0.02


class Moments(NamedTuple):
    """A normal distribution, or a stack of them."""

    mean: Floats
    covariance: Floats


class Factor(NamedTuple):
    """The function exp(shiftᵀu - uᵀ precision u / 2), or a stack of them."""

    shift: Floats
    precision: Floats

    def blurred(self, prior: Moments) -> "Factor":
        """The factor that this one makes on a displacement of the prior's mean."""
        pull = self.shift - _times(self.precision, prior.mean)
        stiffness = np.eye(pull.shape[-1]) + self.precision @ prior.covariance
        precision = np.broadcast_to(self.precision, stiffness.shape)
        solved = np.linalg.solve(stiffness, np.concatenate([pull[..., None], precision], axis=-1))
        return Factor(solved[..., 0], solved[..., 1:])

    def times(self, prior: Moments) -> Moments:
        """The posterior."""
        (pull, bend), (mean, covariance) = self.blurred(prior), prior
        return Moments(mean + _times(covariance, pull), covariance - covariance @ bend @ covariance)

    def log_mean(self, prior: Moments) -> Floats:
        """The log of the factor's expectation under the prior."""
        stiffness = np.eye(self.shift.shape[-1]) + self.precision @ prior.covariance
        pull = self.shift - _times(self.precision, prior.mean)
        quadratic = self.shift * prior.mean + pull * self.times(prior).mean
        return np.asarray((quadratic.sum(axis=-1) - np.linalg.slogdet(stiffness)[1]) / 2)


class Sites:
    """The normal stand-ins for a batch's answers."""

    def __init__(self, batch: Batch, noise: Noise) -> None:
        self.batch, self.noise = batch, noise
        self.shift, self.precision = np.zeros((2, *batch.strength.shape))

    def factor(self, design: Floats) -> Factor:
        """The product of each person's sites, on the items that they saw."""
        weighted = design.mT * self.precision[:, None]
        return Factor(_times(design.mT, self.shift), weighted @ design)

    def settle(self, prior: Moments, sweeps: int = SWEEPS) -> Floats:
        """Refine the sites under priors on the seen items, and return each person's log evidence.

        A person's sites stop when they have settled, whoever else is in the batch.
        """
        design = self.batch.design()
        active = np.ones((len(design), 1), bool)
        for sweep in range(sweeps + 1):
            factor = self.factor(design)
            mean, covariance = factor.times(prior)
            mean, variance = (
                _times(design, mean),
                np.einsum("pas,pas->pa", design @ covariance, design),
            )
            rest_variance = variance / np.maximum(1 - variance * self.precision, 1e-6)
            rest_mean = rest_variance * (mean / variance - self.shift)
            mass, matched_mean, matched_variance = self._tilted(rest_mean, rest_variance)
            change = np.abs(matched_mean - mean) / np.sqrt(variance) + np.abs(
                matched_variance / variance - 1
            )
            active &= change.max(axis=1, keepdims=True) > SETTLED
            if sweep == sweeps or not active.any():
                break
            step = active * DAMPING / (1 + sweep / 10)
            self.precision += step * (1 / matched_variance - 1 / rest_variance - self.precision)
            self.shift += step * (
                matched_mean / matched_variance - rest_mean / rest_variance - self.shift
            )
        scales = (
            np.log(rest_variance / variance) + rest_mean**2 / rest_variance - mean**2 / variance
        )
        return np.asarray(factor.log_mean(prior) + (np.log(mass) + scales / 2).sum(axis=1))

    def _tilted(self, mean: Floats, variance: Floats) -> tuple[Floats, Floats, Floats]:
        """Mass, mean and variance of a normal gap times its answer's likelihood.

        A surprising answer would widen the gap. It is only allowed to move it, which keeps every
        covariance positive.
        """
        strength = self.batch.strength * (1 - 2 * self.noise.lapse)
        total = variance + (PROBIT * self.noise.scale) ** 2
        mass = 1 + strength * erf(mean / np.sqrt(2 * total))
        slope = strength * np.exp(-(mean**2) / (2 * total)) * np.sqrt(2 / np.pi / total) / mass
        bend = np.maximum(slope * (slope + mean / total), 0)
        return mass, mean + variance * slope, variance * (1 - variance * bend)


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
        batch, design = self.sites.batch, self.sites.batch.design()
        shift, precision = self.sites.factor(design)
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
    """The random numbers that everyone's draws start from, so that none depends on who came first."""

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


def _times(matrix: Floats, vector: Floats) -> Floats:
    return np.asarray((matrix @ vector[..., None])[..., 0])
