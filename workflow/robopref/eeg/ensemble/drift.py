"""Realigning stretches of trials whose response comes early or late, without labels.

The delay between a marker and the EEG changes from session to session, most of all with wireless
headsets. The response common to both classes shows it. One trial is too noisy for Woody's (1967)
matched filter, so the delay is the state of a hidden Markov model that seldom changes.
"""

from dataclasses import dataclass, replace

import numpy as np

from robopref.core.arrays import Floats, Ints
from robopref.eeg.ensemble.bins import averaging_matrix, bin_centres, bin_edges, binned
from robopref.eeg.ensemble.prior import make_prior, posterior_difference
from robopref.eeg.ensemble.summary import summarise

LAGS_S = np.arange(-8, 9) / 100
USUAL_LAG_S = 0.03  # the prior deviation
CHANGE_COST = 12.0  # in nats: the evidence that a change of delay needs
MOST_EVIDENCE = 4.0  # from one trial, so that a latency that differs by class is left alone


@dataclass(frozen=True)
class MatchedFilter:
    """Its fields are part of the saved decoder's format."""

    weights: Floats  # (channels, times): their product with a window is its log-likelihood
    variance: float  # of a usual window, in µV²

    def lags(self, windows: Floats, times: Floats) -> Floats:
        """The delay in seconds (n,) of each of consecutive windows (n, channels, times)."""
        filters = np.array([self.weights @ _delay(times, lag).T for lag in LAGS_S], np.float32)
        likelihood = np.tensordot(windows, filters, ((1, 2), (1, 2)))
        noise = np.maximum(windows.var(axis=2).mean(axis=1) / self.variance, 1)
        scale = np.maximum(noise, np.ptp(likelihood, axis=1) / MOST_EVIDENCE)
        return np.asarray(LAGS_S[_viterbi(likelihood / scale[:, None])])

    def realign(self, windows: Floats, times: Floats) -> Floats:
        """The windows with their delays undone. Without clear evidence, they stay as they are."""
        lags, aligned = self.lags(windows, times), windows.copy()
        for lag in np.unique(lags[lags != 0]):
            aligned[lags == lag] = windows[lags == lag] @ _delay(times, lag)
        return aligned


def fit_matched_filter(windows: Floats, times: Floats, channels: list[str]) -> MatchedFilter:
    """For the denoised mean of windows (n, channels, times), after a first realignment."""
    centres, aligned = bin_centres(times), windows
    variance = max(float(np.median(windows.var(axis=2).mean(axis=1))), 1e-12)
    prior = replace(make_prior(channels, centres), power=None)
    for _ in range(2):
        transform, summary = summarise(binned(aligned, times), None, centres)
        evoked = replace(summary, difference=summary.evoked, variance=1 / len(windows))
        weights = transform.waveform.transpose(posterior_difference(evoked, prior))
        matched = MatchedFilter(weights @ averaging_matrix(times, bin_edges(times)).T, variance)
        if np.array_equal(aligned := matched.realign(windows, times), windows):
            break
    return matched


def _delay(times: Floats, lag: float) -> Floats:
    """(times, times): reads a window `lag` later by linear interpolation, holding its ends."""
    wanted = np.clip(times + lag, times[0], times[-1])
    return np.asarray(np.maximum(1 - np.abs(times[:, None] - wanted) / (times[1] - times[0]), 0))


def _viterbi(likelihood: Floats) -> Ints:
    """The likeliest path (n,) through log-likelihoods (n, lags). It starts from a lag of zero."""
    entry = CHANGE_COST + 0.5 * (LAGS_S / USUAL_LAG_S) ** 2
    states, best = np.arange(len(LAGS_S)), np.where(LAGS_S == 0, 0, -np.inf)
    sources = np.empty(likelihood.shape, int)
    for row, evidence in enumerate(likelihood):
        changed = best.max() - entry
        sources[row] = np.where(best >= changed, states, best.argmax())
        best = np.maximum(best, changed) + evidence
    path, state = np.empty(len(likelihood), int), best.argmax()
    for row in reversed(range(len(path))):
        path[row], state = state, sources[row, state]
    return path
