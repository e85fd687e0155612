"""What people answer on average, and a sample of them that ignores their names."""

from typing import NamedTuple

import numpy as np

from robopref.core.arrays import Floats, Ints
from robopref.ranking.answers import Answers
from robopref.ranking.bradley_terry import BradleyTerry

MODEL_WORTH = 2  # answers to a pair


class Consensus(NamedTuple):
    """For each answer, the mean lead of its pair: among everyone, and among the other people."""

    everyone: Floats
    others: Floats

    @classmethod
    def of(cls, answers: Answers) -> "Consensus":
        """The Bradley-Terry model fills in for pairs that few were asked."""
        scores = BradleyTerry(answers.comparisons(), answers.weight).scores
        modelled = np.tanh((scores[answers.low] - scores[answers.high]) / 2)
        pair, vote = answers.pair, answers.votes.of_answer
        total = np.bincount(pair, answers.lead)[pair] + MODEL_WORTH * modelled
        number = np.bincount(pair)[pair] + MODEL_WORTH
        own_total, own_number = np.bincount(vote, answers.lead)[vote], np.bincount(vote)[vote]
        return cls(
            (total / number).round(9), ((total - own_total) / (number - own_number)).round(9)
        )


def sample(answers: Answers, people: Ints, most: int, rng: np.random.Generator) -> Ints:
    """Some of `people`, in an order that depends only on what they answered."""
    marks = np.bincount(answers.person, np.sin(1 + answers.pair + 0.3 * answers.lead)).round(8)
    return rng.permutation(people[np.argsort(marks[people], kind="stable")])[:most]
