"""How well the embedding predicts real people's choices between clips that nobody has judged.

    ./run python benchmarks/video_preferences.py STUDY

STUDY has stimuli/videos and responses/answers.csv, in which no clip is in two pairs. Three tenths
of the pairs are withheld from everyone, ten times. The model is a plain logistic regression with
shared and personal weights, whose penalty is chosen by cross-validation on the other pairs.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, GroupKFold

from video_quality import say, spaces


def held_out(points: pd.DataFrame, answers: pd.DataFrame) -> str:
    """The mean accuracy and log loss."""
    points = points / np.sqrt(points.var().sum())
    gaps = points.loc[answers["item_a"]].to_numpy() - points.loc[answers["item_b"]].to_numpy()
    people = pd.get_dummies(answers["participant"]).to_numpy()
    design = np.hstack([gaps, *(gaps * own[:, None] for own in people.T)])
    first = (answers["choice"] == answers["item_a"]).to_numpy()
    pairs, distinct = pd.factorize(answers[["item_a", "item_b"]].min(axis=1))
    model, scores = LogisticRegression(fit_intercept=False), []
    for seed in range(10):
        order = np.random.default_rng(seed).permutation(len(distinct))
        test = np.isin(pairs, order[: round(0.3 * len(distinct))])
        search = GridSearchCV(model, {"C": [0.1, 1, 10]}, scoring="neg_log_loss", cv=GroupKFold())
        p = search.fit(design[~test], first[~test], groups=pairs[~test]).predict_proba(design[test])
        scores.append([np.mean(p.argmax(axis=1) == first[test]), log_loss(first[test], p)])
    return "{:.1%}, log loss {:.3f}".format(*np.mean(scores, axis=0))


if __name__ == "__main__":
    study = Path(sys.argv[1])
    clips = sorted((study / "stimuli/videos").iterdir())
    answers = pd.read_csv(study / "responses/answers.csv")
    scores = {}
    for method, points in spaces(clips).items():
        left, lengths, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
        scores[method] = held_out(pd.DataFrame(left * lengths, [c.stem for c in clips]), answers)
    say("choices between unjudged clips", scores)
