"""The auto-encoder's training, and the map of clips."""

import io
import math
from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import ConnectionPatch
from PIL import Image

from robopref.core.farthest import most_spread
from robopref.report import style
from robopref.report.results import Results
from robopref.report.style import Picture

MOST_THUMBNAILS, THUMBNAIL_PIXELS, ROW = 12, 128, 1.05  # a row is in inches
LOSSES = {
    "reconstruction": "Reconstruction error",
    "divergence": "Divergence from the prior",
    "distortion": "Distortion of the distances",
}


def training_figures(results: Results) -> Iterator[Picture]:
    """Each loss against the training step."""
    if (training := results["video/training"]).empty:
        return
    figure, summary = style.sheet(2.6), results["video/summary"].iloc[0]
    for number, (column, title) in enumerate(LOSSES.items()):
        axes = style.place(figure, 0.6 + 3.2 * number, 0.45, 2.5, 1.7)
        axes.plot(training["step"], training[column], color=style.BLUE, lw=0.8)
        top = 1.1 * training[column].quantile(0.97) or 1
        axes.set(title=title, xlabel="step", ylabel="loss (nats per clip)", ylim=(0, top))
    caption = (
        "Did the video model finish learning? Each of the auto-encoder's losses should have "
        "levelled off by the end. The step halfway is expected: training turns there from random "
        "stretches to whole clips."
    )
    if len(results["video/embeddings"]) > 1:
        caption += (
            f" The clips end up spread over {summary['separation']:.1f} times one clip's own "
            f"uncertainty (1 or less is a collapse), and their distances differ by "
            f"{1 - summary['fidelity']:.1%} (root mean square) from those of their frame features."
        )
    yield Picture("video-training", figure, caption, training)


def map_figures(results: Results) -> Iterator[Picture]:
    """The clips on the embedding's first two principal axes, with thumbnails at the sides."""
    if (mapped := results["video/map"]).empty:
        return
    table, shares = mapped[["item", "x1", "x2"]], mapped[["share1", "share2"]].to_numpy()[0]
    points = table[["x1", "x2"]].to_numpy()
    gaps = np.linalg.norm(points[:, None] - points, axis=2)
    outermost = int(np.linalg.norm(points, axis=1).argmax())
    shown = table.iloc[most_spread(gaps, [outermost], MOST_THUMBNAILS)].sort_values("x1")
    height = max(3.2, ROW * math.ceil(len(shown) / 2) + 0.3)
    axes = style.place(figure := style.sheet(height), 2.1, 0.45, 5.6, height - 0.8)
    axes.scatter(table["x1"], table["x2"], color=style.BLUE, s=16, zorder=3)
    xlabel, ylabel = (f"axis {k + 1} ({shares[k]:.0%} of the variance)" for k in range(2))
    axes.set(xlabel=xlabel)
    axes.set_title(f"↑ {ylabel}", weight="normal", size=9)  # clear of the thumbnails' lines
    axes.set_aspect("equal", "datalim")
    half, shown = (
        len(shown) // 2,
        shown.assign(label=shown["item"].map(style.labels(shown["item"]))),
    )
    for side, column in enumerate((shown[:half], shown[half:])):
        _thumbnails(figure, axes, results, column.sort_values("x2"), side)
    caption = (
        "Which clips look alike? Each dot is a clip, and clips that move alike lie together. The "
        "axes are the two directions in which the clips' embeddings differ most."
    )
    if len(shown) < len(table):
        caption += f" Of the {len(table):,} clips, the {len(shown)} most spread have a thumbnail."
    yield Picture("video-map", figure, caption, table)


def _thumbnails(
    figure: Figure, chart: Axes, results: Results, column: pd.DataFrame, side: int
) -> None:
    pitch = (figure.get_figheight() - 0.25) / len(column)
    for row, (item, x, y, label) in enumerate(column.itertuples(index=False)):
        image = Image.open(io.BytesIO(results.stills[item][-2]))
        image.thumbnail((THUMBNAIL_PIXELS, THUMBNAIL_PIXELS))
        bottom = row * pitch + (pitch - ROW) / 2 + 0.05
        axes = style.place(figure, 0.15 + 8.05 * side, bottom, 1.25, ROW - 0.25)
        axes.imshow(np.asarray(image), interpolation="none")
        axes.set_axis_off()
        axes.text(0.5, 1.04, label, size=8, ha="center", transform=axes.transAxes)
        ends = ((1 - side, 0.5), (x, y), axes.transAxes, chart.transData)
        figure.add_artist(ConnectionPatch(*ends, color=style.GREY, lw=0.6, shrinkB=3))
