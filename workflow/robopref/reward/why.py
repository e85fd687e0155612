"""Which features a reward follows, in which direction, and how surely.

Features that go together cannot be told apart, so a few are picked to stand for the rest: each time
the one that explains most of what is left of people's rewards. A feature's weight is its slope in
a regression of the reward on it and the picked ones. Its error counts both the doubt about the
reward and the scatter of the items round the regression, as a few items can line up by chance.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from robopref.core.arrays import Bools, Floats
from robopref.reward.basis import centred_within
from robopref.reward.model import Model
from robopref.reward.posterior import Moments

MOST_PICKED, LEAST_GAIN = 6, 0.03  # the gain is a share of the rewards' variance
LEAST_OWN = 0.05  # of a feature's variance: with less, the picked features stand for it
ALIKE = 0.8  # the correlation from which a feature is said to go with another
LEVEL = 0.05
PEOPLE_ANSWERS, MOST_PEOPLE = 25_000, 200  # of the sample whose own rewards are looked at
LEAST_CAMP = 0.1  # of the people, and at least two


def feature_weights(model: Model, seed: int) -> pd.DataFrame:
    """Rows of weights.tsv, the most important first."""
    sources = [b.source for b in model.bases for _ in range(b.varies.sum())]
    names = np.concatenate([np.array(b.names, object)[b.varies] for b in model.bases])
    raw = np.hstack([model.values[b.source][:, b.varies] for b in model.bases])
    straight, deviation = _unit(centred_within(np.nan_to_num(raw), model.blocks))
    squares = centred_within(straight**2, model.blocks)
    bent, bent_size = _unit((squares - straight * np.mean(squares * straight, axis=0)).round(9))

    everyone = [model.weights(), *map(model.weights, _sample(model, seed))]
    fitted = _Regression(model, np.hstack([straight, bent]), everyone)
    slope, bend = np.split(fitted.slopes, 2, axis=1)
    strict, loose = (fitted.margins(tests)[:, : len(names)] for tests in (2 * len(names), 1))
    rising, falling, margin = slope > strict, slope < -strict, loose[0]
    peaked = bend[0] < -fitted.margins(2 * len(names))[0, len(names) :]
    middling = peaked & (np.abs(slope[0]) * bent_size < 2 * np.abs(bend[0]))
    camps = np.minimum(rising[1:].sum(axis=0), falling[1:].sum(axis=0))
    split = camps >= max(2, LEAST_CAMP * (len(everyone) - 1))
    table = pd.DataFrame(
        {
            "source": sources,
            "feature": names,
            "prefers": np.select(
                [split, middling, rising[0], falling[0]], ["split", "middling", "more", "less"], ""
            ),
            "importance": np.sum(np.split(fitted.gains, 2), axis=0),
            "weight": slope[0] / deviation,
            "weight_low": (slope[0] - margin) / deviation,
            "weight_high": (slope[0] + margin) / deviation,
            "deviation": deviation,
            "people": len(everyone) - 1,
            "people_more": np.sum(slope[1:] > loose[1:], axis=0),
            "people_less": np.sum(slope[1:] < -loose[1:], axis=0),
        }
    )
    table["goes_with"] = _stand_ins(straight, names, table["importance"].to_numpy() > 0)
    return table.sort_values("importance", ascending=False, kind="stable")


class _Regression:
    """Several rewards on unit columns (items, c). `slopes` is (rewards, c), NaN if untellable."""

    def __init__(self, model: Model, columns: Floats, rewards: Sequence[Moments]) -> None:
        functions = centred_within(model.judged, model.blocks)
        left = functions @ np.transpose([reward.mean for reward in rewards])
        items, total = len(left), np.sum(left**2) + 1e-300
        free = items - model.blocks.max() - 1
        own, picked, self.gains = columns, list[int](), np.zeros(columns.shape[1])
        while len(picked) < min(MOST_PICKED, free - 2):
            sizes = np.sum(own**2, axis=0)
            gains = np.sum((own.T @ left) ** 2, axis=1) / np.maximum(sizes, 1e-9) / total
            gains = (gains * (sizes > LEAST_OWN * items)).round(9)
            if gains[best := int(gains.argmax())] < LEAST_GAIN:
                break
            axis = own[:, best] / np.sqrt(sizes[best])
            own, left = own - np.outer(axis, axis @ own), left - np.outer(axis, axis @ left)
            picked.append(best)
            self.gains[best] = gains[best]
        sizes = np.sum(own**2, axis=0)
        contrasts = own / np.where(sizes > LEAST_OWN * items, sizes, np.nan)
        contrasts[:, picked] = np.linalg.pinv(columns[:, picked]).T
        self.free = max(free - len(picked) - 1, 1)
        scatter = np.sum(left**2, axis=0) / self.free + model.item_variance
        along = functions.T @ contrasts
        self.slopes = np.array([reward.mean @ along for reward in rewards])
        doubt = [np.sum(along * (reward.covariance @ along), axis=0) for reward in rewards]
        self.errors = np.sqrt(doubt + np.outer(scatter, np.sum(contrasts**2, axis=0)))

    def margins(self, tests: int) -> Floats:
        """Half the slopes' intervals, which hold together for so many `tests` (Bonferroni)."""
        return np.asarray(stdtrit(self.free, 1 - LEVEL / 2 / tests) * self.errors)


def _unit(columns: Floats) -> tuple[Floats, Floats]:
    deviation = columns.std(axis=0)
    return columns / np.where(deviation > 0, deviation, 1), deviation


def _sample(model: Model, seed: int) -> list[int]:
    if not len(model.answers):
        return []
    people = len(np.unique(model.answers.person))
    size = min(PEOPLE_ANSWERS, MOST_PEOPLE * len(model.answers) // people)
    return list(np.unique(model.answers.person[model.answers.portions(size, seed)[0]]))


def _stand_ins(straight: Floats, names: Any, picked: Bools) -> Any:
    """For each feature that was not picked, the picked one that it is most like, if any is."""
    likeness = np.abs(straight.T @ straight) / len(straight) * picked
    return np.where(~picked & (likeness.max(axis=1) > ALIKE), names[likeness.argmax(axis=1)], "")
