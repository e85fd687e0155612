"""Rankings of the blocks that have candidates and no answers, from what the others taught."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats
from robopref.core.items import Items
from robopref.core.methods import FEEDBACK_ORDER, HEADLINE_RANKER
from robopref.ranking.bayes.belief import INTERVAL
from robopref.ranking.bayes.fit import DRAWS
from robopref.ranking.tables import rank_rows, score_rows, target_distances
from robopref.reward.learn import Descriptions, Rewards, values_for
from robopref.reward.model import Model
from robopref.reward.posterior import Moments


def rank_unanswered(
    rewards: Rewards,
    taught: pd.DataFrame,
    described: Mapping[str, Descriptions],
    stimuli: Items,
    seed: int,
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Rows of ranks, scores and population. Each is labelled with the feedback that taught it."""
    for block, descriptions in described.items():
        if not (model := rewards.model_for(descriptions)):
            continue
        teachers = taught[taught["block"].isin(model.block_names)]
        teachers = teachers.sort_values("feedback", key=lambda f: f.map(FEEDBACK_ORDER.index))
        items = list(descriptions[model.bases[0].source].index)
        functions = model.functions(values_for(model, descriptions))
        score, sd = model.score(functions - functions.mean(axis=0), model.weights())
        rows = pd.DataFrame({"item": items, "score": score, "se": sd, "se_people": sd, "n": 0})
        yield "population", rows.assign(block=block, feedback=teachers["feedback"].iloc[0])

        if not len(people := np.unique(model.answers.person)):
            continue
        keys = teachers.drop_duplicates("participant").set_index("participant")
        keys = keys.loc[np.array(rewards.participants)[people], ["decoder", "feedback"]]
        labels = keys.reset_index().assign(block=block, ranker=HEADLINE_RANKER)
        noise = np.random.default_rng(seed).normal(size=(len(model.root) + len(items), DRAWS))
        beliefs = [_belief(model, functions, model.weights(who), noise) for who in people]
        scores, *uncertainty = np.transpose(beliefs, (1, 0, 2))
        columns = zip(("p_best", "rank_low", "rank_high", "p_interval"), uncertainty, strict=True)
        yield "ranks", rank_rows(labels, items, scores).assign(**{n: c.ravel() for n, c in columns})
        distances = target_distances(stimuli, labels["participant"], block, items)
        yield "scores", score_rows(labels, scores, distances)


def _belief(model: Model, functions: Floats, weights: Moments, noise: Floats) -> list[Floats]:
    """For each item: its score, its chance of being best, its rank's interval and what it holds."""
    shared, own = np.split(noise, [len(weights.mean)])
    score = (functions @ weights.mean).round(9)
    offsets = functions @ (np.linalg.cholesky(weights.covariance) @ shared)
    draws = score[:, None] + offsets + np.sqrt(model.item_variance) * own
    ranks = 1 + np.argsort(np.argsort(-draws, axis=0), axis=0)
    low = np.quantile(ranks, (1 - INTERVAL) / 2, axis=1, method="lower")
    high = np.quantile(ranks, (1 + INTERVAL) / 2, axis=1, method="higher")
    inside = (low[:, None] <= ranks) & (ranks <= high[:, None])
    return [score - score.mean(), np.mean(ranks == 1, axis=1), low, high, inside.mean(axis=1)]
