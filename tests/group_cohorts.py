"""Simulated cohorts with known ideal points, for the group's tests and benchmarks."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from robopref.core.items import Items
from robopref.core.preferences import Preferences
from robopref.group.choice import Choice, Recipe
from robopref.group.graphs import personal_graphs
from robopref.group.space import place_items
from robopref.group.tables import analyse_group
from robopref.group.tastes.tables import Tastes
from robopref.group.validation import validate
from robopref.ranking.answers import Answers
from robopref.ranking.comparisons import Comparisons


@dataclass
class Cohort:
    """People who prefer the nearer item. All lengths are in the unit of `space`."""

    space: np.ndarray
    ideals: np.ndarray
    centres: np.ndarray
    team: np.ndarray
    who: np.ndarray
    answers: Comparisons

    @property
    def graphs(self):
        return personal_graphs(self.answers, self.who)

    @property
    def items(self):
        return [f"item{number:03}" for number in range(len(self.space))]

    def teams(self):
        """Each person's team, as it is found."""
        named, rng = np.ones(len(self.ideals), bool), np.random.default_rng(0)
        return Tastes.of(Answers.asked(self.answers, self.who), named, rng).people["team"]

    def table(self, feedback="answer"):
        """The answers as rows of the table of preferences."""
        items = np.array(self.items)
        rows = {"participant": [f"p{who:06}" for who in self.who], "p_a": self.answers.p}
        rows |= {"item_a": items[self.answers.first], "item_b": items[self.answers.second]}
        return pd.DataFrame(rows).assign(block="all", decoder="", feedback=feedback)

    def validate(self, space=None):
        """The held-out test of a given space, by default the true one."""
        points = self.space if space is None else space
        choice = Choice(len(points), {"features": points}, [2], Recipe("features", "principal", 2))
        return validate(self.graphs, choice, "features", np.random.default_rng(0))

    def analyse(self, table=None, features=None, trust=None, **settings):
        """Every group table. The features are the true positions unless others are given."""
        points = self.space if features is None else features
        known = pd.DataFrame(points, self.items).to_dict("index")
        group = {"space": None, "dimensions": 2, "team_size": None} | settings
        return analyse_group(
            Preferences(self.table() if table is None else table, {"all": self.items}),
            Items(features=known),
            trust or {},
            {"seed": 0, "group": group},
        )


def simulate(
    seed, people=20, items=5, q=2, *, asked=None, deviation=0.6, flipped=0, soft=False, teams=1
):
    """Each person answers `asked` different pairs, or all. Teams lie on the unit circle."""
    rng = np.random.default_rng(seed)
    space = place_items(rng.normal(size=(items, q)), q)
    angles = rng.uniform(0, 2 * np.pi) + 2 * np.pi * np.arange(teams) / teams
    centres = np.zeros((teams, max(2, q)))
    centres[:, :2] = np.c_[np.cos(angles), np.sin(angles)] * (teams > 1)
    centres, team = centres[:, : space.shape[1]], rng.permutation(people) % teams
    ideals = rng.normal(centres[team], deviation)

    pairs = np.transpose(np.triu_indices(items, 1))
    asked = asked or len(pairs)
    chosen = [rng.choice(len(pairs), asked, replace=False) for _ in range(people)]
    who, (first, second) = np.repeat(np.arange(people), asked), pairs[np.concatenate(chosen)].T
    gaps = [np.linalg.norm(ideals[who] - space[item], axis=1) for item in (first, second)]
    wins = (gaps[0] < gaps[1]) ^ (rng.random(len(who)) < flipped)
    p = 0.5 + (wins - 0.5) * (rng.uniform(0.1, 1, len(who)) if soft else 1)
    return Cohort(space, ideals, centres, team, who, Comparisons(items, first, second, p))
