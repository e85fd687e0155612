"""One fitted reward, and what it says of any item."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from robopref.core.arrays import Floats, Ints
from robopref.reward.answers import Answers
from robopref.reward.basis import Basis
from robopref.reward.posterior import NOISE, Batch, Gradient, Moments, personal, sweep
from robopref.reward.prior import Prior

ROUNDS, LATER_ROUNDS = 15, 4
PORTION = 4000  # answers that are held at once. The first portion also teaches the prior
MOST_EFFECTS = 200  # of single items. Among more, what the features miss acts as noise
NEWCOMER = -1  # a person with no answers

Values = Mapping[str, Floats]  # each source's features (items, d)


@dataclass(frozen=True)
class Model:
    """The posterior of the shared weights θ, and all that a person's own weights follow from."""

    bases: list[Basis]
    values: dict[str, Floats]  # of the judged items
    blocks: Ints  # theirs, as places in `block_names`
    block_names: list[str]
    mean: Floats
    covariance: Floats
    root: Floats  # of Σ, the covariance between people
    item_variance: float  # of what the features leave unexplained
    pairs: Floats  # the mean of (φ_a - φ_b)(φ_a - φ_b)ᵀ over the answers
    answers: Answers
    sites: Floats  # (2, answers): their shifts and precisions

    def functions(self, values: Values) -> Floats:
        """φ (items, functions)."""
        return np.hstack([basis(values[basis.source]) for basis in self.bases])

    @cached_property
    def judged(self) -> Floats:
        """φ of the judged items."""
        return self.functions(self.values)

    def weights(self, person: int | None = None) -> Moments:
        """The weights on φ, in log-odds. Without a `person`, they are the population's.

        They are scaled so that expit of a difference in score is the chance of that preference,
        once our doubt about the weights, and how people differ, are averaged over.
        """
        size, shared = len(self.root), Moments(self.mean, self.covariance)
        if person is None:
            own = Moments(self.mean[:size], self.covariance[:size, :size])
            doubt: Floats = own.covariance + self.root @ self.root.T
        else:
            rows = slice(*np.searchsorted(self.answers.person, [person, person + 1]))
            gaps = self._shared(self.answers.first[rows]) - self._shared(self.answers.second[rows])
            own = personal(gaps, self.sites[:, rows], shared, self.root)
            doubt = own.covariance
        factor = NOISE / (NOISE + np.sum(doubt * self.pairs) + 2 * self.item_variance)
        return Moments(np.sqrt(factor) * own.mean, factor * own.covariance)

    def effects(self) -> Floats:
        """What the features miss about each judged item, if they are few enough to tell."""
        own = self.mean[len(self.root) :]
        return own if len(own) else np.zeros(len(self.blocks))

    def score(self, functions: Floats, weights: Moments) -> tuple[Floats, Floats]:
        """Each item's expected reward, and its standard deviation."""
        variance = np.einsum("if,if->i", functions @ weights.covariance, functions)
        return functions @ weights.mean, np.sqrt(variance + self.item_variance)

    def _shared(self, items: Ints) -> Floats:
        """ψ of some judged items."""
        effects = items[:, None] == np.arange(len(self.mean) - len(self.root))
        return np.hstack([self.judged[items], effects])


def fit(
    bases: Sequence[Basis],
    values: Values,
    blocks: Ints,
    block_names: list[str],
    answers: Answers,
    seed: int,
) -> Model:
    """Learn the prior from one portion of the people, then take in the other portions in turn."""
    functions = np.hstack([basis(values[basis.source]) for basis in bases])
    effects = len(blocks) * (len(blocks) <= MOST_EFFECTS)
    prior = Prior([basis.curved for basis in bases], effects)
    shared = np.hstack([functions, np.eye(len(blocks), effects)])
    sites, posterior = np.zeros((2, len(answers))), None
    for rows in (portions := answers.portions(PORTION, seed)):
        portion = answers[rows]
        batches = [Batch.of(portion, places, shared) for places in portion.batches()]
        posterior = _later(batches, prior, posterior) if posterior else _first(batches, prior)
        for batch in batches:
            real = batch.rows >= 0
            sites[:, rows[batch.rows[real]]] = batch.shift[real], batch.precision[real]
    assert posterior
    gaps = functions[answers.first[portions[0]]] - functions[answers.second[portions[0]]]
    return Model(
        bases=list(bases),
        values=dict(values),
        blocks=blocks,
        block_names=block_names,
        mean=posterior.mean,
        covariance=posterior.covariance,
        root=prior.root(),
        item_variance=prior.item_variance,
        pairs=gaps.T @ gaps / len(gaps),
        answers=answers,
        sites=sites,
    )


def _first(batches: Sequence[Batch], prior: Prior) -> Moments:
    people, zero = sum(len(batch.rows) for batch in batches), np.zeros(len(prior.shared()))
    for round_ in range(ROUNDS):
        posterior, givens = sweep(batches, zero, np.diag(1 / prior.shared()), prior.root())
        if 2 <= round_ < ROUNDS - 2:  # the sites need time to follow
            terms = np.sum([given.gradient() for given in givens], axis=0)
            prior.learn(posterior, Gradient(*terms), people)
        for given in givens if round_ < ROUNDS - 1 else ():
            given.refine()
    return posterior


def _later(batches: Sequence[Batch], prior: Prior, before: Moments) -> Moments:
    precision, root = np.linalg.inv(before.covariance), prior.root()
    for round_ in range(LATER_ROUNDS):
        posterior, givens = sweep(batches, precision @ before.mean, precision, root)
        for given in givens if round_ < LATER_ROUNDS - 1 else ():
            given.refine()
    return posterior
