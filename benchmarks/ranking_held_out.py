"""Give everyone a few of their answers in each block, and predict the rest from the scores."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import log_expit

from ranking_common import Study, read_study
from robopref.core.preferences import Preferences
from robopref.ranking.names import KEYS
from robopref.ranking.tables import rank_people, rank_population


def one_draw(study: Study, kept: int, rng: np.random.Generator) -> pd.DataFrame:
    """Each method's accuracy and, where its scores are log-odds, its log loss."""
    preferences, candidates, stimuli = study[0].table, study[0].candidates, study[1]
    shuffled = preferences.sample(frac=1, random_state=rng)
    given = shuffled.groupby(KEYS).cumcount() < kept
    known, hidden = shuffled[given], shuffled[~given & (shuffled["p_a"] != 0.5)]

    ranks = rank_people(Preferences(known, candidates), stimuli)["ranks"]
    methods = {
        name: rows.set_index([*KEYS, "item"])["score"] for name, rows in ranks.groupby("ranker")
    }
    population = rank_population(Preferences(known, candidates))
    methods["population"] = population.set_index(["block", "feedback", "item"])["score"]
    p, results = hidden["p_a"].to_numpy(), {}
    for name, scores in methods.items():
        keys = scores.index.names[:-1]
        a, b = (
            scores.reindex(pd.MultiIndex.from_frame(hidden[[*keys, side]])).to_numpy()
            for side in ("item_a", "item_b")
        )
        results[name] = {"accuracy": np.mean(0.5 + np.sign(a - b) * (p - 0.5))}
        if name in ("bayes", "population"):
            results[name]["log loss"] = -np.mean(p * log_expit(a - b) + (1 - p) * log_expit(b - a))
    return pd.DataFrame(results).T


def report(study: Study, kept: int, draws: int, seed: int) -> None:
    """Print the means, and each method's paired difference from `bayes` with its 95% interval."""
    rng = np.random.default_rng(seed)
    table = pd.concat({draw: one_draw(study, kept, rng) for draw in range(draws)})
    for measure, column in table.items():
        values = column.unstack().dropna(axis=1)
        print(f"{measure}: bayes {values['bayes'].mean():.4f}")
        for method in values.columns.drop("bayes"):
            paired = stats.ttest_rel(values["bayes"], values[method])
            low, high = paired.confidence_interval()
            difference = f"{(low + high) / 2:+.4f} ({low:+.4f} to {high:+.4f})"
            print(f"  {method:18}{values[method].mean():.4f}   bayes - this: {difference}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the results folder of a finished run")
    parser.add_argument("--kept", type=int, default=9, help="answers a person and block")
    parser.add_argument("--draws", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    report(read_study(given.results), given.kept, given.draws, given.seed)
