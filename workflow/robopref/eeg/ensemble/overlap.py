"""Finding one recording under two names, from the signal alone.

A copy would teach its original the labels of the original's own test folds. Two people share the
evoked response at most, whereas two copies share each trial's background EEG. So a trial's
fingerprint is made of that background: the cross-products, between frequencies, of its Fourier
coefficients in the strongest sources. Mixing the channels, as a new reference or ICA does, changes
them little, and so do resampling and a filter's gain. Their magnitudes also ignore a filter's
phase and a shift of the markers.
"""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtrc

from robopref.core.arrays import Floats
from robopref.eeg.covariance import matrix_function

HERTZ = np.arange(2, 20)
SOURCES = 8
SPAN_S = 1.0  # of the window's beginning
PROBES = 64  # the trials of one person that are looked for among all those of another
MARGIN = 3.0  # by which a sure match beats the runner-up, in standard deviations
SURE_MATCHES = 3
LEVEL = 1e-8  # of the test for matches in the same order, for each pair of people


def fingerprints(windows: Floats, times: Floats) -> Floats:
    """Of windows (n, channels, times): real parts, imaginary parts, magnitudes (3, n, pairs)."""
    inside = windows[..., times < times[0] + SPAN_S].astype(float)
    # Differences flatten the spectrum, so that slow drift does not leak into other frequencies.
    slopes = np.diff(inside - np.median(inside, axis=0))
    seconds = (times[1:] + times[:-1])[: slopes.shape[-1]] / 2
    taper = np.sqrt(np.hanning(len(seconds)))
    spectra = slopes @ (taper[:, None] * np.exp(-2j * np.pi * np.outer(seconds, HERTZ)))
    spectra = _unit(spectra / (np.median(np.abs(spectra), axis=(0, 1)) + 1e-12), axis=(1, 2))
    axes = np.linalg.eigh(np.tensordot(spectra, spectra.conj(), ((0, 2), (0, 2))).real)[1]
    sources = axes[:, -SOURCES:].T @ spectra
    # Each trial's sources count alike, or any two trials with a blink at one time would match.
    covariances = (sources @ sources.conj().swapaxes(1, 2)).real
    sources = matrix_function(covariances, lambda values: (values + 1e-3) ** -0.5) @ sources
    products = (sources.conj().swapaxes(1, 2) @ sources)[:, *np.triu_indices(len(HERTZ), 1)]
    parts = np.array([products.real, products.imag, np.abs(products)])
    return np.asarray(parts - parts.mean(axis=1, keepdims=True), np.float16)


def same_recordings(people: Mapping[str, Floats]) -> list[list[str]]:
    """Everyone, in groups that are linked by shared trials. Most groups are one person."""
    groups = {who: [who] for who in people}
    vectors = {who: _vectors(prints) for who, prints in people.items()}
    for first, second in combinations(people, 2):
        if groups[first] is not groups[second] and _share_trials(vectors[first], vectors[second]):
            joined = groups[first] + groups[second]
            groups |= dict.fromkeys(joined, joined)
    return list({group[0]: group for group in groups.values()}.values())


def _vectors(prints: Floats) -> tuple[Floats, Floats]:
    real, imaginary, magnitude = prints.astype(np.float32)
    return _unit(np.hstack([real, imaginary]), axis=1), _unit(magnitude, axis=1)


def _share_trials(first: tuple[Floats, Floats], second: tuple[Floats, Floats]) -> bool:
    fewer, more = sorted((first, second), key=lambda views: len(views[0]))
    step = -(-len(fewer[0]) // PROBES)
    signed, magnitudes = (a[::step] @ b.T for a, b in zip(fewer, more, strict=True))
    return _stand_out(signed) or _in_order(signed, step) or _in_order(magnitudes, step)


def _stand_out(correlations: Floats) -> bool:
    """Whether several probes each have a trial of their own that is far nearer than any other."""
    runner_up, best = np.partition(correlations, -2, axis=1)[:, -2:].T
    sure = best - runner_up > MARGIN * correlations.std(axis=1)
    return len(set(correlations[sure].argmax(axis=1))) >= SURE_MATCHES


def _in_order(correlations: Floats, step: int) -> bool:
    """Whether the trials nearest to probes that lie `step` apart lie about as far apart too."""
    gaps, slack = np.diff(correlations.argmax(axis=1)), step // 3
    # Twice the chance for unrelated trials: two people may have had the classes in the same order.
    chance = min(2 * (2 * slack + 1) / correlations.shape[1], 1)
    return bool(bdtrc(np.sum(np.abs(gaps - step) <= slack) - 1, len(gaps), chance) < LEVEL)


def _unit(array: NDArray[Any], axis: int | tuple[int, int]) -> NDArray[Any]:
    return np.asarray(array / (np.linalg.norm(array, axis=axis, keepdims=True) + 1e-12))
