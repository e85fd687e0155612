"""Regret and calibration for simulated people who judge paths in different ways."""

import argparse

import numpy as np
import pandas as pd

from ranking_common import COSTS, ratio, simulated_study
from robopref.ranking.tables import rank_people

RANKING = ["participant", "block"]
RANKINGS = 1200


def judged(kind: str, people: int, blocks: int, rng: np.random.Generator) -> pd.DataFrame:
    """One study's ranks, with borrowing off and on, beside each item's true rank and regret."""
    study, costs = simulated_study(kind, people, blocks, rng)
    truth = pd.DataFrame(
        {
            "true_rank": costs.groupby(RANKING).rank(),
            "regret": costs - costs.groupby(RANKING).transform("min"),
        }
    )
    alone, borrowing = (rank_people(*study, borrow=borrow)["ranks"] for borrow in (False, True))
    borrowing = borrowing[borrowing["ranker"] == "bayes"].assign(ranker="borrowing")
    return pd.concat([alone, borrowing]).join(truth, on=truth.index.names)


def report(ranks: pd.DataFrame) -> None:
    """Print the regrets against the paper's best, and what was claimed beside what came true."""
    tops = ranks[ranks["rank"] == 1].groupby(["study", *RANKING, "ranker"])["regret"].mean()
    regrets = tops.groupby(["study", "ranker"]).mean().unstack()
    best = regrets.drop(columns=["bayes", "borrowing"]).mean().idxmin()
    for name in ("bayes", "borrowing"):
        own = ranks[ranks["ranker"] == name]
        first = own[own["rank"] == 1]
        covered = own["true_rank"].between(own["rank_low"], own["rank_high"])
        bins = (own["p_best"] - (own["true_rank"] == 1)).groupby(own["p_best"] // 0.1)
        print(
            f"  {name:10} {ratio(regrets[name], regrets[best])} of {best};"
            f" p_best of the top item {first['p_best'].mean():.2f},"
            f" true {(first['true_rank'] == 1).mean():.2f},"
            f" calibration error {bins.sum().abs().sum() / len(own):.3f};"
            f" interval {own['p_interval'].mean():.3f}, true {covered.mean():.3f}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=10)
    parser.add_argument("--blocks", type=int, nargs="+", default=[1, 8])
    parser.add_argument("--rankings", type=int, default=RANKINGS, help="for each line")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    rng = np.random.default_rng(given.seed)
    for kind in COSTS:
        for blocks in given.blocks:
            print(f"{kind}, {blocks} block(s) a person")
            studies = range(given.rankings // (given.people * blocks))
            report(
                pd.concat(judged(kind, given.people, blocks, rng).assign(study=k) for k in studies)
            )
