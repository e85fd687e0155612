"""The teams as table rows: what each prefers, where it stands, and whom to propose."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats
from robopref.group import proposal
from robopref.group.columns import spell_out
from robopref.group.graphs import Graphs, distinct


@dataclass(frozen=True)
class Teams:
    """The named people's graphs, and their rows of people.tsv."""

    personal: Graphs
    people: pd.DataFrame
    items: Any
    bound: float  # of the space, which a far centre is held within

    def table(self) -> pd.DataFrame:
        """One row a team."""
        rows = []
        for number in np.unique(self.people["team"]):
            members = (self.people["team"] == number).to_numpy()
            row = {"team": number} | self._describe(
                self.personal.select(np.flatnonzero(members)), members
            )
            if (centres := self._centres()[members]).size:
                centre = np.median(centres, axis=0)
                row |= spell_out(
                    {"x.": centre, "deviation": np.sqrt(np.mean((centres - centre) ** 2))}
                )
            rows.append(row)
        return pd.DataFrame(rows)

    def propose(self, size: int) -> tuple[pd.DataFrame, Floats]:
        """The most cohesive team of that size, and each person's share of a place in it: people
        who answered alike are interchangeable, and names must not choose among them.
        """
        patterns, pattern_of = distinct(self.personal)
        counts, tastes = np.bincount(pattern_of), proposal.tastes(patterns, len(self.items))
        taken = proposal.most_cohesive(tastes, counts, size)
        places = (taken / counts)[pattern_of]
        row = self._describe(patterns.select(np.repeat(np.arange(len(taken)), taken)), places)
        row |= spell_out({"x.": places @ self._centres() / size})
        row["likeness"] = proposal.likeness(tastes, taken)
        row["cohort_likeness"] = proposal.likeness(tastes, counts)
        return pd.DataFrame([row]), places

    def _centres(self) -> Floats:
        centres = self.people.filter(regex=r"^x\d+$").to_numpy(float)
        return np.asarray(np.clip(centres, -self.bound, self.bound))

    def _describe(self, members: Graphs, places: Any) -> dict[str, Any]:
        """The size, favourite and mean trust of a team in which each person has such a place."""
        best, wins = proposal.favourites(members, len(self.items))
        trust = self.people["trust"]
        mean = (places * trust).sum() / ((places * trust.notna()).sum() or np.nan)
        item = " = ".join(self.items[best])
        return {"people": members.number, "item": item, "wins": wins, "trust": mean}
