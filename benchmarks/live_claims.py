"""How often the analysis finds a difference that is not there, when the server chose the pairs.

Twenty simulated people give nine answers each about five items. They have tastes of their own, and
the items are equally liked across them. The answers take the whole way: from the server's choice of
pairs, through its files and the study's readers, to the tests of one item against another.
With --quick, the server still chooses the pairs, but no file is written or read.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import robopref
from robopref.collect.experiment import Experiment, prepare
from robopref.collect.visit import Visit
from robopref.io.film import write_video
from robopref.ranking.answers import Answers
from robopref.ranking.comparisons import Comparisons
from robopref.ranking.contrasts import contrasts
from robopref.ranking.side_bias import side_bias
from robopref.runner.locate import locate

ITEMS = list("abcde")


def collected(experiment: Experiment, rng: np.random.Generator) -> pd.DataFrame:
    """One study's answers, as the server has written them."""
    for folder in (".collect", "responses"):
        shutil.rmtree(experiment.folder / folder, ignore_errors=True)
    for who in experiment.schedule:
        visit, taste = Visit(experiment, who, "choice"), {item: rng.normal(0, 2) for item in ITEMS}
        visit.begin(visit.progress())
        visit.end_practice()
        while (progress := visit.progress()).stage == "comparison":
            shown = visit.comparison(progress)
            prefers_a = taste[shown.item_a] - taste[shown.item_b] > rng.logistic()
            visit.answer(shown, progress.adaptive, float(prefers_a), 1)
    return pd.concat(map(pd.read_csv, experiment.folder.glob("responses/collected/*.csv")))


def in_memory(experiment: Experiment, rng: np.random.Generator) -> Answers:
    """The same study without its files."""
    rows = []
    for number, (who, plan) in enumerate(experiment.schedule.items()):
        told, taste = (), {item: rng.normal(0, 2) for item in ITEMS}
        for planned in plan:
            (a, b), _ = experiment.chooser.after(who, planned.block, told)
            told += ((a, b, float(taste[a] - taste[b] > rng.logistic())),)
        rows += [(number, ITEMS.index(a), ITEMS.index(b), p) for a, b, p in told]
    people, *said = map(np.array, zip(*rows, strict=True))
    return Answers.asked(Comparisons(len(ITEMS), *said), people, adaptive=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=200)
    parser.add_argument("--quick", action="store_true")
    given, rng, found = parser.parse_args(), np.random.default_rng(0), []
    with tempfile.TemporaryDirectory() as scratch:
        (clips := Path(scratch, "stimuli", "videos")).mkdir(parents=True)
        for item in ITEMS:
            write_video(clips / f"{item}.mp4", np.zeros((2, 16, 16, 3), np.uint8))
        study = locate({"study": scratch, "collect": {"pairs": "live"}})
        experiment = prepare(study, Path(scratch))
        for _ in range(given.studies):
            if given.quick:
                tests = contrasts(side_bias(in_memory(experiment, rng)), 0)
            else:
                tests = robopref.rank(collected(experiment, rng)).contrasts
            found.append(((tests["p_value"] < 0.05).mean(), tests["p_adjusted"].min() < 0.05))
    each, any_pair = np.mean(found, axis=0)
    print(f"p < 0.05 for {each:.1%} of pairs and, adjusted, in {any_pair:.1%} of studies")
