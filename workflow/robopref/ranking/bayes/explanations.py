"""The prior: the ways in which a person's utilities may follow from what is known of the items.

Under each explanation the utilities have mean zero and, on average, variance one over the items.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from robopref.core.arrays import Floats

WEIGHTS = {"ideal path": 4, "ideal point": 0.75, "feature": 1, "blend": 0.5, "identity": 1.25}
IDEALS = 2000  # drawn for a path; a point in a feature space gets half as many
WAYPOINTS = 24
MIDDLING = np.linspace(0.2, 0.8, 5)  # quantiles at which a feature's best value may lie
BLURS = np.array([0.01, 0.1, 0.15, 0.25])  # in standard deviations of a feature
UNEXPLAINED = 0.1  # the share of variance that a normal explanation leaves to the items' identity


class Name(NamedTuple):
    """Identifies an explanation across blocks."""

    kind: str  # identity, ideal, blend, feature or others
    source: str = ""
    feature: str = ""
    detail: str = ""


class Features(NamedTuple):
    """Named columns (items, d)."""

    names: Sequence[str]
    values: Floats


@dataclass(frozen=True)
class Sampled:
    """An explanation as equally likely utilities (samples, items)."""

    name: Name
    weight: float
    utilities: Floats


@dataclass(frozen=True)
class Normal:
    """An explanation as a normal distribution of the utilities."""

    name: Name
    weight: float
    mean: Floats
    covariance: Floats


@dataclass(frozen=True)
class Prior:
    """Every explanation that a block's items allow."""

    items: int
    sampled: list[Sampled]
    normal: list[Normal]


def explain(
    items: int, paths: Sequence[Floats] | None, features: Mapping[str, Features], seed: int
) -> Prior:
    """The prior, from the candidates alone: their paths (points, 3) and features by source.

    A path is what the person was shown, so an ideal path is the likeliest explanation. The axes of
    a video's embedding are arbitrary, so nobody is taken to care about just one.
    """
    rng = np.random.default_rng(seed)
    found: list[Sampled | Normal] = [
        normal_explanation(Name("identity"), WEIGHTS["identity"], np.zeros(items), np.eye(items))
    ]
    if paths is not None:
        distances = _distances(np.stack([*map(_thin, paths)]), IDEALS, rng)
        found += _ideal("trajectories", WEIGHTS["ideal path"], distances)
    for source, described in features.items():
        names, values = standardised(described)
        if not names:
            continue
        if source != "trajectories":
            distances = _distances(described.values[:, None], IDEALS // 2, rng)
            found += _ideal(source, WEIGHTS["ideal point"], distances)
        covariance = values @ values.T / len(names)
        found.append(
            normal_explanation(Name("blend", source), WEIGHTS["blend"], np.zeros(items), covariance)
        )
        if source != "video":
            found += _single_features(source, names, values, rng)
    sampled = [explanation for explanation in found if isinstance(explanation, Sampled)]
    return Prior(
        items, sampled, [explanation for explanation in found if isinstance(explanation, Normal)]
    )


def standardised(features: Features) -> Features:
    """The features that vary, z-scored."""
    varies = features.values.std(axis=0) > 1e-9 * np.abs(features.values).max(axis=0)
    values = features.values[:, varies]
    names = [name for name, kept in zip(features.names, varies, strict=True) if kept]
    return Features(names, (values - values.mean(axis=0)) / values.std(axis=0))


def _ideal(source: str, weight: float, distances: Floats) -> Iterator[Sampled | Normal]:
    """The nearer to an ideal the better: exactly so, or roughly.

    The rough form also takes over when answers are so many that no drawn ideal fits them all.
    """
    if np.ptp(distances, axis=1).max() > 1e-9 * distances.max():
        utilities = _unit(-distances)
        yield Sampled(Name("ideal", source), 0.75 * weight, utilities)
        name = Name("ideal", source, detail="roughly")
        yield normal_explanation(name, 0.25 * weight, utilities.mean(axis=0), np.cov(utilities.T))


def _single_features(
    source: str, names: Sequence[str], values: Floats, rng: np.random.Generator
) -> Iterator[Sampled]:
    """More, less or a middling amount of just one feature.

    A feature is only our measure of what the person minds, so its samples are a little blurred,
    in opposite pairs that leave the mean as it is.
    """
    blur = np.kron([[1], [-1]], BLURS[:, None] * rng.normal(size=(len(BLURS), len(values))))
    for name, column in zip(names, values.T, strict=True):
        shapes = {"more": column + blur, "less": blur - column}
        if len(np.unique(column.round(6))) > 2:
            shapes["middling"] = -np.abs(column - np.quantile(column, MIDDLING)[:, None])
        weight = WEIGHTS["feature"] / len(names) / len(shapes)
        for shape, utilities in shapes.items():
            yield Sampled(Name("feature", source, name, shape), weight, _unit(utilities))


def _distances(paths: Floats, ideals: int, rng: np.random.Generator) -> Floats:
    """(ideals, items): the mean distance from paths (items, points, d) to ideals like them.

    An ideal is part one candidate and part a random mixture of all, so that it follows clusters
    yet may lie between or beyond them. The mixture drifts along the path and differs between axes,
    because a few candidates do not span every path that might be wanted.
    """
    items, points, axes = paths.shape
    offsets = paths - paths.mean(axis=0)
    waves = np.cos(np.pi * np.outer([1, 2], np.linspace(0, 1, points)))
    local = np.einsum(
        "kiw,wt,itd->ktd", rng.normal(size=(ideals, items, 2)), waves, offsets, optimize=True
    )
    local += np.einsum(
        "kid,itd->ktd", rng.normal(size=(ideals, items, axes)), offsets, optimize=True
    )
    whole = np.tensordot(rng.normal(size=(ideals, items)), offsets, 1)
    mixture = (np.sqrt(0.7) * whole + np.sqrt(0.15) * local) / np.sqrt(items - 1)
    likeness = rng.uniform(size=(ideals, 1, 1))
    reach = np.sqrt(1 - likeness**2) * rng.lognormal(0.1, 0.3, (ideals, 1, 1))
    drawn = likeness * offsets[np.arange(ideals) % items] + reach * mixture
    return np.column_stack(
        [np.linalg.norm(drawn - offset, axis=2).mean(axis=1) for offset in offsets]
    )


def _thin(path: Floats) -> Floats:
    """The midpoints of `WAYPOINTS` equal stretches of time."""
    times, logged = (np.arange(WAYPOINTS) + 0.5) / WAYPOINTS, np.linspace(0, 1, len(path))
    return np.column_stack([np.interp(times, logged, axis) for axis in path.T])


def _unit(utilities: Floats) -> Floats:
    centred = utilities - utilities.mean(axis=1, keepdims=True)
    return np.asarray(centred / centred.std())


def normal_explanation(name: Name, weight: float, mean: Floats, covariance: Floats) -> Normal:
    """Centred, with room for the items as such, and scaled to a mean variance of one."""
    centring = np.eye(len(mean)) - 1 / len(mean)
    covariance = centring @ (covariance + UNEXPLAINED * np.eye(len(mean))) @ centring
    variance = np.mean(mean**2 + np.diag(covariance))
    return Normal(name, weight, mean / np.sqrt(variance), covariance / variance)
