"""Every explanation at every level of noise, weighed by the answers."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from robopref.core.arrays import Floats, Ints
from robopref.core.progress import progress
from robopref.ranking.bayes.answers import NOISES, Batch, batches, in_order
from robopref.ranking.bayes.explanations import Name, Normal, Prior, Sampled
from robopref.ranking.bayes.fit import DRAWS, Fit, Posterior
from robopref.ranking.bayes.gaussian import GaussianFit, Moments, Start
from robopref.ranking.bayes.sampled import Bank, SampledFit
from robopref.ranking.bayes.sharing import normalised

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
            hypotheses = [(explanation.name, level) for level in levels for explanation in sampled]
            self.add(hypotheses, [SampledFit(bank, batch) for batch in self.batches])
        for explanation in progress(normal, "kinds of explanation"):
            start = Start(prior := Moments(explanation.mean, explanation.covariance), seed)
            for level, noise in enumerate(NOISES):
                fits = [GaussianFit.of(batch, noise, prior, start) for batch in self.batches]
                self.add([(explanation.name, level)], fits)
        explanations: list[Sampled | Normal] = [*sampled, *normal]
        weights = {explanation.name: explanation.weight for explanation in explanations}
        base = np.array([weights[name] for name, _ in self.hypotheses])
        self.prior = np.broadcast_to(base / base.sum(), self.evidence.shape)
        self._first_prior = self.prior[0]

    def confine(self, people: Ints, kinds: Collection[str]) -> None:
        """Explain these people by their own answers in this block, and only in these ways."""
        own = self.hypotheses[: len(self._first_prior)]
        prior = self._first_prior * [name.kind in kinds for name, _ in own]
        self.prior = self.prior.copy()
        self.prior[people] = np.pad(prior / prior.sum(), (0, len(self.hypotheses) - len(own)))
        self.prior[people] += 1e-300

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

    def posteriors(self, people: Ints | None = None) -> Iterator[tuple[Batch, Posterior]]:
        """The utilities of each batch, or of those that hold some of `people`.

        A group of hypotheses gets its share of the draws.
        """
        weights, places = self.weights(), (np.arange(DRAWS) + 0.5) / DRAWS
        edges = np.cumsum([fits[0].evidence.shape[1] for fits in self.fits])[:-1]
        for batch, *fits in progress([*zip(self.batches, *self.fits, strict=True)], "batches"):
            if people is not None and not np.isin(batch.rows, people).any():
                continue
            shape = (len(batch.rows), DRAWS, self.block.prior.items)
            mean, below = np.zeros(shape[::2]), np.zeros((shape[0], 1))
            draws, noise = np.zeros(shape, np.float32), np.ones((*shape[:2], 2), np.float32)
            for fit, part in zip(fits, np.split(weights[batch.rows], edges, axis=1), strict=True):
                share = np.maximum(part.sum(axis=1, keepdims=True), 1e-300)
                if share.max() > 1e-12:
                    quantiles = (places - below) / share
                    posterior = fit.posterior(part / share, quantiles)
                    mean += share * posterior.mean
                    np.copyto(draws, posterior.draws, where=quantiles[..., None] >= 0)
                    np.copyto(noise, posterior.noise, where=quantiles[..., None] >= 0)
                below += share
            yield batch, Posterior(mean, draws, noise)

    def add(self, hypotheses: Sequence[Hypothesis], fits: Sequence[Fit]) -> None:
        """Take in a group of hypotheses, with its fit to each batch."""
        evidence = in_order(self.batches, [fit.evidence for fit in fits])
        self.evidence = np.hstack([self.evidence, evidence])
        self.hypotheses += hypotheses
        self.fits.append(list(fits))
