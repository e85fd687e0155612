"""A linear discriminant on whitened features, whose weights are the denoised class difference.

With tens of trials and thousands of features, nearly all of a plain discriminant's error lies in
the estimated class difference. Brain responses are smooth and spatially simple; noise is not.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from robopref.core.arrays import Floats
from robopref.eeg.ensemble.pool import Pool, column_names
from robopref.eeg.ensemble.prior import Prior, make_prior, posterior_difference
from robopref.eeg.ensemble.summary import UNKNOWN, Summary, Transform, Trials

MAX_POOLED_DPRIME = 4.0  # a larger difference, often an artifact, must not drown the others'


@dataclass(frozen=True)
class Discriminant:
    """Weights (channels, columns), and the offset that puts zero midway between the classes."""

    weights: Floats
    offset: float

    def score(self, trials: Trials) -> Floats:
        """Uncalibrated log-odds (n,). A noisy trial is drawn toward zero."""
        evidence = np.tensordot(trials.features.astype(float), self.weights, 2)
        return np.asarray(evidence + self.offset * trials.precision)

    def pattern(self, transform: Transform) -> Floats:
        """The waveform that it responds to (Haufe et al. 2014), in microvolts (channels, bins)."""
        return transform.waveform.inverse(self.weights[:, : len(transform.centres)])


def fit_discriminant(summary: Summary, prior: Prior) -> Discriminant:
    """For a summary without labels, the weights are the other participants' mean difference."""
    weights = posterior_difference(summary, prior)
    if summary.variance == UNKNOWN:
        weights *= _response_probability(summary, prior.evoked)
    return Discriminant(weights, (summary.share - 0.5) * float(np.sum(weights**2)))


def contribution(summary: Summary, channels: list[str], centres: Floats) -> Pool:
    """A labelled person's term in the pool's sums. It depends on nobody else."""
    effect = posterior_difference(summary, make_prior(channels, centres))
    effect /= max(1, float(np.linalg.norm(effect)) / MAX_POOLED_DPRIME)
    waveform, evoked = effect[:, : len(centres)], np.zeros_like(effect)
    evoked[:, : len(centres)] = summary.evoked
    sums = np.ones_like(effect), effect, evoked, waveform @ waveform.T, effect.T @ effect
    return Pool(channels, column_names(centres), *sums)


def _response_probability(summary: Summary, template: Floats) -> float:
    """The probability that a recording shows the others' evoked response. It needs no labels."""
    error = float(np.linalg.norm(template)) / np.sqrt(summary.trials)
    z = max(np.sum(template * summary.evoked), 0) / max(error, 1e-300)
    return float(expit(z**2 / 2 - 3))  # a likelihood ratio, less a penalty for the free amplitude
