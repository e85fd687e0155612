"""Maps of the scalp, seen from above with the nose up."""

from collections.abc import Mapping
from functools import lru_cache

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.patches import Circle

from robopref.core.arrays import Floats
from robopref.report import style

STEP, PIXELS = 2.7, 44  # from one head to the next, in radii; across a map
LEVELS = 15  # of colour: bands read like contours, and take few bytes
FEWEST_TO_INTERPOLATE, MOST_DOTS = 8, 40
NEAR_FEW, NEAR_MANY = 0.22, 0.75  # how far from an electrode a map is coloured, in radii


def draw_heads(
    axes: Axes, maps: Mapping[str, pd.DataFrame], column: str, colours: str, low: float, high: float
) -> AxesImage:
    """A row of titled heads. Each table has electrodes' x and y, and their values in `column`."""
    turn = np.linspace(0, 2 * np.pi, 49)
    outline = np.c_[np.sin(turn), np.cos(turn)]
    outline = np.vstack([outline, [[0.13, 0.99], [0, 1.17], [-0.13, 0.99]]])
    for number, (title, table) in enumerate(maps.items()):
        table, middle = table.drop_duplicates(["x", "y"]), STEP * number
        places = table[["x", "y"]].to_numpy()
        reach = float(np.clip(np.linalg.norm(places, axis=1).max() + 0.08, 1, 1.3))
        field = _spreading(tuple(map(tuple, places)), reach) @ table[column].to_numpy(float)
        image = axes.imshow(
            field.reshape(PIXELS, PIXELS),
            mpl.colormaps[colours].resampled(LEVELS),
            vmin=low,
            vmax=high,
            origin="lower",
            interpolation="none",
            extent=(middle - reach, middle + reach, -reach, reach),
        )
        image.set_clip_path(Circle((middle, 0), reach, transform=axes.transData))
        axes.plot(outline[:, 0] + middle, outline[:, 1], color=style.INK, lw=0.6)
        if len(places) <= MOST_DOTS:  # as one line of short strokes, which takes few bytes
            dots = np.add(places[:, None], [[middle, 0], [middle + 0.01, 0], [np.nan, np.nan]])
            axes.plot(*dots.reshape(-1, 2).T, color=style.INK, lw=0.9, solid_capstyle="round")
        axes.text(middle, -1.38, title, ha="center", va="top", size=8)
    axes.set(xlim=(-1.35, STEP * (len(maps) - 1) + 1.35), ylim=(-1.75, 1.35))
    axes.set_axis_off()
    return image


def draw_differences(axes: Axes, table: pd.DataFrame) -> None:
    """A head for each stretch of decoding/topographies.tsv, whose rows have been given places."""
    maps = {f"{a:g} to {b:g} s": own for (a, b), own in table.groupby(["start", "stop"])}
    most = table["uv"].abs().max() or 1
    colour_scale(axes, draw_heads(axes, maps, "uv", "RdBu_r", -most, most), "µV")
    axes.set_title("Disagreed minus agreed")


def colour_scale(axes: Axes, image: AxesImage, label: str, pattern: str = ".2g") -> None:
    """A colour bar that names only its ends, beside the heads: a panel of its own takes longer."""
    (low, high), (left, right), heights = image.get_clim(), axes.get_xlim(), axes.get_ylim()
    ramp, place = np.linspace(0, 1, LEVELS)[:, None], (right + 0.2, right + 0.45, -1.1, 1.1)
    axes.imshow(ramp, image.get_cmap(), origin="lower", interpolation="none", extent=place)
    axes.set(xlim=(left, right + 1.5), ylim=heights)
    for height, words in ((-1, f"{low:{pattern}}"), (0, label), (1, f"{high:{pattern}}")):
        axes.text(right + 0.6, height, words, va="center", size=8)


def placed(table: pd.DataFrame, channels: pd.DataFrame) -> pd.DataFrame:
    """The rows whose channel has a known place, with its x and y."""
    places = channels[["channel", "x", "y"]].dropna().drop_duplicates("channel")
    return table.merge(places, on="channel")


@lru_cache(maxsize=4)
def _spreading(sites: tuple[tuple[float, float], ...], reach: float) -> Floats:
    """The matrix (pixels, electrodes) of a thin-plate spline; NaN far from every electrode.

    A few electrodes, or a single line of them, only colour their own spots.
    """
    places, ticks = np.array(sites), np.linspace(-reach, reach, PIXELS)
    grid = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
    gaps = np.linalg.norm(grid[:, None] - places, axis=-1)
    if len(places) < FEWEST_TO_INTERPOLATE or np.linalg.matrix_rank(places - places[0], 1e-3) < 2:
        matrix, near = np.eye(len(places))[gaps.argmin(axis=1)], NEAR_FEW
    else:
        from scipy.interpolate import RBFInterpolator  # slow to import, and only EEG needs it

        spline = RBFInterpolator(places, np.eye(len(places)), kernel="thin_plate_spline")
        matrix, near = spline(grid), NEAR_MANY
    return np.where(gaps.min(axis=1, keepdims=True) < near, matrix, np.nan)
