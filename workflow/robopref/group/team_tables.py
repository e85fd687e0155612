"""The teams as table rows: who is in which, what each prefers, and whom to propose."""

from typing import Any

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats, Ints
from robopref.group import proposal, teams
from robopref.group.columns import spell_out
from robopref.group.people import People


class Teams:
    """The people's teams, numbered from the largest."""

    def __init__(self, people: People, rng: np.random.Generator) -> None:
        self.people = people
        self.mixture = teams.find_teams(people.personal, people.space, rng)
        self.standing = teams.assign(people.patterns, people.space, self.mixture)
        self.likeliest = self.standing.membership.round(7).argmax(axis=1)
        sizes = np.bincount(self.likeliest, people.counts)
        self.order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]

    def columns(self) -> dict[str, Any]:
        """Each person's team, and how sure that is."""
        number = pd.Index(self.order).get_indexer(self.likeliest) + 1
        sure, pattern_of = self.standing.membership.max(axis=1), self.people.pattern_of
        return {"team": number[pattern_of], "team_probability": sure[pattern_of]}

    def table(self) -> pd.DataFrame:
        """One row a team."""
        noise = {"deviation": self.mixture.deviation, "lapse": self.mixture.lapse}
        return pd.DataFrame(
            spell_out({"team": number, "x.": self.mixture.centres[team], **noise})
            | self._describe(self.people.counts * (self.likeliest == team))
            for number, team in enumerate(self.order, start=1)
        )

    def propose(self, size: int) -> tuple[pd.DataFrame, Floats]:
        """The most cohesive team of that size, and each person's share of a place in it: people
        who answered alike are interchangeable, and names must not choose among them.
        """
        counts, tastes = self.people.counts, self.standing.taste
        taken = proposal.most_cohesive(tastes, counts, size)
        row = self._describe(taken) | spell_out({"x.": taken @ self.standing.mean / size})
        row["likeness"] = proposal.likeness(tastes, taken)
        row["cohort_likeness"] = proposal.likeness(tastes, counts)
        return pd.DataFrame([row]), (taken / counts)[self.people.pattern_of]

    def _describe(self, taken: Ints) -> dict[str, Any]:
        """The size, favourite and mean trust of a team with so many people of each pattern."""
        people = self.people
        members = people.patterns.select(np.repeat(np.arange(len(taken)), taken))
        best, wins = proposal.favourites(members, len(people.items))
        trust = people.rows["trust"]
        places = (taken / people.counts)[people.pattern_of] * trust.notna()
        mean = (places * trust).sum() / (places.sum() or np.nan)
        item = " = ".join(people.items[best])
        return {"people": taken.sum(), "item": item, "wins": wins, "trust": mean}
