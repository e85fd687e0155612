"""A study's reward, saved without pickle and applied to behaviours that nobody has judged."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats
from robopref.core.errors import InputError, count, suggest, truncated_list
from robopref.core.ids import person
from robopref.io.rewards import load_reward, save_reward
from robopref.reward.learn import Descriptions, Rewards, values_for
from robopref.reward.model import NEWCOMER, Model, Values
from robopref.reward.new_items import ARGUMENTS, Given, SceneLike, describe_new
from robopref.reward.novelty import Novelty
from robopref.reward.posterior import Moments


class Reward:
    """What a study's people prefer, as a function of a trajectory, its features or its video."""

    def __init__(self, rewards: Rewards, weights: str | Path | None = None) -> None:
        self._rewards, self._vgg = rewards, weights
        self._embedder: Any = None
        self._people = {name: number for number, name in enumerate(rewards.participants)}
        self._weights: dict[tuple[int, int | None], Moments] = {}
        self._novelty: dict[int, Novelty] = {}

    @classmethod
    def load(cls, path: str | Path, weights: str | Path | None = None) -> "Reward":
        """Read a results folder's ranking/reward.npz.

        `weights` is VGG's file, for scoring videos, if it is not where the study had it.
        """
        return cls(load_reward(path), weights)

    def save(self, path: str | Path) -> None:
        """Write a file that `load` reads."""
        save_reward(path, self._rewards)

    @property
    def participants(self) -> list[str]:
        """Those who have a reward of their own."""
        return list(self._people)

    @property
    def accepts(self) -> list[str]:
        """The arguments of `score` that the study taught it."""
        taught = {source for model in self._rewards.models for source in model.values}
        return [argument for source, argument in ARGUMENTS.items() if source in taught]

    @property
    def features(self) -> list[str]:
        """The columns of the study's features.csv."""
        bases = (basis for model in self._rewards.models for basis in model.bases)
        return next((list(basis.names) for basis in bases if basis.source == "features"), [])

    def score(
        self,
        trajectories: Mapping[Any, pd.DataFrame] | None = None,
        features: pd.DataFrame | None = None,
        videos: Mapping[Any, str | Path] | None = None,
        participant: object = None,
        *,
        scene: SceneLike = None,
    ) -> pd.DataFrame:
        """Score new items, from any of their descriptions.

        Args:
            trajectories: For each item, a table as in stimuli/trajectories/.
            features: A table as stimuli/features.csv, with the columns that the study had.
            videos: For each item, the path of its clip. This needs robopref's extra `video`.
            participant: Whose reward. Without one, it is the population's.
            scene: Where the trajectories run: a file as in stimuli/scenes/, or its keys.

        Returns:
            A row for each `item`. A difference in `score` is the log-odds of preferring one item
            to the other, and `sd` is the score's standard deviation. `outside` marks the items
            that are unlike all that were judged, and `beyond` names the feature that makes them so.

        Raises:
            InputError: for a participant or a kind of description that the study did not have.
        """
        model, described = self._read(Given(trajectories, features, videos, scene))
        values, items = _complete(model, described), next(iter(described.values())).index
        score, sd = model.score(model.functions(values), self._weights_of(model, participant))
        if id(model) not in self._novelty:
            self._novelty[id(model)] = Novelty(model)
        beyond = self._novelty[id(model)].beyond(values)
        if "video" in described:
            beyond = np.where(described["video"]["unlike"], "video", beyond)
        scores = {"score": score, "sd": sd, "outside": beyond != "", "beyond": beyond}
        return pd.DataFrame({"item": items, **scores})

    def belief(
        self,
        trajectories: Mapping[Any, pd.DataFrame] | None,
        features: Floats | None,
        participant: object,
        scene: SceneLike,
    ) -> Moments:
        """The joint distribution of some items' scores, for a participant or else for a newcomer.

        The `features` (items, d) are in the order of `self.features`.
        """
        names, frame = self.features, None
        if features is not None and names:
            if features.shape[1] != len(names):
                what = f"has {count(features.shape[1], 'column')}"
                raise InputError("features", what, f"Give {truncated_list(names)}, in this order.")
            frame = pd.DataFrame(features, list(trajectories or ()) or None, names)
        model, described = self._read(Given(trajectories, frame, None, scene))
        functions = model.functions(_complete(model, described))
        known = participant is not None
        mean, covariance = (
            self._weights_of(model, participant) if known else model.weights(NEWCOMER)
        )
        own = model.item_variance * np.eye(len(functions))
        return Moments(functions @ mean, functions @ covariance @ functions.T + own)

    def _read(self, given: Given) -> tuple[Model, Descriptions]:
        model = self._model(given.sources())
        return model, describe_new(given, model, self._embed)

    def _embed(self, videos: Any) -> pd.DataFrame:
        from robopref.video.saved import UNLIKE, Embedder  # only clips need torch

        if self._embedder is None:
            self._embedder = Embedder.of(self._rewards.embedder or {}, "The reward", self._vgg)
        table = self._embedder.embed(videos)
        return table.assign(unlike=table["strangeness"] > UNLIKE)

    def _model(self, sources: set[str]) -> Model:
        if not self.accepts:
            hint = "Add trajectories, features.csv or videos to stimuli/, and run the study again."
            raise InputError("The reward", "is empty, as its study described no items", hint)
        if not (model := self._rewards.model_for(sources)):
            given = " or ".join(ARGUMENTS[source] for source in sorted(sources))
            what = f"was not learnt from {given}" if given else "was given no items"
            raise InputError("The reward", what, f"Give {' or '.join(self.accepts)}.")
        return model

    def _weights_of(self, model: Model, participant: object) -> Moments:
        name = None if participant is None else person(str(participant))
        if name is not None and name not in self._people:
            hint = f"{suggest(name, self._people)}Leave it out to get the population's reward."
            raise InputError("participant", f"'{name}' gave no answers in the study", hint)
        key = id(model), None if name is None else self._people[name]
        if key not in self._weights:
            self._weights[key] = model.weights(key[1])
        return self._weights[key]

    def __repr__(self) -> str:
        people = count(len(self._people), "participant")
        return f"Reward({people}; scores {', '.join(self.accepts) or 'nothing'})"


def _complete(model: Model, described: Descriptions) -> Values:
    """The model's features. Warns of those that every judged item had and these lack."""
    values = values_for(model, described)
    for basis in model.bases:
        new: Floats = values[basis.source]
        lacking = np.isnan(new).any(axis=0) & ~np.isnan(model.values[basis.source]).any(axis=0)
        if names := list(np.array(basis.names)[lacking & basis.varies]):
            cure = "Give the scene, and the same columns as in the study's trajectories."
            what = f"The items lack {truncated_list(names, 3, '; ')}, which count as usual values."
            warnings.warn(f"{what} {cure}", stacklevel=3)
    return values
