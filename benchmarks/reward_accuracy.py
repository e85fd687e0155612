"""How well the reward and the default space predict, on finished runs.

./run python benchmarks/reward_accuracy.py unjudged results/driving-stop
./run python benchmarks/reward_accuracy.py rivals results/driving-stop results/sound-quality
./run python benchmarks/reward_accuracy.py centres results/driving-stop results/schools
./run python benchmarks/reward_accuracy.py new_scene results/demo
    ./run python benchmarks/reward_accuracy.py live STUDY     # the study folder of driving-stop
"""

import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

import numpy as np
import pandas as pd

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "workflow"))

from ranking_common import Study, read_study
from robopref.core.arrays import Floats
from robopref.core.preferences import SIDES, Preferences, respondents
from robopref.group import graphs, held_out, layout
from robopref.ranking.comparisons import Comparisons
from robopref.ranking.live import LiveRanker
from robopref.ranking.rankers import feature_logistic
from robopref.ranking.tables import rank_people
from robopref.reward.learn import describe, fullest_feedback, learn, values_for
from robopref.reward.validation import marks, ranker_gaps, reward_gaps

SPLITS, WITHHELD = 10, 0.3
MOST_ANSWERS = 40  # that a person gives to the rivals' benchmark


def splits(table: pd.DataFrame, number: int) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """The answers that are seen, and those to the pairs that are withheld from everyone."""
    ends = np.sort(table[list(SIDES)].to_numpy(str), axis=1)
    pair = np.unique(ends, axis=0, return_inverse=True)[1]
    for seed in range(number):
        withheld = np.random.default_rng(seed).permutation(pair.max() + 1)
        held = np.isin(pair, withheld[: round(WITHHELD * len(withheld))])
        yield table[~held], table[held & (table["p_a"] != 0.5)]


def show(found: dict[str, list[Floats]]) -> None:
    """Each method's means, with the standard error of its accuracy over the splits."""
    for name, rows in found.items():
        accuracy, loss, *seconds = np.mean(rows, axis=0)
        error = np.std(rows, axis=0, ddof=1)[0] / np.sqrt(len(rows))
        timed = "".join(f", {s:.3f} s" for s in seconds)
        print(f"  {name:36} {accuracy:.1%} ± {error:.1%}, log loss {loss:.3f}{timed}")


def unjudged(study: Study, number: int = SPLITS) -> None:
    """From all the other answers, and from half of each person's."""
    (preferences, stimuli), found = study, defaultdict(list)
    described = describe(stimuli, preferences.candidates)
    for seed, (seen, asked) in enumerate(splits(fullest_feedback(preferences.table), number)):
        half = seen.groupby("participant").sample(frac=0.5, random_state=seed)
        ranks = rank_people(Preferences(seen, preferences.candidates), stimuli)["ranks"]
        gaps = dict(ranker_gaps(ranks[ranks["ranker"].isin(["bayes", "feature_logistic"])], asked))
        gaps["reward"] = reward_gaps(learn(seen, described, 0), described, asked)
        gaps["reward, from half"] = reward_gaps(learn(half, described, 0), described, asked)
        for name, own in gaps.items():
            found[name].append(np.mean(marks(own, asked["p_a"].to_numpy()), axis=1))
    show(found)


def rivals(study: Study, number: int = SPLITS, people: int = 8) -> None:
    """The same people, answers and z-scored features. Times are CPU seconds to fit and predict."""
    from reward_rivals import linear_by_sampling, pairwise_gp

    (preferences, stimuli), found = study, defaultdict(list)
    described, table = describe(stimuli, preferences.candidates), preferences.table
    table = table[table["participant"].isin(table["participant"].unique()[:people])]
    features = pd.concat(next(iter(own.values())) for own in described.values())
    features = features.loc[:, features.std() > 1e-9]
    items, values = list(features.index), ((features - features.mean()) / features.std()).to_numpy()
    for seen, asked in splits(table, number):
        seen = seen.sample(frac=1, random_state=0).groupby("participant").head(MOST_ANSWERS)

        def each_person(
            rival: object, seen: pd.DataFrame = seen, asked: pd.DataFrame = asked
        ) -> Floats:
            gaps = np.zeros(len(asked))
            for who, rows in asked.groupby("participant").indices.items():
                wins = Comparisons.of(seen[seen["participant"] == who], items).decided()[:2]
                pairs = Comparisons.of(asked.iloc[rows], items)
                gaps[rows] = rival(values, np.transpose(wins), np.c_[pairs.first, pairs.second])
            return gaps

        for name, rival in {
            "reward": None,
            "BoTorch's PairwiseGP": pairwise_gp,
            "APReL's linear reward": linear_by_sampling,
        }.items():
            start = time.process_time()
            gaps = (
                each_person(rival)
                if rival
                else reward_gaps(learn(seen, described, 0), described, asked)
            )
            seconds = time.process_time() - start
            found[name].append([*np.mean(marks(gaps, asked["p_a"].to_numpy()), axis=1), seconds])
    show(found)


