"""Every explanation at every level of noise, weighed by the answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from robopref.arrays import Floats, Ints
from robopref.ranking.bayes.answers import NOISES, Batch, batches, in_order
from robopref.ranking.bayes.crowd import fit_crowd
from robopref.ranking.bayes.explanations import Name, Prior
from robopref.ranking.bayes.fit import DRAWS, Fit, Posterior
from robopref.ranking.bayes.gaussian import GaussianFit, Moments, Start
from robopref.ranking.bayes.sampled import Bank, SampledFit, fit_consensus
from robopref.ranking.bayes.sharing import (
    SHARES,
    following,
    log_bayes_factor,
    log_sum,
    normalised,
    support,
    tilted,
)

Hypothesis = tuple[Name, int]  # an explanation, and a place in NOISES


@dataclass(frozen=True)
class Block:
    """One block's prior, and the encoded answers of the people with these numbers."""

    prior: Prior
    people: Ints
    answers: Sequence[Floats]


class Model:
    """One block, fitted. Rows are its people, and columns its hypotheses."""

    def __init__(self, block: Block, seed: int) -> None:
        self.block, self.seed = block, seed
        self.batches = list(batches(block.answers, block.prior.items))
        self.fits: list[list[Fit]] = []  # for each group of hypotheses, a fit for each batch
        self.hypotheses: list[Hypothesis] = []
        self.evidence = np.zeros((len(block.people), 0))
        sampled, normal, levels = block.prior.sampled, block.prior.normal, range(len(NOISES))

        self.bank = Bank(sampled) if sampled else None
        if bank := self.bank:
            hypotheses = [(one.name, level) for level in levels for one in sampled]
            self._add(hypotheses, [SampledFit(bank, batch) for batch in self.batches])
        for one in normal:
            start = Start(prior := Moments(one.mean, one.covariance), seed)
            for level, noise in enumerate(NOISES):
                fits = [GaussianFit.of(batch, noise, prior, start) for batch in self.batches]
                self._add([(one.name, level)], fits)
        weights = {one.name: one.weight for one in sampled} | {
            one.name: one.weight for one in normal
        }
        base = np.array([weights[name] for name, _ in self.hypotheses])
        self.prior = np.broadcast_to(base / base.sum(), self.evidence.shape)

    def borrow(self, copies: Floats, habits: Floats) -> None:
        """Let the others set each person's prior, as far as the block's answers support that.

        People may be independent, share a hypothesis, form a crowd, or share a particle. These
        four accounts are weighed by how well they predict everyone else's answers together.
        What they may share is expected to be like their `habits` in other blocks.
        """
        base, alone = self.prior[0], log_sum(self.evidence + np.log(self.prior))
        ratio = self.ratio()
        log_joint = np.log(base) + np.tensordot(copies, np.log(support(ratio)), 1)
        priors = [self.prior, tilted(base, following(log_joint, ratio))]
        factors = [0, log_bayes_factor(log_joint)]

        normal = self.block.prior.normal
        ways = {"roughly": fit_crowd(self.batches, copies, alone, normal, self.seed)}
        if bank := self.bank:
            usual = (copies @ habits)[: len(bank.sizes)]
            ways[""] = fit_consensus(bank, self.batches, copies, alone, usual)
        priors = [np.pad(prior, ((0, 0), (0, len(ways)))) for prior in priors]
        for detail, way in ways.items():
            self._add([(Name("others", detail=detail), 0)], way.fits)
            priors.append(priors[0] * (1 - way.share[:, None]))
            priors[-1][:, len(self.hypotheses) - 1] = way.share
            factors.append(way.log_bayes_factor)

        likelihood = normalised(self.evidence)
        own_say = np.log([(prior * likelihood).sum(axis=1) for prior in priors]).T
        self.prior = np.einsum("pa,aph->ph", normalised(factors - own_say), priors) + 1e-12

    def ratio(self) -> Floats:
        """Each hypothesis's likelihood, relative to its mean under the person's prior."""
        return np.asarray(self.weights() / self.prior)

    def weights(self) -> Floats:
        """Each person's posterior probability of each hypothesis."""
        return normalised(self.evidence + np.log(self.prior))

    def own_weights(self) -> Floats:
        """The same, among the hypotheses that borrow nothing, which come first."""
        own = sum(name.kind != "others" for name, _ in self.hypotheses)
        return normalised(self.evidence[:, :own] + np.log(self.prior[:, :own]))

    def posteriors(self) -> Iterator[tuple[Batch, Posterior]]:
        """Each batch's utilities. A group of hypotheses gets its share of the draws."""
        weights, places = self.weights(), (np.arange(DRAWS) + 0.5) / DRAWS
        edges = np.cumsum([fits[0].evidence.shape[1] for fits in self.fits])[:-1]
        for batch, *fits in zip(self.batches, *self.fits, strict=True):
            shape = (len(batch.rows), DRAWS, self.block.prior.items)
            mean, below = np.zeros(shape[::2]), np.zeros((shape[0], 1))
            draws, noise = np.zeros(shape, np.float32), np.ones((*shape[:2], 2), np.float32)
            for fit, part in zip(fits, np.split(weights[batch.rows], edges, axis=1), strict=True):
                share = np.maximum(part.sum(axis=1, keepdims=True), 1e-300)
                if share.max() > 1e-12:
                    quantiles = (places - below) / share
                    one = fit.posterior(part / share, quantiles)
                    mean += share * one.mean
                    np.copyto(draws, one.draws, where=quantiles[..., None] >= 0)
                    np.copyto(noise, one.noise, where=quantiles[..., None] >= 0)
                below += share
            yield batch, Posterior(mean, draws, noise)

    def _add(self, hypotheses: Sequence[Hypothesis], fits: Sequence[Fit]) -> None:
        evidence = in_order(self.batches, [fit.evidence for fit in fits])
        self.evidence = np.hstack([self.evidence, evidence])
        self.hypotheses += hypotheses
        self.fits.append(list(fits))


def fit_blocks(blocks: Sequence[Block], copies: Floats, borrow: bool, seed: int) -> list[Model]:
    """Fit the blocks of one kind of feedback. Person k stands for `copies[k]` who answered alike."""
    models = [Model(block, seed) for block in blocks]
    if borrow:
        for model, habits in zip(models, _habits(models, len(copies)), strict=True):
            if copies[model.block.people].sum() > 1:
                model.borrow(copies[model.block.people], habits)
    for model, habits in zip(models, _habits(models, len(copies)), strict=True):
        model.prior = habits
    return models


def _habits(models: Sequence[Model], people: int) -> list[Floats]:
    """Each block's prior, tilted toward the hypotheses that explain the person's other blocks."""
    if len(models) == 1:
        return [models[0].prior]
    known = dict.fromkeys(one for model in models for one in model.hypotheses)
    column = {one: place for place, one in enumerate(known)}
    columns = [[column[one] for one in model.hypotheses] for model in models]
    cells = [
        np.ix_(m.block.people, range(len(SHARES)), c) for m, c in zip(models, columns, strict=True)
    ]
    total = np.zeros((people, len(SHARES), len(column)))
    for model, own in zip(models, cells, strict=True):
        total[own] += np.log(support(model.ratio()))
    return [
        tilted(model.prior, following(np.log(model.prior)[:, None] + total[own], model.ratio()))
        for model, own in zip(models, cells, strict=True)
    ]
