"""Whether a person's `p_best` and rank intervals hold when they gave rankings.

Tastes have heavy tails. In each ranking, Laplace noise is added to every item's utility, and its
size differs between people. None of this is the ranker's model.

./run python benchmarks/ranking_calibration.py [--studies 8]
"""

import argparse
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import rankdata

import robopref


@dataclass(frozen=True)
class Rankers:
    """People who rank some of the items. Their own tastes have a standard deviation of one."""

    people: int = 40
    items: int = 6
    shown: int = 6
    rankings: int = 1
    noise: float = 0.35  # the median scale
    consensus: float = 0.7  # the standard deviation of what all share
    features: bool = False  # whether two known features explain most of the tastes

    def draw(self, rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame, np.ndarray]:
        """The answers, the items' features, and the utilities (people, items)."""
        points = rng.normal(size=(self.items, 2))
        tastes = rng.standard_t(5, (self.people, self.items)) * np.sqrt(0.6)
        if self.features:
            tastes = 0.5 * tastes + 0.6 * rng.normal(size=(self.people, 2)) @ points.T
        utilities = tastes + self.consensus * rng.normal(size=self.items)
        noise, rows = self.noise * rng.lognormal(0, 0.5, self.people), []
        for who, trial in np.ndindex(self.people, self.rankings):
            shown = rng.permutation(self.items)[: self.shown]
            felt = utilities[who, shown] + noise[who] * rng.laplace(size=self.shown)
            rows += [(who, trial, item, rank) for rank, item in enumerate(shown[np.argsort(-felt)])]
        answers = pd.DataFrame(rows, columns=["participant", "trial", "item", "rank"])
        features = pd.DataFrame(points, columns=["x", "y"]).rename_axis("item").reset_index()
        return answers, features, utilities


DESIGNS = {
    "one ranking": Rankers(),
    "careful people": Rankers(noise=0.15),
    "noisy people": Rankers(noise=0.7),
    "close agreement": Rankers(consensus=2),
    "12 items": Rankers(items=12, shown=12),
    "5 of 10 items": Rankers(items=10, shown=5),
    "with features": Rankers(items=8, shown=8, features=True),
    "three rankings": Rankers(rankings=3),
    "three, noisy people": Rankers(rankings=3, noise=0.7),
}


def calibration(design: Rankers, studies: int, seed: int = 0) -> pd.Series:
    """The first choice's mean `p_best` and how often it is the best, and so for intervals."""
    found = []
    for rng in np.random.default_rng(seed).spawn(studies):
        answers, features, utilities = design.draw(rng)
        ranks = robopref.rank(answers, features if design.features else None).ranks
        ranks = ranks[ranks["ranker"] == "bayes"]
        cells = ranks["participant"].astype(int), ranks["item"].astype(int)
        true, first = rankdata(-utilities, axis=1)[cells], ranks["rank"] == 1
        found.append(
            {
                "p_best": ranks["p_best"][first].mean(),
                "is best": np.mean(true[first] == 1),
                "p_interval": ranks["p_interval"].mean(),
                "covers": np.mean((ranks["rank_low"] <= true) & (true <= ranks["rank_high"])),
            }
        )
    return pd.DataFrame(found).mean()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=8)
    studies = parser.parse_args().studies
    table = pd.DataFrame({name: calibration(design, studies) for name, design in DESIGNS.items()})
    print(table.T.round(2))
