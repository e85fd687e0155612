"""The discriminant in saved decoders of format 1, which keep giving the same numbers."""

from dataclasses import dataclass

import numpy as np

from robopref.core.arrays import Floats
from robopref.eeg.ensemble.bins import averaging_matrix
from robopref.eeg.ensemble.noise import Whitening

EDGES = np.linspace(0, 1, 33)  # of its bins, in seconds


@dataclass(frozen=True)
class Format1Discriminant:
    """A whitening, and weights (rank, 32) on the waveform alone."""

    mean: Floats
    temporal: Floats
    spatial: Floats
    weights: Floats
    offset: float

    def score(self, windows: Floats, times: Floats) -> Floats:
        """Uncalibrated log-odds of windows (n, channels, times), divided by each one's energy."""
        whiten = Whitening(self.mean, self.temporal, self.spatial)
        white = whiten(windows @ averaging_matrix(times, EDGES))
        energy = np.maximum(np.mean(white**2, axis=(1, 2)), 0.5)
        return np.asarray((np.tensordot(white, self.weights, 2) + self.offset) / energy)
