"""Film strips. Matplotlib would store their stills as PNG, at seven times the size."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from robopref.report import style
from robopref.report.results import Results
from robopref.report.templating import template

CLIPS_A_SHEET = 10
STILL_WIDTH, TALLEST = 125, 125  # pixels, on a sheet of 960
CAPTION = (
    "Film strips of every clip. Each row runs from a clip's start to its end, as it was trimmed "
    "and cropped: check that it shows the behaviour, and little else."
)


@dataclass
class FilmStrips:
    """A `Drawing` with a row of stills for each of some clips."""

    name: str
    caption: str
    choice: str
    clips: pd.DataFrame
    stills: Mapping[str, Sequence[bytes]]

    def table(self) -> pd.DataFrame:
        """Each clip's seconds and pixels."""
        return self.clips

    def svg(self, simulated: bool) -> bytes:
        """With the stills as JPEG files inside it."""
        heights = np.minimum(STILL_WIDTH * self.clips["height"] / self.clips["width"], TALLEST)
        bottoms = 18 + (heights.clip(lower=32) + 6).cumsum()
        rows = self.clips.assign(
            tall=heights,
            top=bottoms.shift(fill_value=18),
            label=self.clips["item"].map(style.labels(self.clips["item"])),
        )
        drawn = template("strips.svg").render(
            rows=rows.round(1).itertuples(),
            stills=self.stills,
            wide=STILL_WIDTH,
            height=round(bottoms.max()),
            simulated=simulated,
            style=style,
        )
        return style.compact(drawn)


def strip_figures(results: Results) -> Iterator[FilmStrips]:
    """All clips, a sheet at a time."""
    clips = results["video/clips"]
    for number, start in enumerate(range(0, len(clips), CLIPS_A_SHEET), start=1):
        sheet = clips[start : start + CLIPS_A_SHEET]
        choice = f"from {sheet['item'].iloc[0]}"
        yield FilmStrips(f"film-strips-{number}", CAPTION, choice, sheet, results.stills)
