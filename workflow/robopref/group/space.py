"""The low-dimensional space in which the linear programs mean something.

When the items lie on one sphere, every bisector passes through its centre. That one point then
fits any answers at all, and distinctiveness and α are zero whatever people said. Any n items in
n - 1 dimensions lie on a sphere, so the space keeps at most n - 2.
"""

import numpy as np

from robopref.core.arrays import Floats

NEGLIGIBLE = 1e-6  # of the layout's size
NEARLY_A_SPHERE = 1e-3
THINNEST = 0.05  # an axis shorter than this share of the first is an optimiser's leftover


def place_items(points: Floats, dimensions: int) -> Floats:
    """Coordinates (items, q ≤ dimensions) on the principal axes of points (items, d).

    The items' root-mean-square distance from their centre is one. Neither the unit nor the order
    of the columns changes the result. q is zero if no usable space exists.
    """
    scores = _principal_scores(points - points.mean(axis=0))[:, :dimensions]
    while scores.shape[1]:
        scores = scores / np.sqrt(np.mean(np.sum(scores**2, axis=1)))
        if not _on_a_sphere(scores):
            break
        scores = scores[:, :-1]
    return np.round(scores, 12)  # drops the noise, and leaves parallel bisectors parallel


def place_fitted(points: Floats) -> Floats:
    """The same for a layout that was fitted to answers."""
    lengths = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    return place_items(points, int(np.sum(lengths > THINNEST * lengths[0])))


def _principal_scores(centred: Floats) -> Floats:
    left, lengths, _ = np.linalg.svd(centred, full_matrices=False)
    scores = (left * lengths / (lengths[0] or 1))[:, lengths > NEGLIGIBLE * lengths[0]]
    # Axes of equal length can be turned freely; the first item off the centre settles them.
    ties = np.cumsum(np.r_[False, -np.diff(lengths) > NEGLIGIBLE * lengths[0]])[: scores.shape[1]]
    for tie in np.unique(ties):
        rest = scores[:, ties == tie]
        for column in np.flatnonzero(ties == tie):
            sizes = np.linalg.norm(rest, axis=1)
            axis = rest[np.argmax(sizes > 1e-3 * sizes.max())]
            axis = axis / np.linalg.norm(axis)
            scores[:, column] = rest @ axis
            rest = rest - np.outer(rest @ axis, axis)
    # An axis points toward the longer tail, if it has one, so that names play no part.
    skew = np.sum(scores**3, axis=0) / np.sum(scores**2, axis=0) ** 1.5
    return np.asarray(scores * np.where(skew < -NEGLIGIBLE, -1, 1))


def _on_a_sphere(points: Floats) -> bool:
    """Whether ‖p‖² is an affine function of p, as it is on a sphere and nowhere else."""
    design, squares = np.column_stack([points, np.ones(len(points))]), np.sum(points**2, axis=1)
    residuals = squares - design @ np.linalg.lstsq(design, squares)[0]
    return bool(np.abs(residuals).max() < NEARLY_A_SPHERE)
