"""Whether and how one block's people differ, as cells of the group's tables."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from robopref.core.arrays import Bools, Floats
from robopref.core.significance import LEVEL
from robopref.group.tastes import alike
from robopref.group.tastes.camps import camps
from robopref.group.tastes.consensus import Consensus
from robopref.group.tastes.differences import p_differ
from robopref.group.tastes.outliers import outliers
from robopref.ranking.answers import Answers
from robopref.ranking.side_bias import side_bias


@dataclass(frozen=True)
class Tastes:
    """Cells of population.tsv, and columns of people.tsv with a row for each named person."""

    population: dict[str, Any]
    people: pd.DataFrame

    @classmethod
    def of(cls, answers: Answers, named: Bools, rng: np.random.Generator) -> "Tastes":
        """Teams are numbered from the largest, and sought unless people are found not to differ."""
        found, agreement = alike.between_people(answers, len(named))
        found |= alike.within_person(answers)
        if not named.any():
            return cls(found, pd.DataFrame())
        bias = side_bias(answers)
        answers, consensus = bias.answers, Consensus.of(bias.answers)
        found["p_differ"] = p_differ(answers, consensus, not np.isnan(bias.p_value), rng)
        apart = outliers(answers, consensus, named)
        membership: Floats = np.ones((len(named), 1))
        if not found["p_differ"] >= LEVEL:
            answered = np.bincount(answers.person, minlength=len(named)) > 0
            membership = camps(
                answers, consensus, np.flatnonzero(named & answered & ~apart), len(named), rng
            )
        likeliest = membership[named].round(7).argmax(axis=1)
        team = np.argsort(np.argsort(-np.bincount(likeliest), kind="stable"))[likeliest] + 1
        people = {"agreement": agreement[named], "outlier": apart[named].astype(int), "team": team}
        people["team_probability"] = membership[named].max(axis=1)
        found |= {"people": len(team), "outliers": int(apart.sum()), "teams": int(team.max())}
        return cls(found, pd.DataFrame(people))
