"""Regret on a study that has targets: the five rankers, borrowing, pooling, and no answers."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from ranking_common import Study, ratio, read_study
from robopref.core.ids import normalise_id
from robopref.core.items import path_distance
from robopref.core.preferences import Preferences
from robopref.ranking import metrics
from robopref.ranking.names import KEYS
from robopref.ranking.rankers import RANKERS
from robopref.ranking.tables import rank_people

PAPER = [ranker.name for ranker in RANKERS if ranker.score]


def regrets(study: Study) -> pd.DataFrame:
    """A row for each ranking, and a column for each method."""
    (preferences, stimuli), candidates = study, study[0].candidates
    alone = rank_people(*study, borrow=False)["scores"]
    table = alone.pivot(index=KEYS, columns="ranker", values="regret")
    borrowing = rank_people(*study, borrow=True)["scores"].query("ranker == 'bayes'")
    table["bayes, borrowing"] = borrowing.set_index(KEYS)["regret"]

    pooled = rank_people(
        Preferences(preferences.table.assign(participant="all"), candidates), stimuli
    )["ranks"]
    pooled = pooled.groupby([*KEYS[1:], "ranker"])["score"].agg(list)
    for who, block, *kind in table.index:
        scores = {f"{name}, pooled": np.array(s) for name, s in pooled[block, *kind].items()}
        if stimuli.paths:
            paths = np.array([stimuli.paths[normalise_id(item)] for item in candidates[block]])
            scores["most central path"] = -path_distance(paths[:, None], paths).sum(axis=1)
            scores["nearest the mean path"] = -path_distance(paths, paths.mean(axis=0))
        distances = stimuli.distances(who, block, candidates[block])
        for name, scored in scores.items():
            table.loc[(who, block, *kind), name] = float(metrics.regret(scored, distances))
    return table


def report(table: pd.DataFrame) -> None:
    """Print each method's mean regret, and its ratio to that of the paper's best ranker."""
    for kind, rows in table.groupby(["feedback", "decoder"]):
        best = rows.filter(PAPER).mean().idxmin()
        print(f"\n{' '.join(kind)}: {len(rows)} rankings, against {best}")
        for method, values in rows.items():
            print(f"  {method:26}{values.mean():.5f}  {ratio(values, rows[best])}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the results folder of a finished run")
    arguments = parser.parse_args()
    report(regrets(read_study(arguments.results)))