def centres(study: Study) -> None:
    """The centres in the default space and in a learnt one, and `bayes`, on the same folds."""
    (preferences, stimuli), hits = study, defaultdict(list)
    for block, table in fullest_feedback(preferences.table).groupby("block"):
        items = np.array(preferences.candidates[block], object)
        people = respondents(table["participant"])[0]
        everyone = graphs.unnamed(graphs.personal_graphs(Comparisons.of(table, items), people))
        dealt = held_out.deal(everyone, np.random.default_rng(0))
        folds = held_out.make_folds(everyone, dealt)
        for name, space in (("default", None), ("learnt", "learnt")):
            settings = {"space": space, "dimensions": None}
            choice = layout.lay_out(stimuli, block, items, {"": everyone}, settings, 0)[1]
            spaces = [choice.fit(choice.pick(everyone, dealt, k), f.seen) for k, f in folds.items()]
            hits[name] += [*held_out.centres_predict([*folds.values()], [spaces])[0]]
        for fold in folds.values():
            seen, asked = (
                pd.DataFrame(
                    {
                        "participant": edges.owner.astype(str),
                        "item_a": items[edges.winner],
                        "item_b": items[edges.loser],
                        "p_a": (1 + edges.weight) / 2,
                    }
                ).assign(block=block, decoder="", feedback="answer")
                for edges in (fold.seen, fold.held_out)
            )
            ranks = rank_people(Preferences(seen, {block: list(items)}), stimuli)["ranks"]
            hits["bayes"] += [*held_out.hits_of(dict(ranker_gaps(ranks, asked))["bayes"])]
    print("  " + ", ".join(f"{name} {np.mean(own):.1%}" for name, own in hits.items()))


def new_scene(study: Study) -> None:
    """The demo's regret in each block, from the decoded EEG of the other tables' blocks alone."""
    (preferences, stimuli), regrets = study, defaultdict(list)
    table = fullest_feedback(preferences.table).query("decoder != ''")
    described = describe(stimuli, {b: preferences.candidates[b] for b in table["block"].unique()})
    features = pd.concat([own["trajectories"] for own in described.values()], join="inner")
    features = features.loc[:, features.std() > 1e-9]
    features = (features - features.mean()) / features.std()
    for block, own in described.items():
        seen, items = table[table["block"].str[:-2] != block[:-2]], own["trajectories"].index
        distances = stimuli.distances("", block, items)
        excess = distances - distances.min()
        rewards = learn(seen, described, 0, [("trajectories",)])
        [model], rows = rewards.models, features.index.get_indexer(items)
        functions = model.functions(values_for(model, own))
        for person, who in enumerate(rewards.participants):
            scores = {"reward": functions @ model.weights(person).mean}
            for name, answers in (("", seen[seen["participant"] == who]), (", pooled", seen)):
                said = Comparisons.of(answers, features.index)
                scores[f"feature_logistic{name}"] = feature_logistic(said, features.to_numpy())[
                    rows
                ]
            for name, score in scores.items():
                regrets[name].append(excess[score.argmax()])
            regrets["a random pick"].append(excess.mean())
    print("  " + ", ".join(f"{name} {np.mean(own):.3f} m" for name, own in regrets.items()))


def live(folder: Path, number: int = 3) -> None:
    """`LiveRanker` on raw paths with no times, each person alone."""
    files = folder.glob("stimuli/trajectories/*.csv")
    paths = {file.stem: pd.read_csv(file)[["x", "y", "z"]].to_numpy() for file in sorted(files)}
    table, fresh = pd.read_csv(folder / "responses/answers.csv"), LiveRanker(paths, paths)
    found = []
    for seen, asked in splits(table.assign(p_a=1.0 * (table["choice"] == table["item_a"])), number):
        for who, own in asked.groupby("participant"):
            ranker = deepcopy(fresh)
            for row in seen[seen["participant"] == who].itertuples():
                ranker.tell(row.item_a, row.item_b, row.p_a)
            gaps = own["item_a"].map(scores := ranker.scores()) - own["item_b"].map(scores)
            found.append(np.mean(marks(gaps.to_numpy(), own["p_a"].to_numpy()), axis=1))
    show({"LiveRanker": found})


if __name__ == "__main__":
    part = {part.__name__: part for part in (unjudged, rivals, centres, new_scene, live)}[
        sys.argv[1]
    ]
    for folder in sys.argv[2:]:
        print(folder)
        part(Path(folder) if part is live else read_study(Path(folder)))
