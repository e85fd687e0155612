"""Naming points in a figure without printing one name over another."""

import re
from collections.abc import Iterable, Sequence
from os.path import commonprefix

import numpy as np
from matplotlib.axes import Axes

from robopref.core.arrays import Floats
from robopref.report.style import MOST_LABELS, labels

SIZE = 7.5  # points


def name_points(axes: Axes, points: Floats, names: Iterable[str]) -> None:
    """Put each name in the nearest free place round its point. Set the axes' limits first."""
    if len(points) > MOST_LABELS:
        return
    names = list(names)
    stem = re.sub("[^-_ ]*$", "", commonprefix(names)) if len(names) > 3 else ""
    names = [name.replace(stem, "…", 1) if stem else name for name in names]  # what all share
    axes.apply_aspect()
    to_points = 72 / axes.figure.dpi
    anchors, frame = (
        axes.transData.transform(points) * to_points,
        np.array(axes.bbox.extents) * to_points,
    )
    taken = [(anchor, np.array([3.0, 3.0])) for anchor in anchors]  # centres and half-sizes
    angles = np.radians([90, 270, 0, 180, 45, 135, 315, 225])
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    for point, anchor, name in zip(
        points, anchors, map(labels(names).__getitem__, names), strict=True
    ):
        half = np.array([0.3 * SIZE * len(name), 0.6 * SIZE])
        offsets = np.vstack(
            [directions * gap + np.round(directions) * half for gap in (4, 14, 26, 40)]
        )
        centres = anchor + offsets
        clashes = sum((np.abs(centres - c) < half + h).all(axis=1).astype(int) for c, h in taken)
        outside = ((centres - half < frame[:2]) | (centres + half > frame[2:])).any(axis=1)
        best = int(np.argmin(clashes + 0.9 * outside))
        taken.append((centres[best], half))
        axes.annotate(
            name,
            point,
            offsets[best],
            textcoords="offset points",
            ha="center",
            va="center",
            size=SIZE,
            bbox={"fc": "white", "alpha": 0.7, "lw": 0, "pad": 0.5},
            arrowprops={"arrowstyle": "-", "lw": 0.4, "shrinkA": 0}
            if best >= len(angles)
            else None,
            in_layout=False,
            zorder=10,
        )


def room_below(people: Sequence[str]) -> float:
    """The inches that `participant_axis` takes under its panel."""
    return 0.45 + 0.065 * min(10, max(map(len, people))) * _crowded(people)


def _crowded(people: Sequence[str]) -> bool:
    return max(6, len(people)) * (min(10, max(map(len, people))) + 1) > 80


def participant_axis(axes: Axes, people: Sequence[str], named: bool = True) -> None:
    """One place for each person along the bottom, with as many names as fit."""
    step = len(people) // MOST_LABELS + 1
    names = list(labels(people, 10).values())[::step] if named else []
    places = range(0, len(people), step) if named else []
    axes.set_xticks(places, names, rotation=90 * _crowded(people), size=8)
    margin = max(0.6, (6 - len(people)) / 2)
    axes.set(xlabel="participant" * named, xlim=(-margin, len(people) - 1 + margin))
