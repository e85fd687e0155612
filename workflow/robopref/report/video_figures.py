"""Figures of the video embedding."""

from collections.abc import Iterator

import numpy as np

from robopref.report import style
from robopref.report.labels import name_points
from robopref.report.results import Results
from robopref.report.style import Picture


def video_figures(results: Results) -> Iterator[Picture]:
    """The auto-encoder's training, and the map of clips."""
    if (embeddings := results["video/embeddings"]).empty:
        return
    figure, training = style.canvas(3.4), results["video/training"]
    curves, chart = figure.subplots(1, 2)
    for column, label, colour in (
        ("reconstruction", "reconstruction error", style.BLUE),
        ("divergence", "divergence from the prior", style.ORANGE),
    ):
        curves.plot(training["step"], training[column], color=colour, lw=1, label=label)
    curves.set(title="Training", xlabel="step", ylabel="nats a clip", ylim=0)
    curves.legend()

    codes = embeddings.drop(columns="item").to_numpy()
    left, lengths, _ = np.linalg.svd(codes - codes.mean(axis=0), full_matrices=False)
    points = np.pad(left * lengths, ((0, 0), (0, 1)))[:, :2]
    chart.scatter(*points.T, color=style.INK, marker="s", s=18)
    chart.set(title="Clips", xlabel="first principal axis", ylabel="second principal axis")
    chart.margins(0.2)
    name_points(chart, points, embeddings["item"])
    caption = "The VGG-LSTM auto-encoder: its losses, and each clip's posterior mean."
    yield Picture("embedding", figure, caption, {"training": training, "clips": embeddings})
