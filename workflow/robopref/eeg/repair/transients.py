"""Artifacts that come and go: blinks, eye movements, electrode pops and bursts.

A window is taken for x(t) = s(t) + A u(t): background s of a known covariance, and a few scalp
patterns A with large time courses u. Matching pursuit picks the patterns, and a Wiener filter takes
their courses away only while they are large. The rest of the window stays as it is.
"""

import numpy as np
from scipy.ndimage import uniform_filter1d

from robopref.core.arrays import Bools, Floats
from robopref.eeg.repair.background import centred, whitening

SMALLEST_UV = 60.0  # peak to peak; no evoked response is this large
ELECTRODE_UV = 100.0  # the same for a pattern that is not known to recur, and so may be the brain's
SMALLEST_Z = 5.0  # against the background, over PEAK_S
PEAK_S, GAIN_S = 0.1, 0.3
KEPT_Z = 2.0  # a course is left alone while it is smaller than this
MOST_AT_ONCE, MOST_RECURRING = 12, 3
ALIKE, SAME = 0.9, 0.985  # the cosine of whitened patterns: from one source; as good as equal
FEWEST_RECURRENCES = 4


def recurring_patterns(
    windows: Floats, covariance: Floats, known: Floats, rate: float
) -> tuple[Floats, Bools]:
    """The scalp patterns (patterns, channels) of large slow deflections that come again and again,
    with their largest entry +1; and which of them keep one sign, as blinks do. Those that
    are `known` (channels, patterns) are passed over.
    """
    whiten, colour = whitening(covariance)
    peaks = np.array([_peak(window, whiten, rate) for window in windows])
    sizes = np.linalg.norm(whitened := peaks @ whiten.T, axis=1)
    units = whitened / np.maximum(sizes, 1e-12)[:, None]
    free = (sizes > SMALLEST_Z) & (np.abs(peaks).max(axis=1) > SMALLEST_UV)
    free &= np.abs(units @ _unit(whiten @ known)).max(axis=1) < SAME
    patterns: list[Floats] = []
    one_signed: list[bool] = []
    while free.any() and len(patterns) < MOST_RECURRING:
        cosines = units[free] @ units[free].T
        nearest = cosines[np.argmax((np.abs(cosines) > ALIKE).sum(axis=1))]
        signs = np.sign(nearest) * (np.abs(nearest) > ALIKE)
        if np.abs(signs).sum() < FEWEST_RECURRENCES:
            break
        direction = signs @ units[free]
        pattern = colour @ direction
        patterns.append(pattern / pattern[np.abs(pattern).argmax()])
        one_signed.append(abs(signs.sum()) > 0.5 * np.abs(signs).sum())
        free &= np.abs(units @ direction) < ALIKE**2 * np.linalg.norm(direction)
    return np.reshape(patterns, (-1, windows.shape[1])), np.array(one_signed, bool)


class Remover:
    """Takes transients out of windows (channels, times), one at a time."""

    def __init__(self, covariance: Floats, faults: Floats, recurring: Floats, rate: float) -> None:
        """The patterns (channels, patterns) of electrodes' faults, and those that recur."""
        patterns = np.hstack([faults, recurring])
        self.floors = np.repeat([ELECTRODE_UV, SMALLEST_UV], [faults.shape[1], recurring.shape[1]])
        self.whiten, self.colour = whitening(covariance)
        self.rate, self.directions = rate, _unit(self.whiten @ patterns)
        self.microvolts = np.abs(self.colour @ self.directions).max(axis=0)  # of one unit of each
        self.most = min(len(self.whiten) - 1, max(2, len(self.whiten) // 2), MOST_AT_ONCE)

    def __call__(self, window: Floats) -> tuple[Floats, list[int]]:
        """The repaired window, and the numbers of the patterns that were found in it.

        The window comes less its usual level. The level of an artifact is taken out with its
        swing, or one that fills most of a window would leave the channel far from the others.
        """
        whitened = self.whiten @ centred(window)
        if not (found := self._pursue(whitened)):
            return window, found
        directions = self._widened(self.directions[:, found], whitened)
        noise = np.linalg.pinv(directions.T @ directions)
        courses = noise @ directions.T @ self.whiten @ window
        levels = np.median(courses, axis=1, keepdims=True)
        swings = courses - levels
        artifact = _wiener(swings, _smoothed(swings**2, GAIN_S, self.rate), noise)
        artifact += _wiener(levels, levels**2, noise)
        return window - self.colour @ directions @ artifact, found

    def _widened(self, directions: Floats, whitened: Floats) -> Floats:
        """Directions (rank, patterns), one with whatever else follows its course and is large.

        A blink too rare to have a pattern is found by one electrode's. Taken out of that one alone,
        it would stay in the rest, with a map that no spatial filter has learned to cancel.
        """
        courses = np.linalg.pinv(directions) @ whitened
        following = (whitened - directions @ courses) @ courses.T / np.sum(courses**2, axis=1)
        swings = np.abs(self.colour @ following).max(axis=0) * np.ptp(courses, axis=1)
        widest = swings == swings.max()  # alike courses would each claim the same remainder
        return _unit(directions + following * (widest & (swings > SMALLEST_UV)))

    def _pursue(self, whitened: Floats) -> list[int]:
        """The numbers of the patterns that orthogonal matching pursuit finds."""
        found: list[int] = []
        rest, left = whitened, self.directions
        while len(found) < self.most and np.ptp(self.colour @ rest, axis=1).max() > SMALLEST_UV:
            lengths = np.maximum(np.linalg.norm(left, axis=0), 0.1)
            courses = left.T @ rest / lengths[:, None]
            peaks = _smoothed(courses**2, PEAK_S, self.rate).max(axis=1)
            swings, best = np.ptp(courses, axis=1) * self.microvolts / lengths, int(peaks.argmax())
            if peaks[best] < SMALLEST_Z**2 or swings[best] < self.floors[best]:
                break
            found.append(best)
            new = left[:, best] / np.linalg.norm(left[:, best])
            rest, left = (part - np.outer(new, new @ part) for part in (rest, left))
        return found


def _wiener(courses: Floats, power: Floats, noise: Floats) -> Floats:
    """The artifact in courses (patterns, times), by their power against the background's."""
    prior = KEPT_Z**2 * np.maximum(power.T - KEPT_Z**2 * np.diag(noise), 0)  # (times, patterns)
    total = noise + prior[:, :, None] * np.eye(len(noise))
    return np.asarray(prior * np.linalg.solve(total, courses.T[:, :, None])[:, :, 0]).T


def _peak(window: Floats, whiten: Floats, rate: float) -> Floats:
    """The scalp map (channels,) at the window's most unusual moment."""
    slow = _smoothed(centred(window), PEAK_S, rate)
    at = np.linalg.norm(whiten @ slow, axis=0).argmax()
    return np.asarray(slow[:, at])


def _smoothed(courses: Floats, seconds: float, rate: float) -> Floats:
    return np.asarray(uniform_filter1d(courses, max(1, round(seconds * rate)), axis=-1))


def _unit(columns: Floats) -> Floats:
    """Columns of length one. One that lies outside the data's rank stays next to nothing."""
    lengths = np.linalg.norm(columns, axis=0)
    return np.asarray(columns / np.maximum(lengths, 1e-3 * np.median(lengths)))
