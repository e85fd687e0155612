"""The weights' posterior, by expectation propagation (Minka 2001).

Person p's answer about items a and b depends on the gap g = (ψ_a - ψ_b)ᵀθ + (φ_a - φ_b)ᵀv_p. The
shared weights θ begin with those of the functions φ, and v_p ~ N(0, Σ) is how p departs from them.
Each answer's likelihood is replaced by a normal site on its gap, exp(shift g - precision g²/2).
Every v_p is integrated out by itself, so the time grows in step with the number of people.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import erf

from robopref.core.arrays import Floats, Ints
from robopref.reward.answers import Answers

NOISE = 1.7**2  # the variance with which Φ is within 0.01 of expit: gaps are log-odds
LAPSE = 0.02  # the share of answers that are wrong however large the gap
DAMPING = 0.8


class Moments(NamedTuple):
    """A normal distribution."""

    mean: Floats
    covariance: Floats


class Gradient(NamedTuple):
    """The log evidence rises by tr((observed - expected) dΣ) / 2 with a prior covariance Σ."""

    observed: Floats
    expected: Floats


@dataclass
class Batch:
    """Several people's answers, padded with answers that say nothing, and their sites."""

    rows: Ints  # (people, answers)
    gaps: Floats  # (people, answers, shared weights): ψ_a - ψ_b
    lean: Floats
    weight: Floats
    shift: Floats
    precision: Floats

    @classmethod
    def of(cls, answers: Answers, rows: Ints, functions: Floats) -> "Batch":
        """`functions` (items, shared weights) is ψ."""
        real = rows >= 0
        gaps = (functions[answers.first[rows]] - functions[answers.second[rows]]) * real[..., None]
        sites = np.zeros((2, *rows.shape))
        return cls(rows, gaps, answers.lean[rows], answers.weight[rows] * real, *sites)


class Given:
    """A batch's gaps given θ: normal, with the mean `slope` θ + `rest` and the covariance G Gᵀ."""

    def __init__(self, batch: Batch, root: Floats) -> None:
        """`root` is a square root of Σ."""
        self.batch, self.own = batch, batch.gaps[..., : len(root)]
        spread: Floats = (_flat(self.own) @ root).reshape(self.own.shape)
        if (answers := spread.shape[1]) < len(root):  # fewer columns then say the same
            spread = np.linalg.cholesky(spread @ spread.mT + 1e-9 * np.eye(answers))
        stiffness = np.eye(spread.shape[2]) + spread.mT @ (batch.precision[..., None] * spread)
        self.g = spread @ np.linalg.inv(np.linalg.cholesky(stiffness)).mT
        self.weighted = batch.precision[..., None] * self.g
        self.slope = batch.gaps - self.g @ (self.weighted.mT @ batch.gaps)
        self.rest = (self.g @ (self.g.mT @ batch.shift[..., None]))[..., 0]

    def message(self) -> tuple[Floats, Floats]:
        """What these people say about θ, as a shift and a precision."""
        batch = self.batch
        precision = _flat(batch.gaps).T @ _flat(batch.precision[..., None] * self.slope)
        return batch.shift.ravel() @ _flat(self.slope), precision

    def observe(self, mean: Floats, root: Floats) -> None:
        """Take in θ's posterior: its mean, and a square root of its covariance."""
        self.doubt = (_flat(self.slope) @ root).reshape(self.slope.shape)
        self.mean = self.slope @ mean + self.rest
        self.variance = _squares(self.doubt) + _squares(self.g) + 1e-12

    def gradient(self) -> Gradient:
        """For Σ."""
        precision = self.batch.precision[..., None]
        pulls = (self.batch.shift - self.batch.precision * self.mean)[:, None] @ self.own
        known = precision * np.concatenate([self.g, self.doubt], axis=2)
        if self.own.shape[1] < self.own.shape[2]:
            expected = _flat(self.own).T @ _flat(precision * self.own - known @ known.mT @ self.own)
        else:
            told = _flat(known.mT @ self.own)
            expected = _flat(self.own).T @ _flat(precision * self.own) - told.T @ told
        return Gradient(_flat(pulls).T @ _flat(pulls), expected)

    def refine(self) -> None:
        """Move each site toward the one that gives its gap the exact mean and variance.

        A surprising answer would widen its gap. It may only move it, so precisions stay positive.
        """
        batch, lean = self.batch, self.batch.lean * (1 - 2 * LAPSE)
        variance = self.variance / np.maximum(1 - self.variance * batch.precision, 1e-6)
        mean = variance * (self.mean / self.variance - batch.shift)
        total = variance + NOISE
        mass = 1 + lean * erf(mean / np.sqrt(2 * total))
        slope = lean * np.exp(-(mean**2) / (2 * total)) * np.sqrt(2 / np.pi / total) / mass
        bend = np.maximum(slope * (slope + mean / total), 0)
        precision = bend / (1 - variance * bend)
        shift = slope + precision * (mean + variance * slope)
        batch.precision += DAMPING * (batch.weight * precision - batch.precision)
        batch.shift += DAMPING * (batch.weight * shift - batch.shift)


def sweep(
    batches: Sequence[Batch], shift: Floats, precision: Floats, root: Floats
) -> tuple[Moments, list[Given]]:
    """θ's posterior from the sites and a prior (`shift`, `precision`), and the people's gaps."""
    givens = [Given(batch, root) for batch in batches]
    for told, sureness in (given.message() for given in givens):
        shift, precision = shift + told, precision + sureness
    doubt = np.linalg.inv(np.linalg.cholesky(precision)).T
    posterior = Moments(doubt @ (doubt.T @ shift), doubt @ doubt.T)
    for given in givens:
        given.observe(posterior.mean, doubt)
    return posterior, givens


def personal(gaps: Floats, sites: Floats, shared: Moments, root: Floats) -> Moments:
    """One person's weights on φ, from their answers' gaps (answers, shared weights) and sites."""
    (shift, precision), spread = sites, gaps[:, : len(root)] @ root
    stiffness = np.eye(len(root)) + spread.T @ (precision[:, None] * spread)
    own = root @ np.linalg.inv(stiffness)
    slope = np.eye(len(root), gaps.shape[1]) - own @ (spread.T @ (precision[:, None] * gaps))
    mean = slope @ shared.mean + own @ (spread.T @ shift)
    return Moments(mean, slope @ shared.covariance @ slope.T + own @ root.T)


def _flat(stack: Floats) -> Floats:
    return stack.reshape(-1, stack.shape[-1])


def _squares(stack: Floats) -> Floats:
    return np.asarray(np.einsum("pak,pak->pa", stack, stack))
