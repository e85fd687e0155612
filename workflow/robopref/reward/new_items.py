"""From what a user hands to `Reward.score` to the features that the workflow would have found."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from robopref.core.errors import InputError, suggest, truncated_list
from robopref.core.ids import normalise_id
from robopref.core.motion import Scene
from robopref.reward.learn import Descriptions
from robopref.reward.model import Model
from robopref.study.scenes import as_scene
from robopref.trajectories.measure import trajectory_features

ARGUMENTS = {"trajectories": "trajectories", "features": "features", "video": "videos"}

SceneLike = Scene | Mapping[str, Any] | str | Path | None
Embed = Callable[[Any], pd.DataFrame]  # from videos by item to their embeddings


@dataclass(frozen=True)
class Given:
    """The arguments of `Reward.score` that describe items."""

    trajectories: Mapping[Any, pd.DataFrame] | None
    features: pd.DataFrame | None
    videos: Mapping[Any, str | Path] | None
    scene: SceneLike

    def sources(self) -> set[str]:
        """Those that are there."""
        return {source for source, name in ARGUMENTS.items() if getattr(self, name) is not None}


def describe_new(given: Given, model: Model, embed: Embed) -> Descriptions:
    """The model's sources, with the same items in the same order."""
    described = {}
    for basis in model.bases:
        if basis.source == "trajectories":
            described[basis.source] = of_trajectories(given.trajectories, given.scene)
        elif basis.source == "features":
            described[basis.source] = of_features(given.features, basis.names)
        else:
            items = _named("videos", given.videos, str | Path | Mapping, "file")
            described[basis.source] = embed(given.videos).set_axis(items)
    first, *others = described
    items = described[first].index
    for source in others:
        if (rows := _rows(described[source].index, items)) is None:
            hint = "Describe each item once in both."
            raise InputError(ARGUMENTS[source], f"has other items than {ARGUMENTS[first]}", hint)
        described[source] = described[source].iloc[rows]
    return described


def of_trajectories(tables: Any, scene: SceneLike) -> pd.DataFrame:
    """Their features, indexed by item."""
    items, place = _named("trajectories", tables, pd.DataFrame, "table"), as_scene(scene)
    rows = [trajectory_features(tables[item], place, f"trajectories['{item}']") for item in items]
    return pd.DataFrame(rows, items)


def of_features(table: Any, names: list[str]) -> pd.DataFrame:
    """The columns `names`, indexed by the column `item` or, without one, as the table is."""
    if not isinstance(table, pd.DataFrame):
        raise InputError("features", f"is a {type(table).__name__}", "Give a pandas DataFrame.")
    headings = {normalise_id(str(heading)): heading for heading in table}
    if missing := [name for name in names if normalise_id(name) not in headings]:
        hint = f"{suggest(missing[0], headings)}The study had {truncated_list(names)}."
        raise InputError("features", f"has no column '{missing[0]}'", hint)
    items = pd.Index(table[headings["item"]]) if "item" in headings else table.index
    cells = [table[headings[normalise_id(name)]] for name in names]
    values = np.array([pd.to_numeric(column, errors="coerce") for column in cells], float).T
    for row, column in np.argwhere(~np.isfinite(values))[:1]:
        what = f"'{items[row]}' has no number for {names[column]}"
        raise InputError("features", what, "Give every item every feature.")
    return pd.DataFrame(values, items, names)


def _named(argument: str, given: Any, kind: Any, noun: str) -> pd.Index:
    if not isinstance(given, Mapping) or not all(isinstance(v, kind) for v in given.values()):
        hint = f"Give a dictionary from each item's name to its {noun}."
        raise InputError(argument, f"is no dictionary of {noun}s", hint)
    return pd.Index(list(given), tupleize_cols=False)


def _rows(given: pd.Index, wanted: pd.Index) -> Any:
    """Where each wanted item is among those given, if they are the same ones."""
    given, wanted = (items.astype("str").map(normalise_id) for items in (given, wanted))
    same = given.is_unique and sorted(given) == sorted(wanted)
    return given.get_indexer(wanted) if same else None
