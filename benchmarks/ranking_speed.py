"""CPU time and memory of ranking a survey, and how they grow with the number of respondents."""

import argparse
import resource
import tempfile
import time
from pathlib import Path

import choix
import numpy as np
import pandas as pd
from scipy.special import expit
from threadpoolctl import threadpool_limits

from ranking_common import Study
from robopref.core.items import Items
from robopref.core.preferences import Preferences
from robopref.io import tsv
from robopref.ranking.comparisons import Comparisons
from robopref.ranking.tables import rank_population, ranking_tables


def survey(people: int, items: int, answers: int, soft: bool) -> Study:
    """Random pairs of items with four features, judged by distance to ideals near one another."""
    rng = np.random.default_rng(0)
    points, ideals = rng.normal(size=(items, 4)), rng.normal(0.3, 0.5, (people, 4))
    names, who = np.array([f"item{k}" for k in range(items)]), np.repeat(range(people), answers)
    a = rng.integers(items, size=len(who))
    b = (a + rng.integers(1, items, len(who))) % items
    far = np.linalg.norm(points - ideals[:, None], axis=2)
    p = expit(3 * (far[who, b] - far[who, a]) + rng.logistic(size=len(who)))
    labels = {"participant": who.astype(str), "block": "all", "decoder": "", "feedback": "answer"}
    table = pd.DataFrame(labels | {"item_a": names[a], "item_b": names[b]})
    features = pd.DataFrame(points, names, ["a", "b", "c", "d"]).to_dict("index")
    return Preferences(table.assign(p_a=p if soft else p.round()), {"all": [*names]}), Items(
        features=features
    )


def seconds(study: Study) -> float:
    """What the rule `rank_items` does, the writing of its tables included."""
    start = time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        tables = ranking_tables(*study)
        for name, table in tables.items():
            tsv.write(Path(folder, name), table)
    return time.process_time() - start


def beside_choix(study: Study) -> str:
    """The population's Bradley-Terry scores, against choix's quickest method."""
    table, items = study[0].table, study[0].candidates["all"]
    answers = Comparisons.of(table, items)
    ends = np.column_stack([answers.first, answers.second])
    pairs = np.where(answers.p[:, None] > 0.5, ends, ends[:, ::-1]).tolist()
    start = time.process_time()
    theirs = choix.ilsr_pairwise(len(items), pairs, alpha=1e-6)
    middle = time.process_time()
    ours = rank_population(Preferences(table.assign(p_a=table["p_a"].round()), {"all": items}))[
        "score"
    ]
    ratio = (middle - start) / (time.process_time() - middle)
    return f"{ratio:.1f}x as fast as choix, scores at most {np.abs(ours - theirs).max():.0e} apart"


if __name__ == "__main__":
    threadpool_limits(1)  # as in a job; idle threads would count as CPU time
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=10_000)
    parser.add_argument("--items", type=int, default=8)
    parser.add_argument("--answers", type=int, default=10)
    parser.add_argument("--soft", action="store_true", help="probabilities in place of choices")
    given = parser.parse_args()
    small, large = (
        seconds(survey(people, given.items, given.answers, given.soft))
        for people in (given.people // 10, given.people)
    )
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"{large:.1f} s of CPU, {large / small:.1f} times that for a tenth; at most {memory:.0f} MB"
    )
    large_survey = survey(given.people, given.items, given.answers, given.soft)
    print(f"the population's scores: {beside_choix(large_survey)}")
