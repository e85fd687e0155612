"""From an item's features to the functions whose weighted sum is its reward.

They are the standardised features themselves, and the leading eigenfunctions of a squared
exponential kernel (Williams and Seeger 2001), with which a middling value can be the best one.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from robopref.core.arrays import Bools, Floats, Ints

MOST_STRAIGHT, MOST_CURVED = 128, 32  # functions of each kind, for one source
LANDMARKS = 200
ROUNDING = {"trajectories": 1e-5, "features": 1e-9, "video": 1e-9}  # of a feature's size
WIDTH = 1.0  # of the kernel, in root-mean-square distances between two items of a block


@dataclass(frozen=True)
class Basis:
    """The functions of one source's features (items, d). A missing value counts as a usual one."""

    source: str
    names: list[str]
    varies: Bools  # (d,): whether a feature differs between the items of any block
    middle: Floats  # (varying,)
    knee: Floats  # the distance from the middle beyond which a value counts by its logarithm
    scale: Floats
    axes: Floats  # (varying, straight)
    landmarks: Floats  # (some items, varying)
    mixing: Floats  # (landmarks, curved)
    offset: Floats  # (straight + curved,): the functions' means over the judged items

    @classmethod
    def of(cls, source: str, names: Sequence[str], values: Floats, blocks: Ints) -> "Basis | None":
        """For the judged items, which belong to the numbered `blocks`. None if they are all alike.

        Only items of one block are ever compared, so sizes are measured within blocks.
        """
        known = np.ma.masked_invalid(values)
        middle = np.nanmedian(values, axis=0)
        offsets = np.nan_to_num(values - middle)
        deviation = _within(known, blocks)
        if not (varies := deviation > ROUNDING[source] * np.nanmax(np.abs(values), axis=0)).any():
            return None
        offsets, deviation = offsets[:, varies], deviation[varies]
        # Squared jerk and its like span orders of magnitude. The user's own features are taken as
        # they are, and an embedding keeps its proportions.
        knee = (1.0 if source == "trajectories" else 1e6) * deviation
        eased = knee * np.arcsinh(offsets / knee)
        scale = _within(np.ma.array(eased, mask=np.isnan(values[:, varies])), blocks)
        if source == "video":
            scale = np.full_like(scale, np.sqrt(np.mean(scale**2)))
        scale *= np.sqrt(len(scale))
        points = eased / scale

        axes = np.eye(len(scale))
        if len(axes) > MOST_STRAIGHT:
            axes = np.linalg.eigh(points.T @ points)[1][:, -MOST_STRAIGHT:]
        distinct = np.unique(points.round(12), axis=0)
        landmarks = distinct[np.unique(np.linspace(0, len(distinct) - 1, LANDMARKS).astype(int))]
        mixing = _eigenfunctions(_kernel(landmarks, landmarks))
        offset = np.hstack([points @ axes, _kernel(points, landmarks) @ mixing]).mean(axis=0)
        parts = varies, middle[varies], knee, scale, axes, landmarks, mixing, offset
        return cls(source, list(names), *parts)

    @property
    def curved(self) -> Bools:
        """Which of the functions are the kernel's."""
        return np.asarray(np.arange(len(self.offset)) >= self.axes.shape[1])

    def points(self, values: Floats) -> Floats:
        """(items, varying): the standardised features, whose variances sum to one."""
        offsets = np.nan_to_num(values[:, self.varies] - self.middle)
        return np.asarray(self.knee * np.arcsinh(offsets / self.knee) / self.scale)

    def __call__(self, values: Floats) -> Floats:
        """(items, functions)."""
        points = self.points(values)
        bumps = _kernel(points, self.landmarks) @ self.mixing
        return np.asarray(np.hstack([points @ self.axes, bumps]) - self.offset)


def centred_within(values: Floats, blocks: Ints) -> Floats:
    """Each row minus the mean of its block's rows."""
    sums = np.zeros((blocks.max() + 1, values.shape[1]))
    np.add.at(sums, blocks, values)
    return np.asarray(values - sums[blocks] / np.bincount(blocks)[blocks, None])


def _within(known: np.ma.MaskedArray, blocks: Ints) -> Floats:
    """Each column's standard deviation within the blocks. A block has all of a column or none."""
    squares = (centred_within(known.filled(0), blocks) ** 2).sum(axis=0)
    return np.asarray(np.sqrt(squares / np.maximum(known.count(axis=0), 1)))


def _kernel(points: Floats, landmarks: Floats) -> Floats:
    return np.asarray(np.exp(-cdist(points, landmarks, "sqeuclidean") / (4 * WIDTH**2)))


def _eigenfunctions(gram: Floats) -> Floats:
    """The weights on the landmarks' kernels, scaled so that the functions' variances sum to one."""
    centring = np.eye(len(gram)) - 1 / len(gram)
    values, vectors = np.linalg.eigh(centring @ gram @ centring)
    kept = np.flatnonzero(values > 1e-3 * values[-1])[-MOST_CURVED:]
    return np.asarray(vectors[:, kept] / np.sqrt(values[kept] * values[kept].sum() / len(gram)))
