"""What is known about the items, in the form that decoding, ranking and the group analysis use."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats
from robopref.core.ids import normalise_id

Vectors = dict[str, Floats]


@dataclass
class Items:
    """Items, blocks and scenes are keyed by their normalised names."""

    targets: dict[str, dict[str, str]] = field(default_factory=dict)  # block, participant or ""
    scenes: dict[str, str] = field(default_factory=dict)  # block: scene
    paths: Vectors = field(default_factory=dict)  # (points, 3 · robots), evenly spaced in time
    motion: dict[str, dict[str, dict[str, float]]] = field(default_factory=dict)  # scene, item
    features: dict[str, dict[str, float]] = field(default_factory=dict)
    embeddings: dict[str, dict[str, float]] = field(default_factory=dict)
    spellings: dict[str, str] = field(default_factory=dict)  # of every item that is described

    def with_embeddings(self, table: pd.DataFrame) -> "Items":
        """The same items, with the rows of video/embeddings.tsv."""
        by_item = table.set_index("item").rename(index=normalise_id)
        spellings = {normalise_id(item): item for item in table["item"]} | self.spellings
        return replace(self, embeddings=by_item.to_dict("index"), spellings=spellings)

    def distances(self, participant: str, block: str, items: Sequence[str]) -> Floats | None:
        """Each item's distance to the person's target in this block, if that is known."""
        targets = self.targets.get(normalise_id(block), {})
        target = targets.get(participant) or targets.get("")
        names = [target, *map(normalise_id, items)] if target else []
        if names and all(name in self.paths for name in names):
            paths = np.stack([self.paths[name] for name in names])
            return path_distance(paths[1:], paths[0])
        if names and all(name in self.features for name in names):
            points = np.array([list(self.features[name].values()) for name in names])
            return np.asarray(np.linalg.norm(points[1:] - points[0], axis=1))
        return None

    def values(self, block: str, items: Sequence[str], source: str) -> pd.DataFrame | None:
        """A source's features (items, d) as they were measured, if it covers all the items."""
        in_scene = self.motion.get(self.scenes.get(normalise_id(block), ""), {})
        motion = ChainMap(in_scene, self.motion.get("", {}))
        known: Mapping[str, dict[str, float]] = {
            "trajectories": motion,
            "features": self.features,
            "video": self.embeddings,
        }[source]
        if not all(normalise_id(item) in known for item in items):
            return None
        return pd.DataFrame([known[normalise_id(item)] for item in items]).dropna(axis=1)

    def describe(
        self, block: str, items: Sequence[str], sources: Sequence[str]
    ) -> tuple[str, pd.DataFrame] | None:
        """The first source that tells all the items apart, and their centred features (items, d).

        Trajectory features come in mixed units and are z-scored; the others keep their proportions.
        """
        for source in sources:
            if (table := self.values(block, items, source)) is not None:
                rounding = 1e-5 if source == "trajectories" else 1e-9
                table = table.loc[:, table.std(ddof=0) > rounding * table.abs().max()]
                table -= table.mean()
                if table.shape[1]:
                    return source, table / table.std(ddof=0) if source == "trajectories" else table
        return None


def path_distance(first: Floats, second: Floats) -> Floats:
    """d = ∫₀¹ ‖f₁(t) - f₂(t)‖ dt (EEG paper, equation 1), for paths (..., points, 3)."""
    gaps = np.linalg.norm(first - second, axis=-1)
    return np.asarray(np.trapezoid(gaps, dx=1 / (gaps.shape[-1] - 1), axis=-1))
