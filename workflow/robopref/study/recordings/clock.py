"""When each sample of a streamed recording was taken, from time stamps that jitter and skip."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.ndimage import minimum_filter1d

from robopref.core.arrays import Floats, Ints
from robopref.core.errors import InputError

LONGEST_FILLED_S = 0.06  # a longer gap is a break
RATE_TOLERANCE = 0.02
KNOT_S = 10  # the stamps are smoothed over this long


@dataclass(frozen=True)
class Clock:
    """The received samples on an even grid, in which short gaps keep their room."""

    times: Floats  # (samples,), without jitter
    places: Ints  # (samples,), on the grid
    breaks: list[int]  # the places at which samples resume after a long gap

    def seconds(self, stamps: Floats, rate: float) -> Floats:
        """From the grid's start. A stamp outside the recording stays as far outside it."""
        inside = np.clip(stamps, self.times[0], self.times[-1])
        return np.asarray(np.interp(inside, self.times, self.places) / rate + stamps - inside)


def read_clock(place: str, stamps: Floats, rate: float) -> Clock:
    """Smooth the stamps between the gaps, never across them."""
    starts = [0, *_gaps(place, stamps, rate), len(stamps)]
    times = np.concatenate([_smoothed(stamps[a:b], rate) for a, b in pairwise(starts)])
    steps, resumed = np.diff(times), np.array(starts[1:-1], int)
    unbroken = np.delete(steps, resumed - 1)
    if len(unbroken) > rate and abs(1 / unbroken.mean() / rate - 1) > RATE_TOLERANCE:
        what = f"promises {rate:g} samples a second and has {1 / unbroken.mean():.4g}"
        raise InputError(place, what, "Samples were lost in transit, so its times cannot be used.")
    lost = np.maximum(np.rint(steps[resumed - 1] * rate).astype(int) - 1, 0)
    short, advance = lost <= LONGEST_FILLED_S * rate, np.ones(len(stamps), int)
    advance[resumed[short]] += lost[short]
    places = np.cumsum(advance) - 1
    return Clock(np.maximum.accumulate(times), places, places[resumed[~short]].tolist())


def _gaps(place: str, stamps: Floats, rate: float) -> list[int]:
    """The samples that follow lost ones. Jitter comes and goes, but a loss delays all the rest."""
    delay, second = stamps - np.arange(len(stamps)) / rate, max(2, round(rate))
    jumps = np.diff(delay, prepend=delay[0])
    # Losses only jump forward, so the jumps back show how large the jitter is.
    noise = max(0.6 / rate, -2 * np.quantile(jumps, 0.002))
    ahead = minimum_filter1d(delay, second, origin=-(second // 2), mode="nearest")
    gaps = [0]
    for at in np.flatnonzero(np.abs(jumps) > noise).tolist():
        before = delay[max(gaps[-1], at - second) : at].min()
        if ahead[at] - before > noise:
            gaps.append(at)
        elif (back := before - np.median(delay[at : at + second])) > max(2 * noise, 0.01):
            what = f"its EEG's clock jumps back by {back:.3g} s after {at / rate:.1f} s"
            cure = "Markers cannot be placed in it: export it with corrected times, or remove it."
            raise InputError(place, what, cure)
    return gaps[1:]


def _smoothed(stamps: Floats, rate: float) -> Floats:
    """A straight line through an unbroken stretch, bent to follow any slow drift."""
    index = np.arange(len(stamps))
    slope = np.polyfit(index, stamps - stamps[0], 1)[0] if len(stamps) > 2 * rate else 1 / rate
    parts = np.array_split(index, max(1, int(len(stamps) / rate / KNOT_S)))
    offsets = stamps - slope * index
    knots = [part.mean() for part in parts], [np.median(offsets[part]) for part in parts]
    return np.asarray(slope * index + np.interp(index, *knots))
