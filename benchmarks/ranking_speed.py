"""CPU time and memory of ranking a survey, and how they grow with respondents and items."""

import argparse
import resource
import tempfile
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import choix
import numpy as np
import pandas as pd
from scipy.special import expit
from threadpoolctl import threadpool_limits

import robopref
from ranking_common import Study
from robopref.core.items import Items
from robopref.core.preferences import Preferences
from robopref.io import tsv
from robopref.ranking.bradley_terry import BradleyTerry
from robopref.ranking.comparisons import Comparisons
from robopref.ranking.tables import ranking_tables


def survey(people: int, items: int, answers: int, soft: bool) -> Study:
    """Random pairs of items with four features, judged by distance to ideals near one another."""
    rng = np.random.default_rng(0)
    points, ideals = rng.normal(size=(items, 4)), rng.normal(0.3, 0.5, (people, 4))
    names, who = np.array([f"item{k}" for k in range(items)]), np.repeat(range(people), answers)
    a = rng.integers(items, size=len(who))
    b = (a + rng.integers(1, items, len(who))) % items
    far_a, far_b = (np.linalg.norm(points[item] - ideals[who], axis=1) for item in (a, b))
    p = expit(3 * (far_b - far_a) + rng.logistic(size=len(who)))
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


def beside_others(study: Study, with_evalica: bool) -> None:
    """The population's Bradley-Terry scores, each library starting from the same data frame."""
    table = study[0].table
    won = table["p_a"] > 0.5
    answers = table[["participant", "item_a", "item_b"]].assign(
        choice=table["item_a"].where(won, table["item_b"])
    )

    def ours() -> pd.Series:
        return robopref.rank(answers).population.set_index("item")["score"]

    def numbered() -> tuple[np.ndarray, pd.Index]:
        losers = answers["item_b"].where(answers["choice"] == answers["item_a"], answers["item_a"])
        numbers, items = pd.factorize(pd.concat([answers["choice"], losers]))
        return numbers.reshape(2, -1), items

    def by_choix() -> pd.Series:
        ends, items = numbered()
        return pd.Series(choix.ilsr_pairwise(len(items), ends.T.tolist(), alpha=1e-6), items)

    def by_evalica() -> pd.Series:
        evalica = import_module("evalica")
        first = answers["choice"] == answers["item_a"]
        winners = first.map({True: evalica.Winner.X, False: evalica.Winner.Y})
        scores = np.log(evalica.bradley_terry(answers["item_a"], answers["item_b"], winners).scores)
        return scores - scores.mean()

    taken, scores = _best_of_three(ours)
    print(f"the population's scores take {1000 * taken:.0f} ms, with the table's checks")
    for name, rival in [("choix", by_choix), *[("evalica", by_evalica)] * with_evalica]:
        theirs, found = _best_of_three(rival)
        print(f"  {name}: {1000 * theirs:.0f} ms, at most {(scores - found).abs().max():.0e} apart")
    ends, items = numbered()
    said, pairs = Comparisons(len(items), *ends, np.ones(len(answers))), ends.T.tolist()
    taken = _best_of_three(lambda: BradleyTerry(said).scores)[0]
    theirs = _best_of_three(lambda: choix.ilsr_pairwise(len(items), pairs, alpha=1e-6))[0]
    print(f"the fit alone, from numbered items, is {theirs / taken:.0f}x as fast as choix's")


def _best_of_three(work: Callable[[], pd.Series]) -> tuple[float, pd.Series]:
    times = []
    for _ in range(3):
        start = time.process_time()
        scores = work()
        times.append(time.process_time() - start)
    return min(times), scores


def by_items() -> None:
    """300 people with 20 random pairs each, then more answers about more items."""
    for people, items in [(300, 7), (300, 500), (300, 1000), (300, 2000), (3000, 20_000)]:
        taken = seconds(survey(people, items, 20, soft=False))
        print(f"{20 * people:,} answers, {items:,} items: {taken:.1f} s, {_megabytes():.0f} MB")


def _megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


if __name__ == "__main__":
    threadpool_limits(1)  # as in a job; idle threads would count as CPU time
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=10_000)
    parser.add_argument("--items", type=int, default=8)
    parser.add_argument("--answers", type=int, default=10)
    parser.add_argument("--soft", action="store_true", help="probabilities in place of choices")
    parser.add_argument("--evalica", action="store_true", help="needs `pip install evalica`")
    parser.add_argument("parts", nargs="*", help="any of items, people and population")
    given = parser.parse_args()
    parts, kind = (
        given.parts or ["items", "people", "population"],
        (given.items, given.answers, given.soft),
    )
    if "items" in parts:
        by_items()
    if "people" in parts:
        small, large = (
            seconds(survey(people, *kind)) for people in (given.people // 10, given.people)
        )
        print(f"{large:.1f} s of CPU, {large / small:.1f} times a tenth's; {_megabytes():.0f} MB")
    if "population" in parts:
        beside_others(survey(given.people, *kind), given.evalica)
