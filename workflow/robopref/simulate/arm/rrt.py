"""RRT-Connect (Kuffner and LaValle 2000): two trees that grow toward each other."""

from collections.abc import Callable

import numpy as np

from robopref.core.arrays import Floats

Free = Callable[[Floats], bool]


class Tree:
    """Free points, each joined to its parent by a free straight edge."""

    def __init__(self, root: Floats, free: Free, resolution: float) -> None:
        self.points, self.parents = [root], [-1]
        self.free, self.resolution = free, resolution

    def grow(self, toward: Floats, step: float) -> bool:
        """Add a point at most `step` from the nearest one, unless the way is blocked."""
        gaps = np.linalg.norm(np.array(self.points) - toward, axis=1)
        parent, length = int(gaps.argmin()), min(step, gaps.min())
        new = toward + (self.points[parent] - toward) * (1 - length / (gaps.min() or 1))
        edge = np.linspace(new, self.points[parent], int(length / self.resolution) + 1, False)
        if grown := all(map(self.free, edge)):
            self.points.append(new)
            self.parents.append(parent)
        return grown

    def branch(self) -> list[Floats]:
        """The points from the newest back to the root."""
        indices = [len(self.points) - 1]
        while indices[-1]:
            indices.append(self.parents[indices[-1]])
        return [self.points[index] for index in indices]


def rrt_connect(
    rng: np.random.Generator,
    ends: Floats,
    limits: Floats,
    free: Free,
    step: float,
    resolution: float,
    tries: int = 2000,
) -> Floats:
    """Waypoints (n, d) from `ends[0]` to `ends[1]`, within the lower and upper `limits` (2, d).

    Every edge is checked at points no more than `resolution` apart.
    """
    trees = [Tree(end, free, resolution) for end in ends]
    for turn in range(int(rng.integers(2)), tries):
        growing, other = trees[turn % 2], trees[1 - turn % 2]
        if growing.grow(rng.uniform(limits[0], limits[1], len(ends[0])), step):
            while other.grow(growing.points[-1], step):
                if np.allclose(other.points[-1], growing.points[-1]):
                    return np.array(trees[0].branch()[::-1] + trees[1].branch()[1:])
    raise RuntimeError(f"RRT-Connect found no path in {tries} tries")
