"""The embedding as result tables."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from robopref.core.arrays import Floats
from robopref.core.frames import Tables
from robopref.video.autoencoder import Embedding


def embedding_tables(items: Sequence[str], embedding: Embedding, path: Mapping[str, str]) -> Tables:
    """`path` says on which device, and in which precision, VGG ran."""
    means = embedding.means.astype(float)
    return {
        "embeddings": code_table(items, means),
        "map": principal_map(items, means),
        "training": embedding.training,
        "summary": pd.DataFrame([{**path, **embedding.quality}]),
    }


def code_table(items: Sequence[str], means: Floats) -> pd.DataFrame:
    """The columns item, z1, z2, …"""
    codes = {f"z{axis}": column for axis, column in enumerate(means.astype(float).T, start=1)}
    return pd.DataFrame({"item": items, **codes})


def principal_map(items: Sequence[str], points: Floats) -> pd.DataFrame:
    """Points (clips, d) on their first two principal axes. A single clip has no map."""
    if len(points) < 2:
        return pd.DataFrame()
    centred = np.pad(points - points.mean(axis=0), ((0, 0), (0, 1)))  # a second axis, even if d = 1
    left, lengths, _ = np.linalg.svd(centred, full_matrices=False)
    (x1, x2), (share1, share2) = (left * lengths)[:, :2].T, lengths[:2] ** 2 / np.sum(lengths**2)
    return pd.DataFrame({"item": items, "x1": x1, "x2": x2, "share1": share1, "share2": share2})
