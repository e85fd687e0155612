"""One person's repair: fitted once, and applied alike to their windows and to new EEG."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from robopref.core.arrays import Bools, Floats
from robopref.eeg.repair.background import centred, quiet_covariance, rebuilt, usual_level
from robopref.eeg.repair.steady import steady_repair
from robopref.eeg.repair.transients import Remover, recurring_patterns

FLAT_UV = 0.01  # peak to peak
DEAD_RATIO = 0.15  # of a channel's usual size
HOPELESS_UV, HOPELESS_RATIO = 40.0, 5.0  # a repaired window's RMS exceeds both; ratio to the usual
MOST_REBUILT = 0.6  # of a window's channels
MOST_WINDOWS = 400  # for fitting, spread evenly over the recording
NEW_SHARE = 0.5  # a pattern is a new one if the known ones leave this much of it


@dataclass(frozen=True)
class Repair:
    """Its fields are part of the saved decoder's format."""

    enabled: bool  # else windows only get their reference
    level: Floats  # (channels,): near zero, unless the windows have no baseline and no high-pass
    covariance: Floats  # (channels, channels), of the background as recorded
    recurring: Floats  # (patterns, channels), such as that of blinks, after `steady`
    blinks: Bools  # (patterns,)
    steady: Floats  # (channels, channels): turns steady noise down
    reference: Floats  # (channels,): their weights in what is lastly subtracted from each
    noisy: list[int]  # channels
    common: bool  # whether a common signal is turned down

    @property
    def matrix(self) -> Floats:
        """All that is done alike to every window (channels, channels)."""
        return np.asarray(self.steady - self.reference @ self.steady)


@dataclass(frozen=True)
class Repaired:
    """Windows (n, channels, times) after the repair, and what it did to each."""

    windows: Floats
    mended: Bools  # (n, channels): the channel alone was rebuilt, for some of the window or all
    changed: Bools  # (n,): any transient was taken out
    rejected: Bools  # (n,)


def fit_repair(windows: Floats, rate: float, enabled: bool, reference: Floats | None) -> Repair:
    """Fit to windows (n, channels, times). `reference` weighs the channels; None is automatic."""
    windows, channels = windows[:: len(windows) // MOST_WINDOWS + 1], windows.shape[1]
    alive = np.sum(~is_flat(windows), axis=1)
    steady: Floats = np.eye(channels)
    weights = np.zeros(channels) if reference is None else reference
    if not alive.any():  # nothing is known of the background, and every window will be rejected
        nothing = np.zeros(channels), np.eye(channels), np.zeros((0, channels)), np.zeros(0, bool)
        return Repair(enabled, *nothing, steady, weights, [], False)
    windows = windows[alive >= np.median(alive[alive > 0])]
    for _ in range(2):  # each of the two is judged better in the light of the other
        covariance = quiet_covariance(windows, rate, steady)
        steady, noisy, common = steady_repair(covariance, reference is None)
    seen = steady.astype(np.float32) @ windows, steady @ covariance @ steady.T
    patterns = recurring_patterns(*seen, _electrode_faults(steady), rate)
    if not enabled:  # the blinks still show the eye control where the eyes are
        steady, noisy, common = np.eye(channels), [], False
    level = usual_level(windows)
    return Repair(enabled, level, covariance, *patterns, steady, weights, noisy, common)


def with_patterns_of(repair: Repair, windows: Floats, rate: float) -> Repair:
    """The repair, with the artifacts that recur only in these other windows (n, channels, times).

    A blink whose pattern is unknown is taken out of one electrode alone, and shows in the rest.
    """
    windows, steady = windows[:: len(windows) // MOST_WINDOWS + 1], repair.steady
    if not (repair.enabled and len(windows) and repair.covariance.any()):
        return repair
    seen = steady.astype(np.float32) @ windows, steady @ repair.covariance @ steady.T
    patterns, blinks = recurring_patterns(*seen, _electrode_faults(steady), rate)
    unexplained = patterns - patterns @ np.linalg.pinv(repair.recurring) @ repair.recurring
    new = np.linalg.norm(unexplained, axis=1) > NEW_SHARE * np.linalg.norm(patterns, axis=1)
    recurring = np.vstack([repair.recurring, patterns[new]])
    return replace(repair, recurring=recurring, blinks=np.append(repair.blinks, blinks[new]))


def apply_repair(repair: Repair, windows: Floats, rate: float) -> Repaired:
    """Repair windows (n, channels, times). Each is treated on its own."""
    out = np.empty(windows.shape, np.float32)
    mended, changed = np.zeros(windows.shape[:2], bool), np.zeros(len(windows), bool)
    rejected, covariance = changed.copy(), repair.steady @ repair.covariance @ repair.steady.T
    remove = Remover(covariance, _electrode_faults(repair.steady), repair.recurring.T, rate)
    usual, level = np.sqrt(np.mean(np.diag(covariance))), repair.level[:, None]
    for row, recorded in enumerate(windows):
        dead, window = is_dead(recorded, repair.covariance), recorded
        rejected[row] = dead.mean() > MOST_REBUILT if repair.enabled else dead.all()
        if repair.enabled and not rejected[row]:
            window = recorded - level
            window = rebuilt(window, dead, repair.covariance) if dead.any() else window
            window, found = remove(repair.steady @ window)
            window += repair.steady @ level
            mended[row] = dead | np.isin(np.arange(len(dead)), found)
            changed[row] = dead.any() or bool(found)
            size = np.sqrt(np.mean(centred(window) ** 2))
            rejected[row] = size > max(HOPELESS_UV, HOPELESS_RATIO * usual)
        out[row] = window - repair.reference @ window
    return Repaired(out, mended, changed & ~rejected, rejected)


def _electrode_faults(steady: Floats) -> Floats:
    """How a fault in each electrode, and then one in the reference, shows after `steady`."""
    return np.column_stack([steady, steady.sum(axis=1)])


def is_flat(windows: Floats) -> Bools:
    """Which channels of windows (..., channels, times) hold no signal."""
    return np.asarray(np.ptp(windows, axis=-1) < FLAT_UV)


def is_dead(windows: Floats, covariance: Floats) -> Bools:
    """Which channels of windows (..., channels, times) are flat, or hold next to nothing while the
    others are as large as usual.
    """
    sizes = windows.std(axis=-1) / np.sqrt(np.maximum(np.diag(covariance), 1e-12))
    others = np.minimum(np.median(sizes, axis=-1, keepdims=True), 1)
    return np.asarray(is_flat(windows) | (sizes < DEAD_RATIO * others))


def eye_channels(repair: Repair, channels: Sequence[str]) -> list[str]:
    """The electrodes that show the person's blinks most, and so lie nearest the eyes."""
    if not repair.blinks.any():
        return []
    weights = np.abs(repair.recurring[repair.blinks.argmax()])
    nearest = np.argsort(-weights)[: min(4, max(1, len(channels) // 4))]
    return [channels[index] for index in sorted(nearest) if weights[index] > 0.5]
