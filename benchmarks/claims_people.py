"""Simulated people who follow none of robopref's models, and the studies that they take part in.

Tastes have heavy tails or fall into camps. An answer is a Thurstone comparison with Laplace noise,
whose size differs from person to person. Some people toss coins, and some always take one side.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.special import expit

from robopref.core.arrays import Floats
from robopref.core.preferences import ranking_weight
from robopref.ranking.answers import Answers
from robopref.ranking.comparisons import Comparisons
from robopref.ranking.live import LiveRanker


@dataclass(frozen=True)
class Study:
    """Who takes part, and how they are asked."""

    people: int = 20
    worth: tuple[float, ...] = (0, 0, 0, 0, 0)  # each item's mean utility
    tastes: float = 1.0  # the scale of people's own utilities about those
    noise: float = 0.5  # the median scale of an answer's noise
    careless: float = 0.0  # the share who toss coins
    clickers: float = 0.0  # the share who always take the first side
    contrary: int = 0  # the first so many people have `worth` reversed
    divisive: float = 0.0  # people love or hate the first item by this much
    repeats: int = 1
    asked: float = 1.0  # the share of the pairs that each person gets
    in_order: float = 0.5  # the share of pairs shown with the lower-numbered item first
    form: str = "choices"  # or soft, anonymous, rankings, adaptive

    def but(self, **changes: object) -> "Study":
        """The same study, with some changes."""
        return replace(self, **changes)

    def draw(self, rng: np.random.Generator) -> Answers:
        """One study's answers."""
        utilities, noise = self._people(rng, self.people)
        if self.form == "adaptive":
            return self._adaptive(rng, utilities, noise)
        pairs = np.column_stack(np.triu_indices(len(self.worth), 1))
        number = max(1, round(self.asked * len(pairs)))
        chosen = np.argsort(rng.random((self.people, len(pairs))))[:, :number]
        ends = pairs[np.tile(chosen, self.repeats).ravel()]
        who = np.repeat(np.arange(self.people), number * self.repeats)
        first, second = np.where(rng.random(len(who)) < self.in_order, ends.T, ends.T[::-1])
        if self.form == "rankings":
            act = np.arange(len(who)) // number
            felt = np.repeat(utilities, self.repeats, axis=0)
            felt = felt + rng.laplace(size=felt.shape) * np.repeat(noise, self.repeats)[:, None]
            said = Comparisons(
                len(self.worth), first, second, 1.0 * (felt[act, first] > felt[act, second])
            )
            return Answers.asked(said, who, False, ranking_weight(len(self.worth)), 1.0 * act)
        p = self._choices(rng, utilities[who, first] - utilities[who, second], noise[who])
        p[(rng.random(self.people) < self.clickers)[who]] = 1
        if self.form == "soft":  # a decoder whose skill differs between people
            skill = rng.uniform(0.4, 1.4, self.people)[who]
            p = expit(2 * skill * rng.normal(skill * (2 * p - 1)))
        if self.form == "anonymous":  # each person gives one answer
            utilities, noise = self._people(rng, len(who))
            who = np.arange(len(who))
            p = self._choices(rng, utilities[who, first] - utilities[who, second], noise)
        return Answers.asked(Comparisons(len(self.worth), first, second, p), who)

    def truth(self) -> Floats:
        """(items, items): the mean answer to each pair, from very many people."""
        form = {"adaptive": "choices"}.get(self.form, self.form)
        crowd = self.but(people=40_000, asked=1.0, repeats=1, in_order=0.5, form=form)
        answers = crowd.but(contrary=40_000 * self.contrary // self.people).draw(
            np.random.default_rng(0)
        )
        shares = np.full((len(self.worth),) * 2, 0.5)
        shares[answers.pairs] += np.bincount(answers.pair, answers.lead) / 40_000 / 2
        return shares

    def _people(self, rng: np.random.Generator, number: int) -> tuple[Floats, Floats]:
        worth = np.where(np.arange(number)[:, None] < self.contrary, -1, 1) * self.worth
        utilities = worth + self.tastes * rng.standard_t(5, worth.shape) * np.sqrt(0.6)
        utilities[:, 0] += self.divisive * rng.choice([-1, 1], number)
        noise = self.noise * rng.lognormal(0, 0.5, number)
        return utilities, np.where(rng.random(number) < self.careless, 1e6, noise)

    def _choices(self, rng: np.random.Generator, gaps: Floats, noise: Floats) -> Floats:
        return 1.0 * (gaps + noise * rng.laplace(size=np.shape(gaps)) > 0)

    def _adaptive(self, rng: np.random.Generator, utilities: Floats, noise: Floats) -> Answers:
        """Each person gets eight pairs from the live ranker. Its choices are remembered."""
        rows = []
        for who in range(self.people):
            told = ()
            for _ in range(8):
                a, b = _next_pair(len(self.worth), told)
                p = float(self._choices(rng, utilities[who, a] - utilities[who, b], noise[who]))
                told = tuple(sorted([*told, (a, b, p)]))
            rows += [(who, *answer) for answer in told]
        who, first, second, p = map(np.array, zip(*rows, strict=True))
        return Answers.asked(Comparisons(len(self.worth), first, second, p), who, adaptive=True)


@cache
def _next_pair(items: int, told: tuple) -> tuple[int, int]:
    ranker = LiveRanker(range(items))
    for answer in told:
        ranker.tell(*answer)
    return ranker.ask()
