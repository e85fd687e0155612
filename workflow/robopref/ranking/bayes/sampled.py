"""The posterior over a list of possible utilities: each is weighted by its likelihood."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from robopref.core.arrays import Floats, Ints
from robopref.ranking.bayes.answers import NOISES, Batch, lean
from robopref.ranking.bayes.explanations import Sampled
from robopref.ranking.bayes.fit import Posterior
from robopref.ranking.bayes.sharing import following, support

TINY = 1e-30


class Bank:
    """The samples of all sampled explanations. A particle is one of them at one level of noise."""

    def __init__(self, explanations: Sequence[Sampled]) -> None:
        self.utilities = np.concatenate(
            [explanation.utilities for explanation in explanations], dtype=np.float32
        )
        self.by_item = self.utilities.T.copy()
        self.sizes = np.tile(
            [len(explanation.utilities) for explanation in explanations], len(NOISES)
        )

    def log_likelihood(self, batch: Batch) -> Floats:
        """(people, particles), relative to answering by chance."""
        scale, lapse = np.array(NOISES, np.float32).T[..., None]
        total = np.zeros((len(batch.rows), len(NOISES), len(self.utilities)), np.float32)
        separate = batch.strength * ~batch.ranked
        asked = (part.T[separate.any(axis=0)] for part in (batch.winners, batch.losers, separate))
        for winners, losers, strength in zip(*asked, strict=True):
            codes = winners * len(self.by_item) + losers + strength / 2
            _, distinct, copies = np.unique(codes, return_index=True, return_inverse=True)
            gaps = self.by_item[winners[distinct]] - self.by_item[losers[distinct]]
            terms = lean(gaps[:, None], scale, lapse)
            terms *= strength[distinct, None, None].astype(np.float32)
            terms += 1
            total += np.log(terms, out=terms)[copies]
        for own, orders, pairs in zip(total, batch.orders, batch.ranked.sum(axis=1), strict=True):
            if orders:  # chance is a half for each pair of neighbours, as it is for the sites
                own += sum(order.log_chance(self._worth) for order in orders) + pairs * np.log(2)
        return total.reshape(len(total), -1)

    @cached_property
    def _worth(self) -> Floats:
        scales = np.array([[noise.scale] for noise in NOISES])
        return np.asarray(np.exp(np.clip(self.by_item[:, None] / scales, -300, 300)))

    def spread(self, weights: Floats) -> Floats:
        """Weights of hypotheses, shared out among their particles."""
        return np.repeat(weights / self.sizes, self.sizes, axis=-1)

    def posterior(self, weights: Floats, quantiles: Floats) -> Posterior:
        """The particles with weights (people, particles), and those at the quantiles."""
        samples = len(self.utilities)
        mean = weights.reshape(len(weights), -1, samples).sum(axis=1) @ self.utilities
        chosen: Ints = np.array(
            [
                np.searchsorted(c, q)
                for c, q in zip(weights.cumsum(axis=1)[:, :-1], quantiles, strict=True)
            ]
        )
        return Posterior(
            mean, self.utilities[chosen % samples], np.array(NOISES)[chosen // samples]
        )


@dataclass
class SampledFit:
    """One hypothesis for each level of noise and each sampled explanation, in that order."""

    bank: Bank
    batch: Batch

    @cached_property
    def evidence(self) -> Floats:
        """The mean likelihood of each hypothesis's particles."""
        likelihood, sizes = self.bank.log_likelihood(self.batch), self.bank.sizes
        starts = sizes.cumsum() - sizes
        peaks = np.maximum.reduceat(likelihood, starts, axis=1)
        relative = np.exp(likelihood - np.repeat(peaks, sizes, axis=1))
        return np.asarray(peaks + np.log(np.add.reduceat(relative, starts, axis=1) / sizes))

    def posterior(self, weights: Floats, quantiles: Floats) -> Posterior:
        """Likelihoods are worked out again, since everyone's would not fit in memory."""
        relative = self.bank.log_likelihood(self.batch)
        relative -= np.repeat(self.evidence.astype(np.float32), self.bank.sizes, axis=1)
        return self.bank.posterior(
            self.bank.spread(weights).astype(np.float32) * np.exp(relative), quantiles
        )


class ConsensusFit:
    """One hypothesis: the person has the very particle that some share of the others have."""

    def __init__(self, bank: Bank, batch: Batch, log_joint: Floats, alone: Floats) -> None:
        self.bank, self.batch, self.log_joint, self.alone = bank, batch, log_joint, alone
        ratio = _ratio(bank, batch, alone)
        followed = following(log_joint, ratio)
        self.share = followed.sum(axis=1)
        predicted = np.maximum((followed * ratio).sum(axis=1), TINY) / self.share
        self.evidence = (alone[batch.rows] + np.log(predicted))[:, None]

    def posterior(self, weights: Floats, quantiles: Floats) -> Posterior:
        """The shared particle, given that this person shares it."""
        ratio = _ratio(self.bank, self.batch, self.alone)
        joint = following(self.log_joint, ratio) * ratio + TINY
        return self.bank.posterior(joint / joint.sum(axis=1, keepdims=True), quantiles)


def consensus(
    bank: Bank, batches: Sequence[Batch], copies: Floats, alone: Floats, prior: Floats
) -> Floats:
    """(shares, particles): the log of the prior times everyone's support for a shared particle.

    `alone` is each person's log evidence without the others, and `prior` that of the hypotheses.
    """
    log_joint = np.log(bank.spread(prior / prior.sum()))
    for batch in batches:
        said = np.log(support(_ratio(bank, batch, alone)))
        log_joint = log_joint + np.tensordot(copies[batch.rows].astype(np.float32), said, 1)
    return np.asarray(log_joint)


def _ratio(bank: Bank, batch: Batch, alone: Floats) -> Floats:
    return np.asarray(
        np.exp(bank.log_likelihood(batch) - alone[batch.rows, None].astype(np.float32))
    )
